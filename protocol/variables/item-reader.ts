import { LruMap } from '../../common/lru-map.ts';
import type { FrameBuilder } from '../frame-builder.ts';
import type { Member } from '../roster/contact.ts';
import { crcOf } from '../wire/digits.ts';
import { Pieces } from './pieces.ts';
import type { PieceRecord } from './records.ts';
import type { Sharers } from './sharers.ts';

const MAX_GAPS = 64;
const MOST_REQUESTS = 5;
/** As many as fit in a private room's frame. */
const MOST_INDEXES = 45;
const MOST_RECEIPTS_IN_FRAME = 12;
const MAX_RECEIPTS = 4096;

/** The reader's side of items: it asks for the pieces that it lacks, and writes receipts. */
export class ItemReader {
  readonly #sharers: Sharers;
  readonly #pieces = new Pieces();
  readonly #gaps = new LruMap<number, { from: Member; last: PieceRecord; atMs: number; left: number }>(
    MAX_GAPS,
  );
  readonly #receipts = new Set<number>();

  constructor(sharers: Sharers) {
    this.#sharers = sharers;
  }

  /** The item, if it is whole. Throws if the pieces make no sense. */
  handlePiece(record: PieceRecord, from: Member, nowMs: number): string | undefined {
    const atMs = nowMs + (record.index === record.count - 1 ? 0 : this.#sharers.bulkPauseMs / 2);
    this.#gaps.delete(record.check);
    const item = this.#pieces.handlePiece(record);
    if (this.#pieces.missingBeside(record).length > 0)
      this.#gaps.set(record.check, { from, last: record, atMs, left: MOST_REQUESTS });
    return item;
  }

  oweReceipt(item: string): void {
    if (this.#receipts.size < MAX_RECEIPTS) this.#receipts.add(crcOf(item));
  }

  writeAtMs(): number {
    let atMs = this.#receipts.size > 0 ? -Infinity : Infinity;
    for (const gap of this.#gaps.values()) atMs = Math.min(atMs, gap.atMs);
    return atMs;
  }

  fill(frame: FrameBuilder): void {
    for (let checks = this.#nextReceipts(); checks.length > 0; checks = this.#nextReceipts()) {
      if (!frame.add([{ type: 'variable-receipts', checks }])) return;
      for (const check of checks) this.#receipts.delete(check);
    }
    for (const [check, gap] of this.#gaps) {
      if (frame.atMs < gap.atMs) continue;
      const indexes = this.#pieces.missingBeside(gap.last).slice(0, MOST_INDEXES);
      if (
        indexes.length > 0 &&
        !frame.add([{ type: 'variable-missing', to: gap.from.alias, check, indexes }])
      )
        return;
      gap.atMs = frame.atMs + this.#sharers.bulkPauseMs / 2;
      if (--gap.left === 0 || indexes.length === 0) this.#gaps.delete(check);
    }
  }

  #nextReceipts(): number[] {
    return [...this.#receipts].slice(0, MOST_RECEIPTS_IN_FRAME);
  }
}
