import type { Clock } from '../runtimes/runtime.ts';

/** One timer for something with a deadline that keeps changing. Waking too early does no harm. */
export class Alarm {
  atMs = Infinity;
  readonly #clock: Clock;
  readonly #ring: () => void;
  #cancel = (): void => {};

  constructor(clock: Clock, ring: () => void) {
    this.#clock = clock;
    this.#ring = ring;
  }

  /** Brings it forward, but never back. */
  setBy(atMs: number, leastDelayMs = 0): void {
    if (atMs >= this.atMs) return;
    this.#cancel();
    this.atMs = atMs;
    this.#cancel = this.#clock.after(Math.max(leastDelayMs, atMs - this.#clock.now()), () => {
      this.atMs = Infinity;
      this.#ring();
    });
  }

  /** For good. */
  stop(): void {
    this.#cancel();
    this.atMs = -Infinity;
  }
}
