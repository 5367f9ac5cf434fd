import { Channels } from '../channel/channels.ts';
import { SEQNO_MODULUS, type Segment } from '../channel/window.ts';
import type { Context, Part } from '../part.ts';
import type { Member } from '../roster/contact.ts';
import type { FrameRecord } from '../wire/records.ts';
import { recover } from './parity.ts';
import { RecentPieces } from './recent-pieces.ts';
import type { PieceRecord } from './records.ts';

/** The segment that a piece is, for whoever has that place. */
export function segmentOf({ index, starts, digits }: PieceRecord, firstSeqno: number): Segment {
  return { seqno: (firstSeqno + index) % SEQNO_MODULUS, starts, digits, isShared: true };
}

/** Turns the pieces of a run in which we have a place into segments of our stream from its writer. */
export class PieceReader implements Part {
  readonly writes = undefined;
  readonly #context: Context;
  readonly #channels: Channels;
  readonly #places = new WeakMap<Member, { run: number; seqno: number }>();
  readonly #recent = new RecentPieces();

  constructor(context: Context) {
    this.#context = context;
    this.#channels = context.part(Channels);
  }

  handleRecords(records: FrameRecord[], from: Member, nowMs: number): void {
    const { alias } = this.#context.roster.self;
    for (const record of records) {
      if (record.type === 'piece') this.#handlePiece(record, from, nowMs);
      if (record.type === 'parity')
        this.#handlePiece(recover(record, this.#recent.of(from, record.run)), from, nowMs);
      if (record.type !== 'places') continue;
      const entry = record.entries.find(({ to }) => to === alias);
      if (entry) this.#handlePlace(record.run, entry.seqno, from, nowMs);
    }
  }

  handlePairing(member: Member): void {
    this.#places.delete(member);
  }

  handleRemoval(member: Member): void {
    this.#recent.forget(member);
  }

  #handlePlace(run: number, seqno: number, from: Member, nowMs: number): void {
    if (!this.#channels.handlePlace(from, seqno, nowMs) || this.#places.get(from)?.run === run) return;
    this.#places.set(from, { run, seqno });
    for (const piece of this.#recent.of(from, run))
      this.#channels.handlePiece(from, segmentOf(piece, seqno), nowMs);
  }

  #handlePiece(piece: PieceRecord | undefined, from: Member, nowMs: number): void {
    if (!piece) return;
    this.#recent.add(from, piece);
    const place = this.#places.get(from);
    if (place?.run === piece.run) this.#channels.handlePiece(from, segmentOf(piece, place.seqno), nowMs);
  }
}
