import { DeadlineQueue } from '../common/deadline-queue.ts';
import type { Clock } from '../peer/index.ts';
import { checkTimer } from './checks.ts';

/** Simulated time: callbacks that run in order of time, and then of scheduling. */
export class Timeline implements Clock {
  nowMs = 0;
  readonly #timers = new DeadlineQueue<{ callback: (() => void) | undefined }>();

  readonly now = (): number => this.nowMs;

  readonly after = (delayMs: number, callback: () => void): (() => void) => {
    checkTimer(delayMs, callback);
    return this.at(this.nowMs + delayMs, callback);
  };

  /** Returns a function that cancels the call. */
  at(atMs: number, callback: () => void): () => void {
    const timer: { callback: (() => void) | undefined } = { callback };
    this.#timers.add(Math.max(atMs, this.nowMs), timer);
    return () => {
      timer.callback = undefined;
    };
  }

  /** Runs the next callback that is due by `untilMs`. If there is none, moves to that time and returns false. */
  step(untilMs: number): boolean {
    for (let dueMs = this.#timers.nextDueMs(); dueMs <= untilMs; dueMs = this.#timers.nextDueMs()) {
      const callback = this.#timers.takeDue(dueMs)?.callback;
      if (!callback) continue;
      this.nowMs = dueMs;
      callback();
      return true;
    }
    this.nowMs = untilMs;
    return false;
  }
}
