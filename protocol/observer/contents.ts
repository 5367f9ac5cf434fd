import type { Data, Json } from '../message.ts';
import type { Contents } from './sightings.ts';

/** `JSON.parse` takes any depth, but `JSON.stringify` overflows the stack. */
const MAX_DEPTH = 500;

/** Throws if the data could not be written out as JSON again. */
export function contentsOf(data: Data): Contents {
  if (typeof data === 'string') return { kind: 'text', data };
  if (data instanceof Uint8Array) {
    return { kind: 'bytes', data: btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join('')) };
  }
  if (isDeeperThan(MAX_DEPTH, data)) throw new RangeError('nested too deeply');
  return { kind: 'json', data };
}

function isDeeperThan(depth: number, value: Json): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(depth - 1, inner));
}
