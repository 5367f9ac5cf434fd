import { fstatSync, writeFileSync } from 'node:fs';
import { writing } from './files.ts';

let isFile: boolean | undefined;

/** Resolves once the system has all of the text. */
export async function print(text: string): Promise<void> {
  const { stdout } = process;
  isFile ??= fstatSync(stdout.fd).isFile();
  // Node's stream for a file ignores a short write, as on a full disk.
  if (isFile) return writing('to standard output', () => writeFileSync(stdout.fd, text));
  await new Promise<void>((resolve, reject) =>
    stdout.write(text, (error) => (error ? reject(error) : resolve())),
  );
}

/** For a command's whole result, of which a reader such as `head` may want only the start. */
export function printResult(text: string): Promise<void> {
  return print(text).catch((error) => {
    if (error.code !== 'EPIPE') throw error;
  });
}
