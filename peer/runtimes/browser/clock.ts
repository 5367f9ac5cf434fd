import { type Clock, standardRuntime } from '../runtime.ts';

const { now, after } = standardRuntime.clock;
const timers = new Set<{ atMs: number; run(): void }>();

export const browserClock: Clock = {
  now,
  after(delayMs, callback) {
    const cancel = (): void => {
      timers.delete(timer);
      cancelTimeout();
    };
    const run = (): void => {
      cancel();
      callback();
    };
    const timer = { atMs: now() + delayMs, run };
    const cancelTimeout = after(delayMs, run);
    timers.add(timer);
    return cancel;
  },
};

/**
 * A hidden tab's timers fire once a second, or once a minute, but its sockets are not held up. Running
 * what is due whenever something arrives keeps its peer answering, so that nobody removes it.
 */
export function runDueTimers(): void {
  const nowMs = now();
  for (const timer of [...timers]) if (timer.atMs <= nowMs && timers.has(timer)) timer.run();
}
