/** On the standard link, time for our second hello to be answered. */
const SHORTEST_JOIN_MS = 500;
/** Silence may be an empty room, but also a slow link, or a server that has yet to refuse us. */
const SILENT_JOIN_MS = 1200;
/** While answers are still coming in, the join waits this much longer for the next. */
const PAUSE_AFTER_ANSWER_MS = 160;
const LONGEST_JOIN_MS = 10_000;
/** The first thing that we hear shows how slow the link is. Anything later than this is just news. */
const SLOWEST_SNAPSHOT_MS = 6000;

/** Decides when those present have had time to answer our first hello. */
export class Arrival {
  /** Until then, someone who is not listed may just be far away. */
  answersDueAtMs = Infinity;
  isComplete = false;
  #connectedAtMs = Infinity;
  #firstHelloAtMs = Infinity;
  #oneWayMs: number | undefined;
  #listedAtMs = -Infinity;

  handleConnect(nowMs: number): void {
    this.#connectedAtMs = nowMs;
    this.#firstHelloAtMs = Infinity;
    this.#update();
  }

  handleWrite(nowMs: number): void {
    this.#firstHelloAtMs = Math.min(this.#firstHelloAtMs, nowMs);
    this.#update();
  }

  handleVariable(nowMs: number): void {
    if (this.#oneWayMs !== undefined) return;
    const delayMs = nowMs - this.#connectedAtMs;
    this.#oneWayMs = delayMs < SLOWEST_SNAPSHOT_MS ? delayMs : 0;
    this.#update();
  }

  handleListing(nowMs: number): void {
    this.#listedAtMs = nowMs;
  }

  completesAtMs(): number {
    if (this.isComplete) return Infinity;
    const dueAtMs = Math.max(this.answersDueAtMs, this.#listedAtMs + PAUSE_AFTER_ANSWER_MS);
    return Math.min(dueAtMs, this.#connectedAtMs + LONGEST_JOIN_MS);
  }

  #update(): void {
    const waitMs =
      this.#oneWayMs === undefined ? SILENT_JOIN_MS : Math.max(SHORTEST_JOIN_MS, 3 * this.#oneWayMs);
    this.answersDueAtMs = this.#firstHelloAtMs + waitMs;
  }
}
