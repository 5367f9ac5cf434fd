import { decodeText, encodeText } from '../codec/text.ts';
import { fromUtf8, type Json, PAYLOAD_KIND, toUtf8 } from '../payload.ts';
import { crcOf, pad } from '../wire/digits.ts';
import type { Fields } from '../wire/fields.ts';
import { DIGITS, ITEM_TYPE, MAX_NAME_BYTES, MAX_VALUE_BYTES } from './limits.ts';

export const DELETED = 0;

export interface Value {
  /** `DELETED`, or the payload kind of text or JSON. */
  readonly kind: number;
  /** A tombstone's is the version that it deleted. */
  readonly text: string;
}

export interface EntryFields extends Value {
  readonly name: string;
  /** A logical clock. Sets and deletes are even. A claim is odd, so that it loses to all that race with it. */
  readonly version: number;
  /** The last digits of its writer's id. */
  readonly author: number;
}

/** One state of one variable. It never changes, and is the same in every copy. */
export interface Entry extends EntryFields {
  readonly digits: string;
  /** The CRC of its item, which receipts and pieces carry too. That spares blocks a second one. */
  readonly check: number;
  readonly nameCheck: number;
  readonly byteCount: number;
}

export const authorOf = (id: string): number => Number(id.slice(-DIGITS.author));
export const isLive = (value: Value | undefined): boolean => value !== undefined && value.kind !== DELETED;
export const isClaimed = ({ version }: Entry): boolean => version % 2 === 1;
export const evenAfter = (version: number): number => version + 2 - (version % 2);
/** A tombstone that is never forgotten, and so shows whether two copies have a past in common. */
export const isOrigin = ({ version }: EntryFields): boolean => version === 0;
export const encodeName = (name: string): string => encodeText(toUtf8(name));

export function dataOf(value: Value | undefined): Json | undefined {
  if (!value || value.kind === DELETED) return undefined;
  return value.kind === PAYLOAD_KIND.json ? JSON.parse(value.text) : value.text;
}

export function beats(entry: Entry, other: Entry | undefined): boolean {
  return (
    !other || (entry.version - other.version || entry.author - other.author || entry.check - other.check) > 0
  );
}

export function isName(name: unknown): name is string {
  const isText = typeof name === 'string' && name.length <= MAX_NAME_BYTES && /^\P{Surrogate}+$/u.test(name);
  return isText && toUtf8(name).length <= MAX_NAME_BYTES;
}

/** Throws if the fields are malformed or out of bounds. */
export function makeEntry({ name, version, author, kind, text }: EntryFields): Entry {
  const bytes = toUtf8(text);
  const isWhole = [version, author, kind].every(Number.isInteger) && fromUtf8(bytes) === text;
  const limitBytes = kind === DELETED ? DIGITS.version : MAX_VALUE_BYTES;
  if (!isWhole || !isName(name) || kind > PAYLOAD_KIND.json || bytes.length > limitBytes)
    throw new RangeError('bad entry');
  if (version === 0 && (kind !== DELETED || !/^origin \d{1,3}$/.test(name)))
    throw new RangeError('bad origin');
  dataOf({ kind, text });
  const nameDigits = encodeName(name);
  const digits = [
    pad(version, DIGITS.version),
    pad(author, DIGITS.author),
    pad(kind, 1),
    pad(nameDigits.length, DIGITS.length),
    nameDigits,
    encodeText(bytes),
  ].join('');
  const byteCount = toUtf8(name).length + bytes.length;
  const [check, nameCheck] = [crcOf(ITEM_TYPE.entry + digits), crcOf(nameDigits)];
  return { name, version, author, kind, text, digits, check, nameCheck, byteCount };
}

export function makeOrigin(author: number): Entry {
  return makeEntry({ name: `origin ${author % 1000}`, version: 0, author, kind: DELETED, text: '' });
}

const readText = (digits: string): string => fromUtf8(decodeText(digits));

/** Takes all the digits that are left. */
export function readEntry(fields: Fields): Entry {
  return makeEntry({
    version: fields.number(DIGITS.version),
    author: fields.number(DIGITS.author),
    kind: fields.number(1),
    name: readText(fields.digits(fields.number(DIGITS.length))),
    text: readText(fields.digits()),
  });
}
