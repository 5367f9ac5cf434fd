import type { Clock } from '../runtimes/runtime.ts';

/** One timer for something with a deadline that keeps changing. Waking too early does no harm. */
export class Alarm {
  atMs = Infinity;
  readonly #clock: Clock;
  readonly #ring: (lateMs: number) => void;
  /** Stays put once it has passed, so that bringing the alarm forward cannot hide a freeze. */
  #dueAtMs = Infinity;
  #cancel = (): void => {};

  constructor(clock: Clock, ring: (lateMs: number) => void) {
    this.#clock = clock;
    this.#ring = ring;
  }

  /** Brings it forward, but never back. */
  setBy(atMs: number, leastDelayMs = 0): void {
    if (atMs >= this.atMs) return;
    this.#cancel();
    this.atMs = atMs;
    const nowMs = this.#clock.now();
    const delayMs = Math.max(leastDelayMs, atMs - nowMs);
    if (this.#dueAtMs > nowMs) this.#dueAtMs = nowMs + delayMs;
    this.#cancel = this.#clock.after(delayMs, () => {
      const lateMs = this.#clock.now() - this.#dueAtMs;
      this.atMs = Infinity;
      this.#dueAtMs = Infinity;
      this.#ring(lateMs);
    });
  }

  /** For good. */
  stop(): void {
    this.#cancel();
    this.atMs = -Infinity;
  }
}
