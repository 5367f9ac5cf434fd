import { existsSync, mkdirSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { open, type RootDatabase, type RootDatabaseOptions } from 'lmdb';

const NEW_STORE_BYTES = 128 * 1024;

/** Opens a file that holds no variables, with a message for each way that the folder can be unfit. */
export function openAuxiliaryDatabase<Value>(
  folder: string,
  name: string,
  options: RootDatabaseOptions,
): RootDatabase<Value, string> {
  const path = join(folder, name);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // LMDB maps its new files into memory, which on a full disk is a crash and not an error.
    const { bavail, bsize, blocks } = statfsSync(folder);
    if (blocks > 0 && bavail * bsize < NEW_STORE_BYTES && !existsSync(path))
      throw new Error('the disk is full');
    return open({ path, ...options });
  } catch (error) {
    const { message } = error as Error;
    const advice = message.startsWith('MDB_')
      ? `Delete ${name} there, which holds no variables`
      : 'Choose another folder with --data';
    throw new Error(`Cannot keep variables in ${folder} (${message}). ${advice}.`);
  }
}
