import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { fileError, readUpTo } from '../../../common/files.ts';
import { parseJson } from '../../../common/json.ts';
import { MAX_MESSAGE_BYTES } from '../../../protocol/limits.ts';
import type { Data } from '../../client/types.ts';
import { counted, messageOf } from '../plain-text.ts';

export interface SourceFlags {
  file?: string;
  json?: boolean;
}

/** What `send` was given: its argument, a file, or standard input. */
export async function readMessage(text: string | undefined, { file, json }: SourceFlags): Promise<Data> {
  if (text !== undefined && file !== undefined) throw new Error('Give TEXT or --file, not both.');
  if (text !== undefined) return json ? jsonOf(text) : text;
  if (file === undefined && process.stdin.isTTY) {
    throw new Error('There is nothing to send. Give TEXT or --file, or pipe something in.');
  }
  const bytes =
    file === undefined || file === '-'
      ? await readBounded(process.stdin, 'standard input')
      : await readBounded(createReadStream(file), file);
  if (json) return jsonOf(bytes);
  return file === undefined && isUtf8(bytes) ? bytes.toString() : new Uint8Array(bytes);
}

async function readBounded(stream: Readable, name: string): Promise<Buffer> {
  const bytes = await readUpTo(stream, MAX_MESSAGE_BYTES).catch((error) => {
    throw fileError('read', name, error);
  });
  if (bytes) return bytes;
  throw new Error(`A message holds at most ${counted(MAX_MESSAGE_BYTES, 'byte')}, and ${name} has more.`);
}

function jsonOf(source: string | Uint8Array): Data {
  try {
    return parseJson(source) as Data;
  } catch (error) {
    throw new Error(`Cannot send that with --json: ${messageOf(error)}`);
  }
}
