import { fstatSync, writeFileSync } from 'node:fs';
import { fileError } from '../../../common/files.ts';
import type { Data } from '../../client/types.ts';

/** Resolves once the system has the whole line. */
export async function print(line: string): Promise<void> {
  const { stdout } = process;
  // Node's stream for a file ignores a short write, as on a full disk.
  if (fstatSync(stdout.fd).isFile())
    return writing('to standard output', () => writeFileSync(stdout.fd, line));
  await new Promise<void>((resolve, reject) =>
    stdout.write(line, (error) => (error ? reject(error) : resolve())),
  );
}

export function fieldsOf(data: Data) {
  if (data instanceof Uint8Array) return { kind: 'bytes', data: Buffer.from(data).toString('base64') };
  return { kind: typeof data === 'string' ? 'text' : 'json', data };
}

export function writing<Result>(path: string, write: (path: string) => Result): Result {
  try {
    return write(path);
  } catch (error) {
    throw fileError('write', path, error);
  }
}
