import type { Channel } from '../channel/channel.ts';
import type { Transmission } from '../channel/sender.ts';
import { SEQNO_MODULUS, type Segment, WINDOW_DIGITS, WINDOW_SEGMENTS } from '../channel/window.ts';
import { type Reader, weakestOf } from '../frame-builder.ts';
import { READS_PIECES } from '../wire/capabilities.ts';
import type { Entry, PieceRecord } from './records.ts';

/** Consecutive pieces for one audience, each of whom has them as consecutive segments. */
export interface Run {
  readonly number: number;
  readonly audienceSize: number;
  pieceCount: number;
}

export interface Piece {
  readonly record: PieceRecord;
  readonly reader: Reader;
  /** How many pieces we had cut before it. */
  readonly order: number;
}

/** A piece, as a segment of one user's stream. */
export interface Copy {
  readonly piece: Piece;
  readonly segment: Transmission & Segment;
  readonly addressee: Addressee;
  /** How often it has been written for this user. */
  writes: number;
}

interface Place {
  readonly run: number;
  readonly seqno: number;
  readonly atMs: number;
  readonly silences: number;
  isRepeat: boolean;
}

export const readerOf = (addressees: Addressee[]): Reader =>
  weakestOf(addressees.map(({ channel }) => channel.member.capabilities));

/** After so many pieces with no answer, a lost place would cost far more than its repeat. */
const PIECES_TO_DOUBT_A_PLACE = 8;

/** What a writer of pieces remembers of one user. */
export class Addressee {
  readonly channel: Channel;
  readonly #copies = new WeakMap<Transmission, Copy>();
  #latest: { run: Run; nextSeqno: number } | undefined;
  /** The place that we wrote last, which is the only one that a reader need keep. */
  #place: Place | undefined;
  #hasFilledUp = false;

  constructor(channel: Channel) {
    this.channel = channel;
  }

  get placedRun(): number | undefined {
    return this.#place?.run;
  }

  /** The run whose next piece would be this user's next segment. */
  get openRun(): Run | undefined {
    return this.#latest?.nextSeqno === this.channel.sender.window.nextSeqno ? this.#latest.run : undefined;
  }

  /** A full window must half empty, or a slow reader would fall out of every run and have to be placed again. */
  get hasRoom(): boolean {
    return this.#fullness < (this.#hasFilledUp ? 0.5 : 1);
  }

  /** Those that are not written yet, or are known to be lost. */
  get owedCopies(): Copy[] {
    const { segments } = this.channel.sender.window;
    return segments.flatMap((segment) => (segment.state === 'lost' && this.#copies.get(segment)) || []);
  }

  get isPlaceInDoubt(): boolean {
    const { window, progressAtMs } = this.channel.sender;
    const place = this.#place;
    return (
      !!place &&
      !place.isRepeat &&
      progressAtMs < place.atMs &&
      window.segments.length >= PIECES_TO_DOUBT_A_PLACE
    );
  }

  get readsParity(): boolean {
    return this.channel.member.capabilities.readsPieces >= READS_PIECES.parity;
  }

  /** For a piece of a run that this user is in. */
  lacks(piece: Piece): boolean {
    const { segments } = this.channel.sender.window;
    return segments.some((segment) => segment.state !== 'held' && this.#copies.get(segment)?.piece === piece);
  }

  /** Moves the piece's digits from the outbox to the window. */
  add(piece: Piece, run: Run, nowMs: number): void {
    const { outbox, sender } = this.channel;
    const segment = sender.push(outbox.cutShared(piece.record.digits.length), nowMs);
    this.#copies.set(segment, { piece, segment, addressee: this, writes: 0 });
    this.#latest = { run, nextSeqno: sender.window.nextSeqno };
    this.#hasFilledUp = this.#fullness >= 1;
  }

  /** Silence may mean that the place was lost, and writing it again also asks for an acknowledgement. */
  hasPlace(run: number, sinceMs = -Infinity): boolean {
    const place = this.#place;
    return place?.run === run && place.atMs >= sinceMs && place.silences === this.channel.sender.silences;
  }

  place({ piece, segment }: Copy, atMs: number): Entry {
    const { run, index } = piece.record;
    const seqno = (segment.seqno - index + SEQNO_MODULUS) % SEQNO_MODULUS;
    this.#place = {
      run,
      seqno,
      atMs,
      silences: this.channel.sender.silences,
      isRepeat: run === this.placedRun,
    };
    return { to: this.channel.member.alias, seqno };
  }

  /** Only while `isPlaceInDoubt`. */
  repeatPlace(): Entry {
    const place = this.#place as Place;
    place.isRepeat = true;
    return { to: this.channel.member.alias, seqno: place.seqno };
  }

  handleNewPairing(): void {
    this.#latest = undefined;
    this.#place = undefined;
  }

  get #fullness(): number {
    const { segments, digitCount } = this.channel.sender.window;
    return Math.max(segments.length / WINDOW_SEGMENTS, digitCount / WINDOW_DIGITS);
  }
}
