import { LONGEST_RECEIPT_DELAY_MS, receiptDueAtMs } from '../broadcast/receipt-times.ts';
import type { FrameBuilder } from '../frame-builder.ts';
import { LONG_FRAME_DIGITS } from '../limits.ts';
import type { Context } from '../part.ts';
import type { Member } from '../roster/contact.ts';
import { Queues } from '../roster/queues.ts';
import { bodyRoom } from '../wire/fields.ts';
import { CongestionWindow, type Departure } from './congestion-window.ts';
import { Copies } from './copies.ts';
import type { Cut, Outbox, Span } from './outbox.ts';
import {
  type Acknowledgement,
  DATA_HEADER_DIGITS,
  type Segment,
  SendWindow,
  WINDOW_DIGITS,
  WINDOW_SEGMENTS,
} from './window.ts';

/** A smaller scrap of room is not worth a record's header. */
const SMALLEST_CUT_DIGITS = 20;
const LONGEST_BACKOFF_MS = 3000;
/** When so many in a row needed a retry, the next gets longer, in case the link has slowed. */
const SUSPICIOUS_RUN_OF_RETRIES = 4;
const BACKOFF_GROWTH = 1.5;
/** How many retries of a piece come before any back-off, by the loss that we have seen. */
const STEADY_PIECE_RETRIES = { none: 2, light: 4, heavy: 10 };

/** For a recipient who takes segments only in order. */
const IN_ORDER_WINDOW_SEGMENTS = 4;

/** A segment with no digits. Sockets keep their order, so its arrival shows what became of those before it. */
const MARKER: Cut = { digits: '', starts: false, spans: [] };

export interface Transmission extends Cut {
  departure: Departure;
  /** Of the first write or the latest retry. Copies do not count. */
  sentAtMs: number;
  copies: number;
  readonly isInRun: boolean;
  state: 'in-flight' | 'lost' | 'held';
}

const digitsIn = (segments: Cut[]): number => segments.reduce((sum, { digits }) => sum + digits.length, 0);
/** A piece that ends no message. Its answer says nothing of the round trip. */
const isAnsweredLate = ({ isShared, spans }: Cut): boolean =>
  !!isShared && spans.every(({ parcel, end }) => end < parcel.digits.length);

export type SpanListener = (span: Span, fate: 'sent' | 'retrying' | 'confirmed') => void;

/** The sending half of one pairing: a sliding window, with selective acknowledgements and retries. */
export class Sender {
  /** Retry timeouts since the recipient last took anything new. */
  timeouts = 0;
  /** How often we have stopped waiting for an answer, ever. */
  silences = 0;
  readonly #outbox: Outbox;
  readonly #recipient: Member;
  readonly #context: Context;
  readonly #onSpan: SpanListener;
  readonly #congestion: CongestionWindow;
  readonly #window: SendWindow<Transmission>;
  #progressAtMs = -Infinity;
  #answeredAtMs = -Infinity;
  #owesMarker = false;
  #markedAtMs = -Infinity;
  #pieceWrittenAtMs = -Infinity;
  /** Segments in a row that each came just after an acknowledgement. One may be chance. */
  #runLength = 0;
  #backoffs = 0;
  #retriedInARow = 0;

  constructor(firstSeqno: number, outbox: Outbox, recipient: Member, context: Context, onSpan: SpanListener) {
    this.#window = new SendWindow(firstSeqno);
    this.#outbox = outbox;
    this.#recipient = recipient;
    this.#context = context;
    this.#onSpan = onSpan;
    this.#congestion = new CongestionWindow(recipient.roundTrip.ms);
  }

  get isEmpty(): boolean {
    return this.#window.segments.length === 0;
  }

  get progressAtMs(): number {
    return this.#progressAtMs;
  }

  get wantsWrite(): boolean {
    return (
      this.#owesMarker ||
      this.canCut ||
      this.#window.segments.some(({ state, isShared }) => state === 'lost' && !isShared)
    );
  }

  get hasLostPiece(): boolean {
    return this.#window.segments.some(({ state, isShared }) => state === 'lost' && isShared);
  }

  get window(): Pick<SendWindow<Transmission>, 'segments' | 'digitCount' | 'nextSeqno' | 'crcBefore'> {
    return this.#window;
  }

  get unconfirmedSpans(): Span[] {
    return this.#window.segments.flatMap(({ spans }) => spans);
  }

  /** Lost segments first, then a new one. Returns how many of each were added. */
  fill(frame: FrameBuilder): { retried: number; fresh: number } {
    let retried = 0;
    for (const segment of this.#window.segments) {
      if (segment.state !== 'lost' || segment.isShared) continue;
      if (!this.#write(frame, segment, 'retrying')) return { retried, fresh: 0 };
      retried++;
    }
    const canCut = this.canCut;
    if (!canCut && !this.#owesMarker) return { retried, fresh: 0 };
    const roomDigits = bodyRoom(frame.room(this.#recipient.capabilities)) - DATA_HEADER_DIGITS;
    if (roomDigits < SMALLEST_CUT_DIGITS) {
      frame.overflowed = true;
      return { retried, fresh: 0 };
    }
    const { atMs } = frame;
    const segment = this.push(
      canCut ? this.#outbox.cut(Math.min(roomDigits, this.mostDigits(atMs))) : MARKER,
      atMs,
    );
    this.#write(frame, segment, 'sent');
    if (this.#owesMarker) this.#markedAtMs = atMs;
    this.#owesMarker = false;
    if (canCut) this.#context.part(Copies).add(segment, this.#recipient);
    return { retried, fresh: 1 };
  }

  /** The longest that a new segment may be. */
  mostDigits(atMs: number): number {
    return this.#congestion.segmentDigits(this.#inFlightDigits, this.#context.link.intervalMs, atMs);
  }

  /** Numbers a segment, which counts as lost until it is written. We leave the writing of pieces to `PieceWriter`. */
  push({ digits, starts, spans, isShared }: Cut, atMs: number): Transmission & Segment {
    this.#runLength = atMs - this.#progressAtMs <= this.#context.link.intervalMs ? this.#runLength + 1 : 0;
    const departure = this.#congestion.handleSent(digits.length, this.#inFlightDigits, atMs);
    return this.#window.push({
      digits,
      starts,
      spans,
      isShared,
      departure,
      sentAtMs: atMs,
      copies: 0,
      isInRun: this.#runLength > 1,
      state: 'lost',
    });
  }

  handlePieceWritten(segment: Transmission, isRetry: boolean, atMs: number): void {
    if (!isRetry) segment.departure = { ...segment.departure, atMs };
    this.#pieceWrittenAtMs = atMs;
    this.#recipient.suspicion.expectAnswer(
      atMs + (isAnsweredLate(segment) && !isRetry ? LONGEST_RECEIPT_DELAY_MS : 0),
    );
    this.#handleWritten(segment, isRetry ? 'retrying' : 'sent', atMs);
  }

  /** Returns false if it does not confirm what we sent: it is old, or from another pairing. */
  handleAck(ack: Acknowledgement, nowMs: number): boolean {
    const match = this.#window.match(ack);
    if (!match) return false;
    this.#answeredAtMs = nowMs;
    const confirmed = this.#window.slide(match.count);
    const arrived = [...confirmed, ...match.held].filter(({ state }) => state !== 'held');
    for (const segment of arrived) segment.state = 'held';
    if (arrived.length > 0) this.#learnFrom(arrived, nowMs);
    if (confirmed.length > 0 || digitsIn(arrived) > 0) {
      this.#owesMarker = false;
      this.#progressAtMs = nowMs;
      this.timeouts = 0;
    }
    for (const { spans } of confirmed) for (const span of spans) this.#onSpan(span, 'confirmed');
    return true;
  }

  /** `slackMs` is how long the recipient may have to wait for its turn to write. */
  retryAtMs(slackMs: number): number {
    const oldest = this.#window.segments[0];
    if (!oldest || oldest.state === 'lost' || this.#owesMarker) return Infinity;
    const { roundTrip } = this.#recipient;
    // Among many readers one is always unlucky, so a piece waits neither for a cautious guess nor for a back-off.
    const timeoutMs = (oldest.isShared ? roundTrip.hopefulTimeoutMs : roundTrip.timeoutMs) + slackMs;
    const backoffs = Math.max(
      0,
      this.#backoffs - (oldest.isShared ? STEADY_PIECE_RETRIES[this.#recipient.loss.level] : 0),
    );
    const longestMs = Math.max(LONGEST_BACKOFF_MS, 2 * timeoutMs, 2 * roundTrip.ms);
    const waitMs = Math.min(timeoutMs * BACKOFF_GROWTH ** backoffs, longestMs);
    const sinceMs = Math.max(oldest.sentAtMs, this.#progressAtMs, this.#markedAtMs);
    if (!isAnsweredLate(oldest) || this.timeouts > 0) return sinceMs + waitMs;
    return receiptDueAtMs(sinceMs, Math.max(sinceMs, this.#pieceWrittenAtMs), slackMs) + waitMs;
  }

  handleTimeout(nowMs: number): void {
    const isFirst = this.#markedAtMs <= this.#progressAtMs;
    if (!this.#recipient.suspicion.isExcused) this.timeouts++;
    this.#backoffs++;
    const { segments } = this.#window;
    const { digits, sentAtMs } = segments[0] as Transmission;
    // A long segment may only be slow, and then a retry would add to the queue that holds it up.
    if (digits.length >= LONG_FRAME_DIGITS && segments.length < WINDOW_SEGMENTS) {
      if (isFirst) this.#context.part(Queues).handleLateFrame(digits.length, nowMs);
      this.#owesMarker = true;
      this.silences++;
      return;
    }
    if (this.#answeredAtMs < sentAtMs) this.#recipient.loss.handleTimeout();
    this.retryOldest();
  }

  /** The timeouts so far came from an outage, and say nothing of the link. */
  resume(): void {
    this.timeouts = 0;
    this.#backoffs = 0;
    this.retryOldest();
  }

  /** Only the oldest is retried: its acknowledgement will show what else is missing. */
  retryOldest(): void {
    const oldest = this.#window.segments[0];
    if (oldest) oldest.state = 'lost';
    this.silences++;
  }

  get canCut(): boolean {
    const { segments, digitCount } = this.#window;
    const most = this.#recipient.capabilities.holdsEarlySegments ? WINDOW_SEGMENTS : IN_ORDER_WINDOW_SEGMENTS;
    const hasRoom = segments.length < most && digitCount < WINDOW_DIGITS;
    return hasRoom && this.#outbox.hasDigits && !this.isCongested;
  }

  get isCongested(): boolean {
    return !this.#congestion.hasRoom(this.#inFlightDigits);
  }

  get #inFlightDigits(): number {
    return digitsIn(this.#window.segments.filter(({ state }) => state !== 'held'));
  }

  #write(frame: FrameBuilder, segment: Segment & Transmission, fate: 'sent' | 'retrying'): boolean {
    const { seqno, starts, digits } = segment;
    const { alias: to, capabilities } = this.#recipient;
    if (!frame.add([{ type: 'data', to, seqno, starts, digits }], capabilities)) return false;
    this.#handleWritten(segment, fate, frame.atMs);
    return true;
  }

  #handleWritten(segment: Transmission, fate: 'sent' | 'retrying', atMs: number): void {
    segment.state = 'in-flight';
    segment.sentAtMs = atMs;
    for (const span of segment.spans) this.#onSpan(span, fate);
  }

  /** The newest arrival gives the round trip, and shows that whatever was sent before it is lost. */
  #learnFrom(arrived: Transmission[], nowMs: number): void {
    const newest = arrived.reduce((a, b) => (b.sentAtMs >= a.sentAtMs ? b : a));
    const { roundTrip, loss, capabilities } = this.#recipient;
    const firstSentAtMs = newest.departure.atMs;
    const elapsedMs = Math.max(0, nowMs - newest.sentAtMs);
    const wasRetried = newest.sentAtMs !== firstSentAtMs;
    const arrivedDigits = digitsIn(arrived);
    this.#congestion.handleArrival(arrivedDigits, wasRetried ? undefined : newest.departure, nowMs);
    // A piece beyond a gap is answered late too.
    const isLate =
      newest.isShared && (isAnsweredLate(newest) || this.#window.segments.some((each) => each === newest));
    // Just after a loss, it is probably a copy that is being acknowledged.
    if (wasRetried || isLate || (newest.copies > 0 && loss.isLossJustSeen))
      roundTrip.limit(nowMs - firstSentAtMs);
    else roundTrip.measure(elapsedMs);
    // An acknowledgement that does not come a round trip after the retry may be for an earlier copy. The link
    // may then be slower than we think, so the back-off stays until a segment gets through unrepeated.
    const isForLastCopy = !wasRetried || (elapsedMs > 0.4 * roundTrip.ms && elapsedMs < roundTrip.timeoutMs);
    this.#retriedInARow = wasRetried ? (this.#retriedInARow % SUSPICIOUS_RUN_OF_RETRIES) + 1 : 0;
    if (arrivedDigits > 0 && isForLastCopy && this.#retriedInARow < SUSPICIOUS_RUN_OF_RETRIES)
      this.#backoffs = 0;
    // If the recipient drops what comes early, all that followed a lost segment is lost too.
    const arrivedAtMs = isForLastCopy || !capabilities.holdsEarlySegments ? newest.sentAtMs : firstSentAtMs;
    for (const segment of this.#window.segments) {
      if (segment.state === 'in-flight' && segment.sentAtMs < arrivedAtMs) segment.state = 'lost';
    }
  }
}
