import { Channels } from '../channel/channels.ts';
import { SEQNO_MODULUS, type Segment } from '../channel/window.ts';
import type { Context, Part } from '../part.ts';
import type { Member } from '../roster/contact.ts';
import type { FrameRecord } from '../wire/records.ts';
import type { PieceRecord } from './records.ts';

/** From all writers together. Most are for other people, so the oldest simply make way. */
const MAX_UNPLACED = { pieces: 512, digits: 2_000_000 };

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
  /** Kept in case our place was lost or overtaken, and comes later. */
  #unplaced: { from: Member; piece: PieceRecord }[] = [];
  #unplacedDigits = 0;

  constructor(context: Context) {
    this.#context = context;
    this.#channels = context.part(Channels);
  }

  handleRecords(records: FrameRecord[], from: Member, nowMs: number): void {
    const { alias } = this.#context.roster.self;
    for (const record of records) {
      if (record.type === 'piece') this.#handlePiece(record, from, nowMs);
      if (record.type !== 'places') continue;
      const entry = record.entries.find(({ to }) => to === alias);
      if (entry) this.#handlePlace(record.run, entry.seqno, from, nowMs);
    }
  }

  handlePairing(member: Member): void {
    this.#places.delete(member);
  }

  handleRemoval(member: Member): void {
    this.#takeUnplaced(member);
  }

  #handlePlace(run: number, seqno: number, from: Member, nowMs: number): void {
    if (!this.#channels.handlePlace(from, seqno, nowMs)) return;
    this.#places.set(from, { run, seqno });
    for (const piece of this.#takeUnplaced(from, run)) this.#handlePiece(piece, from, nowMs);
  }

  #handlePiece(piece: PieceRecord, from: Member, nowMs: number): void {
    const place = this.#places.get(from);
    if (place?.run === piece.run) {
      this.#channels.handlePiece(from, segmentOf(piece, place.seqno), nowMs);
      return;
    }
    // A copy, since a slice of a string keeps its whole frame in memory.
    this.#unplaced.push({ from, piece: { ...piece, digits: ` ${piece.digits}`.slice(1) } });
    this.#unplacedDigits += piece.digits.length;
    while (this.#unplaced.length > MAX_UNPLACED.pieces || this.#unplacedDigits > MAX_UNPLACED.digits) {
      this.#unplacedDigits -= this.#unplaced.shift()?.piece.digits.length ?? 0;
    }
  }

  #takeUnplaced(writer: Member, run?: number): PieceRecord[] {
    const taken: PieceRecord[] = [];
    this.#unplaced = this.#unplaced.filter(({ from, piece }) => {
      if (from !== writer || (run !== undefined && piece.run !== run)) return true;
      taken.push(piece);
      this.#unplacedDigits -= piece.digits.length;
      return false;
    });
    return taken;
  }
}
