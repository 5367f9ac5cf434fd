import { CRC_DIGITS, isDigits, numberAt, withCrc, withoutCrc } from './digits.ts';
import { WIDTH } from './fields.ts';
import { decodeRecords, type FrameRecord } from './records.ts';

export const VERSION = { open: '1', sealed: '2' } as const;

/** The sender's alias, then a digit that counts its frames, so that a repeat still changes the variable. */
export const FRAME_HEADER_DIGITS = WIDTH.alias + 1;

/** The shortest sealed frame: a version, then a nonce, a tag and one block, packed. */
const SHORTEST_SEALED_DIGITS = 81;

export interface Frame {
  from: number;
  /** Goes up by one with each of the sender's frames, so a gap shows a loss. */
  count: number;
  records: FrameRecord[];
  /** In a private room: who sealed it, and when, on that peer's own clock. */
  seal?: { id: string; writtenAtMs: number };
}

/** `stale` is a genuine frame that has been seen, or overtaken, already. */
export type Unread = 'junk' | 'unreadable' | 'stale';

/** What stands around a frame's header and records: a CRC in an open room, a cipher in a private one. */
export interface Wrapping {
  /** How many digits of header and records fit in a value. */
  capacity(valueDigits: number): number;
  wrap(contents: string, nowMs: number): string;
  unwrap(value: string): Frame | Unread;
}

export function decodeContents(contents: string): Frame | 'junk' {
  if (contents.length < FRAME_HEADER_DIGITS || contents[0] === '0') return 'junk';
  try {
    const records = decodeRecords(contents.slice(FRAME_HEADER_DIGITS));
    return { from: numberAt(contents, 0, WIDTH.alias), count: numberAt(contents, WIDTH.alias, 1), records };
  } catch {
    return 'junk';
  }
}

export function looksSealed(value: string): boolean {
  return value[0] === VERSION.sealed && value.length >= SHORTEST_SEALED_DIGITS && isDigits(value);
}

/** `context` is whatever else the CRC must cover: on the classic link, the other fields. */
export const openWrapping = {
  capacity: (valueDigits: number): number => valueDigits - VERSION.open.length - CRC_DIGITS,

  wrap: (contents: string): string => withCrc(VERSION.open + contents),

  unwrap(value: string, context = ''): Frame | Unread {
    if (looksSealed(value)) return 'unreadable';
    const digits = value[0] === VERSION.open ? withoutCrc(value, context) : undefined;
    return digits === undefined ? 'junk' : decodeContents(digits.slice(1));
  },
} satisfies Wrapping;
