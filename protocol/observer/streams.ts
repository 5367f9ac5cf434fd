import { LruMap } from '../../common/lru-map.ts';
import { firstSeqno } from '../channel/window.ts';
import type { OverheardRoom } from './room.ts';
import { type OverheardSegment, OverheardStream } from './stream.ts';

/** Both ways between all in a full room of 128. */
const MAX_STREAMS = 128 * 128;
/** Six messages of the largest size. */
export const MAX_BUFFERED_DIGITS = 16_000_000;

const keyOf = (from: number, to: number): string => `${from}${to}`;

/** Every stream in a room, by the aliases at its two ends, within one bound on memory. */
export class OverheardStreams {
  deadlineMs = Infinity;
  readonly #room: OverheardRoom;
  readonly #streams = new LruMap<string, OverheardStream>(MAX_STREAMS);
  /** The keys of those that have a deadline, which are few of a crowd's. */
  readonly #waiting = new Set<string>();
  /** Never less than the true sum, which is worked out only when this passes the bound. */
  #bufferedDigitsAtMost = 0;

  constructor(room: OverheardRoom) {
    this.#room = room;
  }

  handlePairing(one: number, other: number, oneEpoch: number, otherEpoch: number): void {
    this.#stream(one, other).handlePairing(firstSeqno(oneEpoch, otherEpoch));
    this.#stream(other, one).handlePairing(firstSeqno(oneEpoch, otherEpoch));
  }

  handleData(from: number, to: number, segment: OverheardSegment): void {
    this.#stream(from, to).handleData(segment);
    this.#bufferedDigitsAtMost += segment.digits.length;
    if (this.#bufferedDigitsAtMost > MAX_BUFFERED_DIGITS) this.#shed();
  }

  handleAck(from: number, to: number, next: number): void {
    const stream = this.#stream(from, to);
    stream.handleAck(next, this.#room.nowMs);
    if (stream.deadlineMs < Infinity) this.#waiting.add(keyOf(from, to));
    this.deadlineMs = Math.min(this.deadlineMs, stream.deadlineMs);
  }

  /** For a stream that will not be shown all of its segments, and so would only complain of them. */
  forget(from: number, to: number): void {
    this.#streams.delete(keyOf(from, to));
  }

  handleTime(nowMs: number): void {
    if (nowMs < this.deadlineMs) return;
    this.deadlineMs = Infinity;
    for (const key of this.#waiting) {
      const stream = this.#streams.get(key);
      stream?.handleTime(nowMs);
      const deadlineMs = stream?.deadlineMs ?? Infinity;
      if (deadlineMs === Infinity) this.#waiting.delete(key);
      this.deadlineMs = Math.min(this.deadlineMs, deadlineMs);
    }
  }

  #stream(from: number, to: number): OverheardStream {
    const room = this.#room;
    const key = keyOf(from, to);
    const pair = () => ({ from: room.partyAt(from), to: room.partyAt(to) });
    const stream = this.#streams.get(key) ?? new OverheardStream(pair, room.compressors, room.report);
    this.#streams.set(key, stream);
    return stream;
  }

  #shed(): void {
    let digits = 0;
    for (const stream of this.#streams.values()) digits += stream.bufferedDigits;
    // Echoes go first, since another stream tells of their message.
    const streams = [...this.#streams].sort(([, a], [, b]) => Number(b.isEchoing) - Number(a.isEchoing));
    for (const [key, stream] of streams) {
      if (digits <= 0.75 * MAX_BUFFERED_DIGITS) break;
      digits -= stream.bufferedDigits;
      if (stream.bufferedDigits > 0) this.#streams.delete(key);
    }
    this.#bufferedDigitsAtMost = digits;
  }
}
