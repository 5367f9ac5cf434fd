import type { Timeline } from './timeline.ts';

interface Packet {
  socket: object;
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

  carry(socket: object, text: string, arrive: () => void): void {
    if (this.bitsPerSecond === Infinity && this.#queue.length === 0) {
      this.#travel(arrive);
      return;
    }
    const bytes = Buffer.byteLength(text);
    this.#queuedBytes += bytes;
    if (this.#queue.push({ socket, bytes, arrive }) === 1) this.#sendHead();
  }

  /** Drops each of a socket's packets that does not lie wholly within the next so many bytes. */
  drop(socket: object, keptBytes: number): void {
    const [head] = this.#queue;
    let aheadBytes = this.waitingBytes - this.#queuedBytes;
    this.#queue = this.#queue.filter((packet) => {
      const isKept = packet.socket !== socket || aheadBytes + packet.bytes <= keptBytes;
      if (isKept) aheadBytes += packet.bytes;
      else this.#queuedBytes -= packet.bytes;
      return isKept;
    });
    if (this.#queue[0] === head) return;
    this.#head.cancel();
    this.#sendHead();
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
