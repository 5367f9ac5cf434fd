import { plainText } from '../../common/printable.ts';
import type { Data, Json } from '../payload.ts';

/** Bytes are in base64. */
export type Contents = { kind: 'text' | 'bytes'; data: string } | { kind: 'json'; data: Json };

const PREVIEW_LENGTH = 80;
/** `JSON.parse` takes any depth, but `JSON.stringify` overflows the stack, and Python's parser stops at 1,000. */
const MAX_DEPTH = 500;

/** Throws if the data could not be written out as JSON again. */
export function contentsOf(data: Data): Contents {
  if (typeof data === 'string') return { kind: 'text', data };
  if (data instanceof Uint8Array) {
    return { kind: 'bytes', data: btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join('')) };
  }
  if (isDeeperThan(MAX_DEPTH, data))
    throw new RangeError(`the JSON is nested more than ${MAX_DEPTH} levels deep.`);
  return { kind: 'json', data };
}

export const preview = (text: string): string => plainText(text, PREVIEW_LENGTH);

export function showContents({ kind, data }: Contents): string {
  if (kind !== 'bytes') return preview(JSON.stringify(data));
  const { length } = atob(data);
  return length === 1 ? '1 byte' : `${length} bytes`;
}

function isDeeperThan(depth: number, value: Json): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(depth - 1, inner));
}
