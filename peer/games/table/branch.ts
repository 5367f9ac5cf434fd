import type { Data } from '../../index.ts';

/** One keeper's version of a table's history. */
export interface Branch {
  readonly keeperId: string;
  readonly term: number;
  readonly seq: number;
  /** Moves made since the table opened. */
  readonly moves: number;
  /** Seats taken, or 0 if the keeper only watches. */
  readonly seated: number;
}

/**
 * The branch that was played on furthest wins. Terms come only after that: otherwise a peer who was cut off,
 * and took the table over alone, would come back and undo everybody else's game.
 */
export function beats(a: Branch, b: Branch): boolean {
  const lead = a.moves - b.moves || a.seated - b.seated || a.term - b.term;
  return lead === 0 ? a.keeperId < b.keeperId : lead > 0;
}

export interface Announcement extends Branch {
  /** The players' tags, in seat order. */
  readonly tags: readonly number[];
}

const HEADER_BYTES = 13;

/** It holds as many of the tags as fit `maxBytes`. */
export function encodeAnnouncement({ term, seq, moves, seated, tags }: Announcement, maxBytes: number) {
  const words = [term, seq, moves, ...tags].slice(0, (maxBytes - 1) >> 2);
  const view = new DataView(new ArrayBuffer(1 + 4 * words.length));
  view.setUint8(0, seated);
  for (const [index, word] of words.entries()) view.setUint32(1 + 4 * index, word);
  return new Uint8Array(view.buffer);
}

export function decodeAnnouncement(keeperId: string, data: Data): Announcement | undefined {
  if (!(data instanceof Uint8Array) || data.length < HEADER_BYTES) return undefined;
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  const words = Array.from({ length: (data.length - 1) >> 2 }, (_, index) => view.getUint32(1 + 4 * index));
  const [term = 0, seq = 0, moves = 0, ...tags] = words;
  return { keeperId, term, seq, moves, seated: view.getUint8(0), tags };
}
