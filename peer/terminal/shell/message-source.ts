import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { MAX_MESSAGE_BYTES } from '../../../protocol/limits.ts';
import type { Data } from '../../client/types.ts';
import { fileError } from '../file-error.ts';
import { counted, messageOf } from '../plain-text.ts';

export interface SourceFlags {
  file?: string;
  json?: boolean;
}

/** What `send` was given: its argument, a file, or standard input. */
export async function readMessage(text: string | undefined, { file, json }: SourceFlags): Promise<Data> {
  if (text !== undefined && file !== undefined) throw new Error('Give TEXT or --file, not both.');
  if (text !== undefined) return json ? parseJson(text) : text;
  if (file === undefined && process.stdin.isTTY) {
    throw new Error('There is nothing to send. Give TEXT or --file, or pipe something in.');
  }
  const bytes =
    file === undefined || file === '-'
      ? await readBounded(process.stdin, 'standard input')
      : await readBounded(createReadStream(file), file);
  if (json) return parseJson(bytes.toString());
  return file === undefined && isUtf8(bytes) ? bytes.toString() : new Uint8Array(bytes);
}

/** Stops at the limit, so that an endless input is refused at once. */
async function readBounded(stream: Readable, name: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let byteCount = 0;
  try {
    for await (const chunk of stream) {
      byteCount += chunk.length;
      if (byteCount > MAX_MESSAGE_BYTES) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw fileError('read', name, error);
  }
  if (byteCount <= MAX_MESSAGE_BYTES) return Buffer.concat(chunks);
  throw new Error(`A message holds at most ${counted(MAX_MESSAGE_BYTES, 'byte')}, and ${name} has more.`);
}

function parseJson(text: string): Data {
  try {
    // trim() also drops a byte-order mark.
    return JSON.parse(text.trim());
  } catch (error) {
    throw new Error(`--json needs valid JSON: ${messageOf(error)}.`);
  }
}
