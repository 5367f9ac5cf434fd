import { Receiver } from '../channel/receiver.ts';
import { ahead, SEQNO_MODULUS, type Segment, WINDOW_SEGMENTS } from '../channel/window.ts';
import type { Compressors } from '../codec/compressors.ts';
import { fromPayload, type Payload } from '../payload.ts';
import { detached } from '../wire/digits.ts';
import { contentsOf, preview, showContents } from './contents.ts';
import { type Pair, type Report, reportUndecoded, type Undecoded } from './sightings.ts';

/** An acknowledgement can overtake its data on the way to us, but not by this much. */
const GAP_WAIT_MS = 1000;

/** A piece is an echo in the streams of all its audience but one. */
export type OverheardSegment = Segment & { isEcho?: boolean };

const ROLES = {
  notification: 'notifies',
  request: 'asks',
  answer: 'answers',
  'handler-failed': 'reports a failed handler to',
  'no-handler': 'has no handler for',
};

/**
 * One direction of one pairing, overheard. Nobody retries for a bystander, so after a gap it starts again
 * at a segment that begins a parcel. It then lacks deflate's dictionary, and whatever needs that fails.
 */
export class OverheardStream {
  /** When a gap that the recipient does not have is taken to be for good. */
  deadlineMs = Infinity;
  /** Whether the latest segment was an echo. */
  isEchoing = false;
  readonly #pair: () => Pair;
  readonly #compressors: Compressors;
  readonly #report: Report;
  #receiver: Receiver | undefined;
  /** Segments beyond a gap, kept so that a new receiver can start among them. */
  #unread: Segment[] = [];
  #next = 0;
  #newest: number | undefined;
  #acknowledged: number | undefined;
  #firstSeqno: number | undefined;
  #hasWholeHistory = false;
  #hasSaidLost = false;

  constructor(pair: () => Pair, compressors: Compressors, report: Report) {
    this.#pair = pair;
    this.#compressors = compressors;
    this.#report = report;
  }

  get bufferedDigits(): number {
    return this.#receiver?.bufferedDigits ?? 0;
  }

  handlePairing(firstSeqno: number): void {
    this.#firstSeqno = firstSeqno;
  }

  handleData(record: OverheardSegment): void {
    const segment = { ...record, digits: detached(record.digits) };
    const { seqno } = segment;
    this.isEchoing = segment.isEcho === true;
    if (this.#newest === undefined || Math.abs(ahead(this.#newest, seqno)) > WINDOW_SEGMENTS) {
      this.#begin(seqno);
    }
    const isRetry = this.#newest !== undefined && ahead(this.#newest, seqno) <= 0;
    if (!isRetry) this.#newest = seqno;
    const digitCount = segment.digits.length;
    const { from, to } = this.#pair();
    const words = `segment ${seqno} for ${to.name}`;
    const text = isRetry
      ? `${from.name} repeats ${words}`
      : `${from.name} writes ${words} (${digitCount} digits)`;
    if (!segment.isShared)
      this.#report({ type: isRetry ? 'retry' : 'data', from, to, seqno, digitCount }, text);
    if (this.#receiver && ahead(this.#next, seqno) > WINDOW_SEGMENTS) this.#skip('missed');
    this.#read(segment);
  }

  handleAck(next: number, nowMs: number): void {
    const missing = ahead(this.#next, next);
    if (!this.#receiver || missing <= 0 || missing > 2 * WINDOW_SEGMENTS || this.deadlineMs < Infinity)
      return;
    this.#acknowledged = next;
    this.deadlineMs = nowMs + GAP_WAIT_MS;
  }

  handleTime(nowMs: number): void {
    if (nowMs < this.deadlineMs) return;
    this.deadlineMs = Infinity;
    while (this.#receiver && ahead(this.#next, this.#acknowledged as number) > 0) this.#skip('missed');
  }

  #begin(seqno: number): void {
    const first = this.#firstSeqno;
    const isNearStart = first !== undefined && Math.abs(ahead(first, seqno)) <= WINDOW_SEGMENTS;
    this.#receiver = isNearStart ? new Receiver(first, this.#compressors) : undefined;
    this.#next = isNearStart ? first : seqno;
    this.#hasWholeHistory = isNearStart;
    this.#hasSaidLost = false;
    this.#newest = undefined;
    this.#unread = [];
    this.deadlineMs = Infinity;
  }

  #read(segment: OverheardSegment): void {
    if (!this.#receiver) {
      if (ahead(this.#next, segment.seqno) < 0) return;
      if (!segment.starts) {
        this.#next = segment.seqno;
        if (!this.#hasSaidLost && !segment.isEcho) this.#sayLost('mid-stream');
        return;
      }
      this.#receiver = new Receiver(segment.seqno, this.#compressors);
    }
    const receiver = this.#receiver;
    const wasKnown = receiver.window.isDuplicate(segment.seqno);
    receiver.window.add(segment);
    if (!wasKnown && receiver.window.isDuplicate(segment.seqno)) this.#unread.push(segment);
    const isSound = this.#takeMessages(receiver);
    this.#next = receiver.window.next;
    this.#unread = this.#unread.filter(({ seqno }) => ahead(this.#next, seqno) >= 0);
    if (!isSound) this.#skip(this.#hasWholeHistory ? 'malformed' : 'mid-stream');
  }

  #takeMessages(receiver: Receiver): boolean {
    try {
      for (let parcel = receiver.takeParcel(); parcel; parcel = receiver.takeParcel()) {
        for (const payload of parcel) {
          const last = receiver.lastRead as OverheardSegment;
          receiver.confirm(payload);
          if (!last.isEcho) this.#reportMessage(payload, !!last.isShared);
        }
      }
      return true;
    } catch {
      return false;
    }
  }

  #reportMessage(payload: Payload, isShared: boolean): void {
    const { from, to } = this.#pair();
    const whom = isShared ? `${to.name} and others` : to.name;
    const { data, envelope } = fromPayload(payload) ?? {};
    if (data === undefined) {
      reportUndecoded(this.#report, { from, to }, 'unknown');
      return;
    }
    const contents = contentsOf(data);
    const topic = envelope?.topic ? ` on ${preview(envelope.topic)}` : '';
    const words = envelope ? `${ROLES[envelope.role]} ${whom}${topic}:` : `sends ${whom}`;
    const finding = {
      type: 'message',
      from,
      to,
      byteCount: payload.bytes.length,
      ...(envelope && { envelope }),
      ...(isShared && { shared: true }),
    };
    this.#report({ ...finding, ...contents }, `${from.name} ${words} ${showContents(contents)}`);
  }

  /** Gives up on the next segment, and reads on from the first after it that begins a parcel. */
  #skip(why: Undecoded): void {
    this.#sayLost(why);
    this.#receiver = undefined;
    this.#hasWholeHistory = false;
    this.#next = (this.#next + 1) % SEQNO_MODULUS;
    const later = this.#unread.splice(0).sort((a, b) => ahead(b.seqno, a.seqno));
    for (const segment of later) this.#read(segment);
  }

  #sayLost(why: Undecoded): void {
    this.#hasSaidLost = true;
    reportUndecoded(this.#report, this.#pair(), why);
  }
}
