import { LruMap } from '../../common/lru-map.ts';
import type { FrameBuilder, Reader } from '../frame-builder.ts';
import { CRC_DIGITS, crcOf } from '../wire/digits.ts';
import { bodyRoom, LONG, WIDTH } from '../wire/fields.ts';
import { DIGITS } from './limits.ts';
import type { ItemHeader, MissingRecord } from './records.ts';

const HEADER_DIGITS = WIDTH.subtype + DIGITS.version + WIDTH.alias + 1;
const PIECE_HEADER_DIGITS = HEADER_DIGITS + CRC_DIGITS + 2 * DIGITS.index;
/** Raising it lets long items wait here, where a newer value can no longer replace them. */
const MAX_WAITING_ITEMS = 3;
const MAX_KEPT_ITEMS = 32;
/** A longer item is repeated by its last piece alone, which makes readers say what they lack. */
export const MOST_PIECES_REPEATED = 3;

interface LongItem {
  readonly check: number;
  readonly pieces: string[];
  readonly reader: Reader;
  readonly unwritten: Set<number>;
  horizon: number;
  witness: number;
}

/** Takes an item for this frame or, if it is long, for the next few. Returns false if it has no room. */
export type Offer = (item: string, witness?: number) => boolean;

/** Puts items into frames: short ones whole, and long ones in pieces. */
export class ItemWriter {
  readonly #kept = new LruMap<number, LongItem>(MAX_KEPT_ITEMS);
  /** In the order of their turns. */
  readonly #waiting = new Set<LongItem>();
  /** To this frame or, as one is started, to the last. */
  #hasAddedPiece = false;

  get hasPieces(): boolean {
    return this.#waiting.size > 0;
  }

  /** Whether more than the last piece of that item is waiting. */
  isUnfinished(check: number): boolean {
    return (this.#kept.get(check)?.unwritten.size ?? 0) > 1;
  }

  handleMissing({ check, indexes }: MissingRecord): void {
    const item = this.#kept.get(check);
    for (const index of indexes) {
      if (!item || index >= item.pieces.length) return;
      item.unwritten.add(index);
      if (this.#waiting.size < MAX_KEPT_ITEMS) this.#waiting.add(item);
    }
  }

  /** A piece fills a frame, so pieces take turns with all that is short. Call this before adding any of that. */
  startFrame(frame: FrameBuilder): void {
    this.#hasAddedPiece = !this.#hasAddedPiece && this.#addPieces(frame);
  }

  /** `gather` offers items, most urgent first, and returns whether a backlog is left. */
  fill(frame: FrameBuilder, reader: Reader, horizon: number, gather: (offer: Offer) => boolean): void {
    const wholeRoom = bodyRoom(frame.room(reader) + frame.digits.length);
    const header: ItemHeader = { horizon, witness: 0, isBusy: false };
    const items: string[] = [];
    let room = bodyRoom(frame.room(reader)) - HEADER_DIGITS;
    const hasBacklog = gather((item, witness = 0) => {
      const length = DIGITS.length + item.length;
      if (item.length >= LONG || length > wholeRoom - HEADER_DIGITS)
        return this.#queue(item, wholeRoom - PIECE_HEADER_DIGITS, { reader, horizon, witness });
      if (length > room) {
        frame.overflowed = true;
        return false;
      }
      room -= length;
      items.push(item);
      header.witness ||= witness;
      return true;
    });
    header.isBusy = hasBacklog || this.hasPieces;
    if (items.length > 0) frame.add([{ type: 'variable-items', ...header, items }], reader);
    if (this.#addPieces(frame)) this.#hasAddedPiece = true;
  }

  #queue(digits: string, size: number, how: Pick<LongItem, 'reader' | 'horizon' | 'witness'>): boolean {
    const check = crcOf(digits);
    const count = Math.ceil(digits.length / size);
    const kept = this.#kept.get(check);
    const isRepeat = kept?.pieces.length === count;
    const pieces = () => Array.from({ length: count }, (_, at) => digits.slice(at * size, (at + 1) * size));
    const item = isRepeat ? kept : { check, pieces: pieces(), unwritten: new Set<number>(), ...how };
    item.horizon = how.horizon;
    item.witness = how.witness;
    if (this.#waiting.has(item)) return true;
    // A short one may be a claim's, which should not wait for a catch-up.
    const isShort = count <= MOST_PIECES_REPEATED;
    if (this.#waiting.size >= (isShort ? 2 : 1) * MAX_WAITING_ITEMS) return false;
    for (let index = isRepeat && !isShort ? count - 1 : 0; index < count; index++) item.unwritten.add(index);
    this.#kept.set(check, item);
    this.#waiting.add(item);
    return true;
  }

  /** Returns whether it added any. */
  #addPieces(frame: FrameBuilder): boolean {
    const before = frame.records.length;
    for (const item of this.#waiting) {
      const { check, pieces, unwritten, reader, horizon, witness } = item;
      const [index = 0] = unwritten;
      const header = { horizon, witness, isBusy: unwritten.size > 1 || this.#waiting.size > 1 };
      const piece = { check, index, count: pieces.length, digits: pieces[index] as string };
      if (!frame.add([{ type: 'variable-piece', ...header, ...piece }], reader)) break;
      unwritten.delete(index);
      this.#waiting.delete(item);
      if (unwritten.size > 0) this.#waiting.add(item);
    }
    return frame.records.length > before;
  }
}
