import type { Draft } from '../draft.ts';
import type { RoundTrip } from '../round-trip.ts';
import { crcOf, distance } from '../wire/digits.ts';
import { type AckRecord, bodyRoom, DATA_HEADER_DIGITS, READS } from '../wire/records.ts';
import type { Cut, Outbox, Span } from './outbox.ts';
import { SEQNO_MODULUS, WINDOW_DIGITS, windowFor } from './window.ts';

/** A smaller scrap of room is not worth a record's header. */
const SMALLEST_CUT_DIGITS = 20;
const LONGEST_BACKOFF_MS = 3000;
/** When so many in a row needed a retry, the next gets longer, in case the link has slowed. */
const SUSPICIOUS_RUN_OF_RETRIES = 4;
const BACKOFF_GROWTH = 1.5;

interface Segment extends Cut {
  readonly seqno: number;
  /** The running CRC of the stream, up to the end of this segment. */
  readonly crc: number;
  readonly firstSentAtMs: number;
  sentAtMs: number;
  state: 'in-flight' | 'lost' | 'held';
}

export type SpanListener = (span: Span, fate: 'sent' | 'retrying' | 'confirmed') => void;

/** The sending half of one pairing: a sliding window, with selective acknowledgements and retries. */
export class Sender {
  /** Retry timeouts since the recipient last took anything new. */
  timeouts = 0;
  readonly #outbox: Outbox;
  readonly #reads: number;
  readonly #roundTrip: RoundTrip;
  readonly #onSpan: SpanListener;
  readonly #window: Segment[] = [];
  #windowDigits = 0;
  #confirmedSeqno: number;
  #confirmedCrc = 0;
  #progressAtMs = -Infinity;
  #backoffs = 0;
  #retriedInARow = 0;

  constructor(firstSeqno: number, outbox: Outbox, reads: number, roundTrip: RoundTrip, onSpan: SpanListener) {
    this.#confirmedSeqno = firstSeqno;
    this.#outbox = outbox;
    this.#reads = reads;
    this.#roundTrip = roundTrip;
    this.#onSpan = onSpan;
  }

  get isEmpty(): boolean {
    return this.#window.length === 0;
  }

  get progressAtMs(): number {
    return this.#progressAtMs;
  }

  get wantsWrite(): boolean {
    return this.#canCut || this.#window.some(({ state }) => state === 'lost');
  }

  get unconfirmedSpans(): Span[] {
    return this.#window.flatMap(({ spans }) => spans);
  }

  /** Lost segments first, then a new one. Returns how many of each were added. */
  fill(draft: Draft, to: number): { retried: number; fresh: number } {
    let retried = 0;
    for (const segment of this.#window) {
      if (segment.state !== 'lost') continue;
      if (!this.#write(draft, to, segment, 'retrying')) return { retried, fresh: 0 };
      retried++;
    }
    if (!this.#canCut) return { retried, fresh: 0 };
    const roomDigits = bodyRoom(draft.room(this.#reads)) - DATA_HEADER_DIGITS;
    if (roomDigits < SMALLEST_CUT_DIGITS) {
      draft.overflowed = true;
      return { retried, fresh: 0 };
    }
    this.#write(draft, to, this.#cut(roomDigits, draft.atMs), 'sent');
    return { retried, fresh: 1 };
  }

  /** Returns false if it does not confirm what we sent: it is old, or from another pairing. */
  handleAck({ next, crc, held }: AckRecord, nowMs: number): boolean {
    const count = distance(this.#confirmedSeqno, next, SEQNO_MODULUS);
    if (crc !== (count === 0 ? this.#confirmedCrc : this.#window[count - 1]?.crc)) return false;

    const confirmed = this.#window.splice(0, count);
    const arrived = confirmed.filter(({ state }) => state !== 'held');
    this.#window.forEach((segment, index) => {
      if (index === 0 || segment.state === 'held' || !isHeld(held, index - 1)) return;
      segment.state = 'held';
      arrived.push(segment);
    });
    if (arrived.length > 0) this.#learnFrom(arrived, nowMs);
    if (arrived.length + count > 0) {
      this.#progressAtMs = nowMs;
      this.timeouts = 0;
    }

    this.#confirmedSeqno = next;
    this.#confirmedCrc = crc;
    for (const segment of confirmed) {
      this.#windowDigits -= segment.digits.length;
      for (const span of segment.spans) this.#onSpan(span, 'confirmed');
    }
    return true;
  }

  /** `slackMs` is how long the recipient may have to wait for its turn to write. */
  retryAtMs(slackMs: number): number {
    const oldest = this.#window[0];
    if (!oldest || oldest.state === 'lost') return Infinity;
    const timeoutMs = this.#roundTrip.timeoutMs + slackMs;
    const longestMs = Math.max(LONGEST_BACKOFF_MS, 2 * timeoutMs, 2 * this.#roundTrip.ms);
    const waitMs = Math.min(timeoutMs * BACKOFF_GROWTH ** this.#backoffs, longestMs);
    return Math.max(oldest.sentAtMs, this.#progressAtMs) + waitMs;
  }

  handleTimeout(): void {
    this.timeouts++;
    this.#backoffs++;
    this.retryOldest();
  }

  /** Only the oldest is retried: its acknowledgement will show what else is missing. */
  retryOldest(): void {
    const oldest = this.#window[0];
    if (oldest) oldest.state = 'lost';
  }

  get #canCut(): boolean {
    const isOpen = this.#window.length < windowFor(this.#reads) && this.#windowDigits < WINDOW_DIGITS;
    return isOpen && this.#outbox.hasDigits;
  }

  #cut(roomDigits: number, atMs: number): Segment {
    const cut = this.#outbox.cut(roomDigits);
    const segment: Segment = {
      ...cut,
      seqno: (this.#confirmedSeqno + this.#window.length) % SEQNO_MODULUS,
      crc: crcOf(cut.digits, this.#window.at(-1)?.crc ?? this.#confirmedCrc),
      firstSentAtMs: atMs,
      sentAtMs: atMs,
      state: 'in-flight',
    };
    this.#window.push(segment);
    this.#windowDigits += cut.digits.length;
    return segment;
  }

  #write(draft: Draft, to: number, segment: Segment, fate: 'sent' | 'retrying'): boolean {
    const { seqno, starts, digits } = segment;
    if (!draft.add([{ type: 'data', to, seqno, starts, digits }], this.#reads)) return false;
    segment.state = 'in-flight';
    segment.sentAtMs = draft.atMs;
    for (const span of segment.spans) this.#onSpan(span, fate);
    return true;
  }

  /** The newest arrival gives the round trip, and shows that whatever was sent before it is lost. */
  #learnFrom(arrived: Segment[], nowMs: number): void {
    const newest = arrived.reduce((a, b) => (b.sentAtMs >= a.sentAtMs ? b : a));
    const roundTrip = this.#roundTrip;
    const elapsedMs = Math.max(0, nowMs - newest.sentAtMs);
    const wasRetried = newest.sentAtMs !== newest.firstSentAtMs;
    if (wasRetried) roundTrip.limit(nowMs - newest.firstSentAtMs);
    else roundTrip.measure(elapsedMs);
    // An acknowledgement that does not come a round trip after the retry may be for an earlier copy. The link
    // may then be slower than we think, so the back-off stays until a segment gets through unrepeated.
    const isForLastCopy = !wasRetried || (elapsedMs > 0.4 * roundTrip.ms && elapsedMs < roundTrip.timeoutMs);
    this.#retriedInARow = wasRetried ? (this.#retriedInARow % SUSPICIOUS_RUN_OF_RETRIES) + 1 : 0;
    if (isForLastCopy && this.#retriedInARow < SUSPICIOUS_RUN_OF_RETRIES) this.#backoffs = 0;
    // A project in blocks drops what comes early, so all that followed a lost segment is lost too.
    const arrivedAtMs =
      isForLastCopy || this.#reads === READS.asciiText ? newest.sentAtMs : newest.firstSentAtMs;
    for (const segment of this.#window) {
      if (segment.state === 'in-flight' && segment.sentAtMs < arrivedAtMs) segment.state = 'lost';
    }
  }
}

function isHeld(held: string, bit: number): boolean {
  return ((Number(held[Math.floor(bit / 3)] ?? 0) >> (bit % 3)) & 1) === 1;
}
