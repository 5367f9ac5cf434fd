import { write } from 'node:fs';

const MAX_UNWRITTEN_BYTES = 1024 * 1024;
const RETRY_MS = 100;

/**
 * Writes lines off the event loop, and drops those that cannot be written. A full disk, a closed terminal or a pipe
 * that nobody reads must not stop the server: pino's own destination ends or hangs the process on each of them.
 */
function descriptorSink(descriptor: number): (line: string) => void {
  let waiting = '';
  let isWriting = false;

  function flush(rest: Buffer): void {
    const bytes = rest.length > 0 ? rest : Buffer.from(waiting);
    if (rest.length === 0) waiting = '';
    isWriting = bytes.length > 0;
    if (!isWriting) return;
    write(descriptor, bytes, (error, written) => {
      if (error?.code === 'EAGAIN') setTimeout(flush, RETRY_MS, bytes).unref();
      else flush(bytes.subarray(error ? bytes.length : written));
    });
  }

  return (line) => {
    if (!isWriting) flush(Buffer.from(line));
    else if (waiting.length < MAX_UNWRITTEN_BYTES) waiting += line;
  };
}

/** Windows reads raw bytes in a code page of its own. Only Node's stream hands its console text. */
export function logSink(output: typeof process.stderr): (line: string) => void {
  if (process.platform !== 'win32' || !output.isTTY) return descriptorSink(output.fd);
  output.on('error', () => {});
  return (line) => void output.write(line);
}
