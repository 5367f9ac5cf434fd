import type { Timeline } from './timeline.ts';

interface Wait {
  untilMs: number;
  isDone(): unknown;
  resolve(wasDone: boolean): void;
  reject(error: unknown): void;
}

/** Taken now, since fake timers may replace it later. */
const { nextTick } = process;

/** Ticks run once every promise has had its turn, so awaiting one lets all async code catch up. */
const catchUp = (): Promise<void> => new Promise((resolve) => nextTick(resolve));

/** Moves a timeline on while anyone waits for it. Any number may wait at once. */
export class Runner {
  readonly #timeline: Timeline;
  readonly #waits = new Set<Wait>();
  #isRunning = false;

  constructor(timeline: Timeline) {
    this.#timeline = timeline;
  }

  /** Resolves with true as soon as `isDone`, or with false once the limit has passed. */
  wait(isDone: () => unknown, limitMs: number): Promise<boolean> {
    return new Promise((resolve, reject) => {
      this.#waits.add({ untilMs: this.#timeline.nowMs + limitMs, isDone, resolve, reject });
      if (!this.#isRunning) void this.#run();
    });
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    // A tick that is asked for outside a promise's turn would run ahead of the promises.
    await undefined;
    while (this.#waits.size > 0) {
      await catchUp();
      try {
        this.#step();
      } catch (error) {
        for (const wait of this.#waits) wait.reject(error);
        this.#waits.clear();
      }
    }
    this.#isRunning = false;
  }

  /** Ends one wait or runs one callback, never both: whoever waited must find the time as it was. */
  #step(): void {
    let soonest: Wait | undefined;
    for (const wait of this.#waits) {
      if (wait.isDone()) {
        this.#end(wait, true);
        return;
      }
      if (!soonest || wait.untilMs < soonest.untilMs) soonest = wait;
    }
    if (soonest && !this.#timeline.step(soonest.untilMs)) this.#end(soonest, Boolean(soonest.isDone()));
  }

  #end(wait: Wait, wasDone: boolean): void {
    this.#waits.delete(wait);
    wait.resolve(wasDone);
  }
}
