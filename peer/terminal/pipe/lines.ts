import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

const NEWLINE = 0x0a;

/** PowerShell's `>` writes UTF-16, in which a line does not end at a byte. Other input passes as it is. */
export async function* inUtf8(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let recode: ((chunk: Buffer) => Buffer) | undefined;
  for await (const chunk of input) {
    recode ??= recoderFor(getBOMEncoding(chunk));
    yield recode(chunk);
  }
}

function recoderFor(encoding: string | null): (chunk: Buffer) => Buffer {
  if (!encoding?.startsWith('utf-16')) return (chunk) => chunk;
  const decoder = new TextDecoder(encoding);
  return (chunk) => Buffer.from(decoder.decode(chunk, { stream: true }));
}

/** Splits input into lines. One past `maxBytes` is given at once as `undefined`, and its rest is skipped. */
export async function* linesOf(
  input: AsyncIterable<Buffer>,
  maxBytes: number,
): AsyncGenerator<Buffer | undefined> {
  let parts: Buffer[] = [];
  let byteCount = 0;
  for await (const chunk of input) {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const part = chunk.subarray(start, newline < 0 ? undefined : newline);
      start += part.length + 1;
      if (byteCount <= maxBytes) {
        byteCount += part.length;
        parts.push(part);
        if (byteCount > maxBytes) yield undefined;
      }
      if (newline < 0) break;
      if (byteCount <= maxBytes) yield Buffer.concat(parts);
      parts = [];
      byteCount = 0;
    }
  }
  if (byteCount > 0 && byteCount <= maxBytes) yield Buffer.concat(parts);
}
