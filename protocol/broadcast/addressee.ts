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
  readonly firstAtMs: number;
  /** When it was last written, and the sender's count of silences then. */
  atMs: number;
  silences: number;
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

  /** Whether its place is worth writing again, in a frame that has no better use. */
  get isPlaceInDoubt(): boolean {
    const { window, progressAtMs, silences } = this.channel.sender;
    const place = this.#place;
    if (!place || !window.segments[0]?.isShared) return false;
    if (progressAtMs > place.firstAtMs) return silences > place.silences;
    return place.atMs === place.firstAtMs && window.segments.length >= PIECES_TO_DOUBT_A_PLACE;
  }

  get oldestCopy(): Copy | undefined {
    const [segment] = this.channel.sender.window.segments;
    return segment && this.#copies.get(segment);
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

  /** Silence may mean that the place was lost. After an answer that is unlikely, so one silence is let pass. */
  hasPlace(run: number, sinceMs = -Infinity): boolean {
    const { progressAtMs, silences } = this.channel.sender;
    const place = this.#place;
    if (place?.run !== run || place.atMs < sinceMs) return false;
    return silences - place.silences <= Number(progressAtMs > place.firstAtMs);
  }

  place({ piece, segment }: Copy, atMs: number): Entry {
    const { run, index } = piece.record;
    const seqno = (segment.seqno - index + SEQNO_MODULUS) % SEQNO_MODULUS;
    if (run !== this.placedRun) this.#place = { run, seqno, firstAtMs: atMs, atMs, silences: 0 };
    return this.repeatPlace(atMs);
  }

  /** It also asks for an answer. */
  repeatPlace(atMs: number): Entry {
    const { member, sender } = this.channel;
    const { seqno } = Object.assign(this.#place as Place, { atMs, silences: sender.silences });
    return { to: member.alias, seqno };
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
