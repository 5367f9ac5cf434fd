import { MessageChannel } from 'node:worker_threads';
import type { Timeline } from './timeline.ts';

interface Wait {
  untilMs: number;
  isDone(): unknown;
  resolve(wasDone: boolean): void;
  reject(error: unknown): void;
}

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
      if (!this.#isRunning) this.#run();
    });
  }

  /**
   * A message arrives only once every promise has had its turn, so all async code catches up between steps.
   * A tick or an immediate would do as much, but fake timers can hold those back.
   */
  #run(): void {
    this.#isRunning = true;
    const { port1, port2 } = new MessageChannel();
    port1.on('message', () => {
      try {
        this.#step();
      } catch (error) {
        for (const wait of this.#waits) wait.reject(error);
        this.#waits.clear();
      }
      this.#isRunning = this.#waits.size > 0;
      if (this.#isRunning) port2.postMessage(null);
      else port1.close();
    });
    port2.postMessage(null);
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
