import type { Data } from '../../index.ts';
import type { Ballot } from './ballot.ts';

/** One keeper's version of a table's history. */
export interface Branch extends Ballot {
  /** Moves committed since the table opened. */
  readonly moves: number;
  /** Seats taken, or 0 if the keeper only watches. */
  readonly seated: number;
  /** Two players have sat at it together. If not, it may be a table that one peer opened while it was cut off. */
  readonly wasShared: boolean;
  /** The keeper has lost all its players, and may be the one who is cut off. */
  readonly isolated: boolean;
}

export interface Announcement extends Branch {
  readonly seq: number;
  /** The table is there but has no keeper, and `keeperId` is only the member who says so. */
  readonly vacant: boolean;
  /** The players' tags, in seat order. */
  readonly tags: readonly number[];
}

/** The first byte holds the seats taken, and these flags. Version 0.1 set none of them. */
const CURRENT_VERSION = 0x80;
const FLAGS = { isolated: 0x40, vacant: 0x20, wasShared: 0x10 } as const;
const SEATED_MASK = 0x0f;
const HEADER_BYTES = 17;

/** It holds as many of the tags as fit `maxBytes`. */
export function encodeAnnouncement(announcement: Announcement, maxBytes: number) {
  const { term, seq, moves, epoch, seated, tags } = announcement;
  const bit = (flag: keyof typeof FLAGS) => (announcement[flag] ? FLAGS[flag] : 0);
  const words = [term, seq, moves, epoch, ...tags].slice(0, (maxBytes - 1) >> 2);
  const view = new DataView(new ArrayBuffer(1 + 4 * words.length));
  view.setUint8(0, CURRENT_VERSION | bit('isolated') | bit('vacant') | bit('wasShared') | seated);
  for (const [index, word] of words.entries()) view.setUint32(1 + 4 * index, word);
  return new Uint8Array(view.buffer);
}

export function decodeAnnouncement(keeperId: string, data: Data): Announcement | 'outdated' | undefined {
  if (!(data instanceof Uint8Array) || data.length === 0) return undefined;
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  const flags = view.getUint8(0);
  if (!(flags & CURRENT_VERSION)) return 'outdated';
  if (data.length < HEADER_BYTES) return undefined;
  const words = Array.from({ length: (data.length - 1) >> 2 }, (_, index) => view.getUint32(1 + 4 * index));
  const [term = 0, seq = 0, moves = 0, epoch = 0, ...tags] = words;
  const has = (flag: keyof typeof FLAGS) => Boolean(flags & FLAGS[flag]);
  const standing = { isolated: has('isolated'), vacant: has('vacant'), wasShared: has('wasShared') };
  return { keeperId, term, seq, moves, epoch, seated: flags & SEATED_MASK, ...standing, tags };
}
