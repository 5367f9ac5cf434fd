import type { Clock } from '../../index.ts';

/** The longest wait that `setTimeout` takes is 24 days. */
const MAX_WAIT_MS = 3_600_000;

/** A time that follows a peer's own clock at an offset, and is corrected without ever running backwards. */
export class SteeredTime {
  readonly #clock: Clock;
  /** Each alarm's function to set its timer again, and the one to stop that timer. */
  readonly #alarms = new Map<() => void, () => void>();
  #course: { sinceMs: number; offsetMs: number; drift: number; errorMs: number; slew: number } | undefined;
  #latestMs = 0;
  #stopped = false;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get isSet(): boolean {
    return this.#course !== undefined;
  }

  /** The shared time less our own clock, at a time on that clock. */
  offsetAt(localMs: number): number {
    if (!this.#course) return -localMs;
    const { sinceMs, offsetMs, drift, errorMs, slew } = this.#course;
    const elapsedMs = localMs - sinceMs;
    return offsetMs + drift * elapsedMs + Math.sign(errorMs) * Math.min(Math.abs(errorMs), slew * elapsedMs);
  }

  now(): number {
    const localMs = this.#clock.now();
    this.#latestMs = Math.max(this.#latestMs, localMs + this.offsetAt(localMs));
    return this.#latestMs;
  }

  /** Takes an offset at once. */
  set(offsetMs: number, drift = 0): void {
    this.#course = { sinceMs: this.#clock.now(), offsetMs, drift, errorMs: 0, slew: 0 };
    for (const arm of [...this.#alarms.keys()]) arm();
  }

  /** Closes in on an offset by running fast or slow, by the fraction `slew`, which is at most 0.1. */
  steer(targetMs: number, drift: number, slew: number): void {
    const sinceMs = this.#clock.now();
    const offsetMs = this.offsetAt(sinceMs);
    this.#course = { sinceMs, offsetMs, drift, errorMs: targetMs - offsetMs, slew };
  }

  at(sharedMs: number, callback: () => void): () => void {
    const cancel = () => {
      this.#alarms.get(arm)?.();
      this.#alarms.delete(arm);
    };
    const ring = () => {
      if (this.now() < sharedMs) return arm();
      cancel();
      callback();
    };
    const arm = () => {
      this.#alarms.get(arm)?.();
      if (!this.isSet) return void this.#alarms.set(arm, () => {});
      const leftMs = Math.min(sharedMs - this.now(), MAX_WAIT_MS);
      // Wake early and look again, since the time may be steered meanwhile.
      const waitMs = leftMs <= 0 ? 0 : leftMs > 10 ? leftMs * 0.9 : Math.ceil(leftMs);
      this.#alarms.set(arm, this.#clock.after(waitMs, ring));
    };
    if (!this.#stopped) arm();
    return cancel;
  }

  /** Drops every alarm, so that none keeps the process alive. The time itself runs on. */
  stop(): void {
    this.#stopped = true;
    for (const stopTimer of this.#alarms.values()) stopTimer();
    this.#alarms.clear();
  }
}
