const RECENT_MS = 1000;
const MAX_COUNTED_WRITERS = 256;

/** When too many peers write to the same variables, all slow down alike, so that their writes still get seen. */
export class Crowd {
  /** The mean pause between this peer's writes. */
  intervalMs: number;
  nextWriteAtMs = -Infinity;
  readonly #shortestIntervalMs: number;
  readonly #comfortableCount: number;
  readonly #random: () => number;
  readonly #heardAtMsByWriter = new Map<number, number>();

  constructor(shortestIntervalMs: number, comfortableCount: number, random: () => number) {
    this.intervalMs = shortestIntervalMs;
    this.#shortestIntervalMs = shortestIntervalMs;
    this.#comfortableCount = comfortableCount;
    this.#random = random;
  }

  handleFrame(writer: number, nowMs: number): void {
    const heard = this.#heardAtMsByWriter;
    if (heard.size < MAX_COUNTED_WRITERS || heard.has(writer)) heard.set(writer, nowMs);
  }

  handleWrite(nowMs: number): void {
    const heard = this.#heardAtMsByWriter;
    for (const [writer, heardAtMs] of heard) {
      if (nowMs - heardAtMs > Math.max(RECENT_MS, 2 * this.intervalMs)) heard.delete(writer);
    }
    const crowding = (heard.size + 1) / this.#comfortableCount;
    this.intervalMs = this.#shortestIntervalMs * Math.max(1, crowding);
    // At random, or one peer's write would always come just before another's, and always be hidden by it.
    this.nextWriteAtMs = crowding > 1 ? nowMs + this.intervalMs * (0.5 + this.#random()) : nowMs;
  }
}
