import { execFile } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { RECORDS_FILE } from './disk-records.ts';

const FORMAT_FILE = 'format.json';
const FORMAT_VERSION = 1;
const CHECK_SCRIPT = fileURLToPath(new URL('disk-check.js', import.meta.url));
/** Windows has no signals. There a crash is the exit status of an abort, or any NTSTATUS fault but Ctrl-C's. */
const CRASHES = /^(SIG(BUS|SEGV|ABRT|FPE|ILL|TRAP)|0x(3|86|(?!c000013a)[8c].{7}))$/;

function damaged(folder: string, cause: string): Error {
  return new Error(
    `The store in ${folder} is damaged (${cause}), and was left as it is. Restore it from a backup, or move the folder away to start empty.`,
  );
}

function cannotOpen(folder: string, cause: string): Error {
  return new Error(`Cannot open the store in ${folder} (${cause}). Check its permissions and the disk.`);
}

/** Comes first, because LMDB words a missing permission differently on each system, and in each language. */
function checkAccess(folder: string): void {
  const modes = { [FORMAT_FILE]: 'r', [RECORDS_FILE]: 'r+', [`${RECORDS_FILE}-lock`]: 'a+' };
  for (const [name, mode] of Object.entries(modes)) {
    try {
      closeSync(openSync(join(folder, name), mode));
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code !== 'ENOENT') throw cannotOpen(folder, message);
    }
  }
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

/** Makes a store if the folder has none, checks every record, and returns the bytes that they count for. */
export async function prepareStore(folder: string): Promise<number> {
  const formatPath = join(folder, FORMAT_FILE);
  const isNew = !existsSync(formatPath);
  checkAccess(folder);
  if (!isNew) checkFormat(folder);
  const hadRecords = existsSync(join(folder, RECORDS_FILE));
  const { stdout } = await promisify(execFile)(process.execPath, [CHECK_SCRIPT, folder]).catch((error) => {
    const ending =
      error.signal ?? (typeof error.code === 'number' ? `0x${error.code.toString(16)}` : error.code);
    const cause = error.stdout || `reading it ended in ${ending}`;
    throw (hadRecords && (error.stdout || CRASHES.test(ending)) ? damaged : cannotOpen)(folder, cause);
  });
  if (isNew) {
    // Written last and in one step, so that a first start that is killed leaves nothing that looks damaged.
    writeFileSync(`${formatPath}.new`, `${JSON.stringify({ version: FORMAT_VERSION })}\n`, { flush: true });
    renameSync(`${formatPath}.new`, formatPath);
  }
  return Number(stdout);
}
