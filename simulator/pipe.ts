import type { Timeline } from './timeline.ts';

interface Packet {
  bytes: number;
  arrive(): void;
}

/** One direction of a network: a first-in, first-out queue that drains at some rate, and then a delay. */
export class Pipe {
  delayMs = 0;
  bitsPerSecond = Infinity;
  readonly #timeline: Timeline;
  #queue: Packet[] = [];
  #queuedBytes = 0;
  /** When the packet at the head of the queue began to leave, and when it will have left. */
  #head = { startMs: 0, endMs: 0, cancel: (): void => {} };
  #travelling = 0;
  #lastArrivalMs = 0;

  constructor(timeline: Timeline) {
    this.#timeline = timeline;
  }

  /** What has yet to leave. */
  get waitingBytes(): number {
    const { startMs, endMs } = this.#head;
    const leftBytes = ((this.#queue[0]?.bytes ?? 0) * (this.#timeline.nowMs - startMs)) / (endMs - startMs);
    return this.#queuedBytes - (leftBytes || 0);
  }

  carry(text: string, arrive: () => void): void {
    if (this.bitsPerSecond === Infinity && this.#queue.length === 0) {
      this.#travel(arrive);
      return;
    }
    const bytes = Buffer.byteLength(text);
    this.#queuedBytes += bytes;
    if (this.#queue.push({ bytes, arrive }) === 1) this.#sendHead();
  }

  /** Drops every packet that does not lie wholly within the next so many bytes. */
  truncate(keptBytes: number): void {
    while (this.#queue.length > 0 && this.waitingBytes > keptBytes)
      this.#queuedBytes -= this.#queue.pop()?.bytes ?? 0;
    if (this.#queue.length === 0) this.#head.cancel();
  }

  #sendHead(): void {
    const [packet] = this.#queue;
    if (!packet) return;
    const startMs = this.#timeline.nowMs;
    const endMs = startMs + (8000 * packet.bytes) / this.bitsPerSecond;
    const cancel = this.#timeline.at(endMs, () => {
      this.#queue.shift();
      this.#queuedBytes -= packet.bytes;
      this.#sendHead();
      this.#travel(packet.arrive);
    });
    this.#head = { startMs, endMs, cancel };
  }

  #travel(arrive: () => void): void {
    if (this.delayMs === 0 && this.#travelling === 0) {
      arrive();
      return;
    }
    // A socket keeps its order even when the delay falls.
    this.#lastArrivalMs = Math.max(this.#lastArrivalMs, this.#timeline.nowMs + this.delayMs);
    this.#travelling++;
    this.#timeline.at(this.#lastArrivalMs, () => {
      this.#travelling--;
      arrive();
    });
  }
}
