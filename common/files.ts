import {
  accessSync,
  constants,
  copyFileSync,
  existsSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, extname } from 'node:path';
import type { Readable } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import writeFileAtomic from 'write-file-atomic';

const IS_FOLDER = 'name a file, not a folder';

/** Node's own messages start with a code and name the system call. */
export function fileError(verb: string, path: string, cause: unknown): Error {
  const { code, errno = 0, message } = cause as NodeJS.ErrnoException;
  const reason = code === 'EISDIR' ? IS_FOLDER : (getSystemErrorMap().get(errno)?.[1] ?? message);
  return new Error(`Cannot ${verb} ${path}: ${reason.replace(/\.?$/, '.')}`, { cause });
}

export function writing<Result>(path: string, write: (path: string) => Result): Result {
  try {
    return write(path);
  } catch (error) {
    throw fileError('write', path, error);
  }
}

/** Gives `undefined` as soon as the limit is passed, so that an endless input is refused at once. */
export async function readUpTo(stream: Readable, maxBytes: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let byteCount = 0;
  for await (const chunk of stream) {
    byteCount += chunk.length;
    if (byteCount > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Throws what `replaceFile` would for a wrong path, and changes nothing. */
export function checkWritable(path: string): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory() || /(^|[\\/])$/.test(path)) throw new Error(IS_FOLDER);
  if (existing) accessSync(path, constants.W_OK);
  if (!existing || existing.isFile())
    accessSync(dirname(existing ? realpathSync(path) : path), constants.W_OK);
}

/** False for a device or a pipe, and for a file that is empty or missing. */
export function holdsData(path: string): boolean {
  const existing = statSync(path, { throwIfNoEntry: false });
  return existing?.isFile() === true && existing.size > 0;
}

/** Changes with each save. Gives nothing for a file that cannot be looked at, since reading it will say why. */
export function versionOf(path: string): string | undefined {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return [ino, size, mtimeMs, ctimeMs].join();
  } catch {
    return undefined;
  }
}

/** Afterwards the path holds all of the new contents or, if this throws, what it held before. */
export function replaceFile(path: string, contents: string | Uint8Array): void {
  checkWritable(path);
  const write = (target: string) => writeFileSync(target, contents);
  // A device or a pipe is written to, never renamed over.
  if (existsSync(path) && !statSync(path).isFile()) write(path);
  // The library's own write ignores a short count, as on a full disk, and would put the fragment in place.
  else writeFileAtomic.sync(path, '', { tmpfileCreated: write });
}

/** Like `replaceFile`, but other contents at `a.png` are kept as `a.1.png`, or `a.2.png`. Returns that path. */
export function replaceFileWithBackup(path: string, contents: string | Uint8Array): string | undefined {
  const backup =
    holdsData(path) && !holdsExactly(path, Buffer.from(contents)) ? unusedPathBeside(path) : undefined;
  if (backup) copyFileSync(path, backup, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
  try {
    replaceFile(path, contents);
  } catch (error) {
    if (backup) rmSync(backup);
    throw error;
  }
  return backup;
}

export function holdsExactly(path: string, contents: Buffer): boolean {
  return statSync(path).size === contents.length && contents.equals(readFileSync(path));
}

function unusedPathBeside(path: string): string {
  const extension = extname(path);
  for (let number = 1; ; number++) {
    const candidate = `${path.slice(0, path.length - extension.length)}.${number}${extension}`;
    if (!existsSync(candidate)) return candidate;
  }
}
