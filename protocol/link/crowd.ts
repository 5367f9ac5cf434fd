const RECENT_MS = 1000;
const MAX_COUNTED_WRITERS = 256;

/** When too many peers write to the same variables, all slow down alike, so that their writes still get seen. */
export class Crowd {
  /** The mean pause between this peer's writes. */
  intervalMs: number;
  /** Ourselves included, as of the last turn. */
  writerCount = 1;
  readonly #shortestIntervalMs: number;
  readonly #comfortableCount: () => number;
  readonly #random: () => number;
  readonly #spread: number;
  readonly #heardAtMsByWriter = new Map<number, number>();
  #wroteAtMs = -Infinity;
  #turnAtMs: number | undefined;

  /** `spread` is the share of the interval by which a pause may be longer or shorter. */
  constructor(
    shortestIntervalMs: number,
    comfortableCount: () => number,
    random: () => number,
    spread = 0.5,
  ) {
    this.#spread = spread;
    this.intervalMs = shortestIntervalMs;
    this.#shortestIntervalMs = shortestIntervalMs;
    this.#comfortableCount = comfortableCount;
    this.#random = random;
  }

  /** The turn that has been drawn, if one has. */
  get drawnTurnAtMs(): number {
    return this.#turnAtMs ?? -Infinity;
  }

  handleFrame(writer: number, nowMs: number): void {
    const heard = this.#heardAtMsByWriter;
    if (heard.size < MAX_COUNTED_WRITERS || heard.has(writer)) heard.set(writer, nowMs);
  }

  handleWrite(nowMs: number): void {
    this.#wroteAtMs = nowMs;
    this.#turnAtMs = undefined;
  }

  /** Call when there is something to write. The answer stands until it has been written. */
  turnAtMs(nowMs: number): number {
    this.#turnAtMs ??= this.#drawTurn(nowMs);
    return this.#turnAtMs;
  }

  #drawTurn(nowMs: number): number {
    const heard = this.#heardAtMsByWriter;
    for (const [writer, heardAtMs] of heard) {
      if (nowMs - heardAtMs > Math.max(RECENT_MS, 2 * this.intervalMs)) heard.delete(writer);
    }
    this.writerCount = heard.size + 1;
    const crowding = this.writerCount / this.#comfortableCount();
    this.intervalMs = this.#shortestIntervalMs * Math.max(1, crowding);
    if (crowding <= 1) return nowMs;
    // At random, even for a reply: or the same peer would always write just before another, and be hidden by it.
    return Math.max(
      this.#wroteAtMs + this.intervalMs * (1 + this.#spread * (2 * this.#random() - 1)),
      nowMs + this.#shortestIntervalMs * this.#random(),
    );
  }
}
