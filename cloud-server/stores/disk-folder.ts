import { execFile } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statfsSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { RECORDS_FILE } from './disk-records.ts';

const FORMAT_FILE = 'format.json';
const NEW_STORE_BYTES = 128 * 1024;
const FORMAT_VERSION = 1;
const CHECK_SCRIPT = fileURLToPath(new URL('disk-check.js', import.meta.url));
const CRASHES = /^SIG(BUS|SEGV|ABRT|FPE|ILL|TRAP)$/;

function damaged(folder: string, cause: string): Error {
  return new Error(
    `The store in ${folder} is damaged (${cause}), and was left as it is. Restore it from a backup, or move the folder away to start empty.`,
  );
}

function checkFormat(folder: string): void {
  let version: unknown;
  try {
    ({ version } = JSON.parse(readFileSync(join(folder, FORMAT_FILE), 'utf8')));
  } catch {
    throw damaged(folder, `${FORMAT_FILE} cannot be read`);
  }
  if (version !== FORMAT_VERSION) {
    throw new Error(
      `The store in ${folder} has format ${version}, but this cloudpost reads format ${FORMAT_VERSION}. Upgrade cloudpost, or choose another folder with --data.`,
    );
  }
  // LMDB would take a missing or emptied file for a new one.
  if (!statSync(join(folder, RECORDS_FILE), { throwIfNoEntry: false })?.size) {
    throw damaged(folder, `${RECORDS_FILE} is missing or empty`);
  }
}

export function holdsStore(folder: string): boolean {
  return [FORMAT_FILE, RECORDS_FILE].some((name) => existsSync(join(folder, name)));
}

export function makeFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // LMDB maps its new files into memory, which on a full disk is a crash and not an error.
  const { bavail, bsize, blocks } = statfsSync(folder);
  const isFull = blocks > 0 && bavail * bsize < NEW_STORE_BYTES;
  if (isFull && !holdsStore(folder)) throw new Error('the disk is full');
}

/** Makes a store if the folder has none, checks every record, and returns the bytes that they count for. */
export async function prepareStore(folder: string): Promise<number> {
  const formatPath = join(folder, FORMAT_FILE);
  const isNew = !existsSync(formatPath);
  if (!isNew) checkFormat(folder);
  const hadRecords = existsSync(join(folder, RECORDS_FILE));
  const { stdout } = await promisify(execFile)(process.execPath, [CHECK_SCRIPT, folder]).catch((error) => {
    const cause =
      error.stdout || (CRASHES.test(error.signal) ? `reading it ended in ${error.signal}` : undefined);
    if (cause && hadRecords && !/permission|read-only/i.test(cause)) throw damaged(folder, cause);
    throw new Error(
      `Cannot open the store in ${folder} (${cause ?? error.signal ?? error.code}). Check its permissions and the disk.`,
    );
  });
  if (isNew) {
    // Written last and in one step, so that a first start that is killed leaves nothing that looks damaged.
    writeFileSync(`${formatPath}.new`, `${JSON.stringify({ version: FORMAT_VERSION })}\n`, { flush: true });
    renameSync(`${formatPath}.new`, formatPath);
  }
  return Number(stdout);
}
