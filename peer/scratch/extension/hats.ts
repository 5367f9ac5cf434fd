import { MAX_HELD_MESSAGES } from '../../../protocol/limits.ts';
import type { Runtime, Thread } from './turbowarp.ts';

/** Only a hat with no script, or a stuck one, gets this far behind. Messages are held back long before. */
const MAX_WAITING_EVENTS = 2 * MAX_HELD_MESSAGES;

/** One kind of hat block, and the events that wait for it. */
export class Hat<Event> {
  /** What the reporters tell of: it changes only when the next event is taken. */
  current: Event | undefined;
  /** Called in each frame in which none of its scripts is running. */
  onIdle = (): void => {};
  readonly opcode: string;
  readonly #nextSequence: () => number;
  #waiting: { sequence: number; event: Event; key: string | undefined }[] = [];
  readonly #waitingByKey = new Map<string | undefined, { event: Event }>();

  constructor(opcode: string, nextSequence: () => number) {
    this.opcode = opcode;
    this.#nextSequence = nextSequence;
  }

  get waitingCount(): number {
    return this.#waiting.length;
  }

  get oldestSequence(): number {
    return this.#waiting[0]?.sequence ?? Infinity;
  }

  /** It takes the place of any waiting event with the same key. */
  add(event: Event, key?: string): void {
    const replaced = this.#waitingByKey.get(key);
    if (replaced) {
      replaced.event = event;
      return;
    }
    if (this.#waiting.length === MAX_WAITING_EVENTS) this.#shift();
    const waiting = { sequence: this.#nextSequence(), event, key };
    this.#waiting.push(waiting);
    if (key !== undefined) this.#waitingByKey.set(key, waiting);
  }

  take(): void {
    this.current = this.#shift();
  }

  dropWaiting(): void {
    this.#waiting = [];
    this.#waitingByKey.clear();
  }

  clear(): void {
    this.dropWaiting();
    this.current = undefined;
  }

  #shift(): Event | undefined {
    const oldest = this.#waiting.shift();
    this.#waitingByKey.delete(oldest?.key);
    return oldest?.event;
  }
}

/**
 * Starts hats for events in the order that they happened. A hat gets one event a frame, and only once all
 * of its scripts have ended: starting a running script would either restart it or be ignored.
 */
export class Hats {
  readonly #runtime: Runtime;
  readonly #threadsByHat = new Map<Hat<unknown>, Thread[]>();
  #eventCount = 0;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  create<Event>(opcode: string): Hat<Event> {
    const hat = new Hat<Event>(opcode, () => this.#eventCount++);
    this.#threadsByHat.set(hat, []);
    return hat;
  }

  clear(): void {
    for (const hat of this.#threadsByHat.keys()) hat.clear();
  }

  handleFrame(): void {
    const runtime = this.#runtime;
    const idle = [...this.#threadsByHat]
      .filter(([, threads]) => !threads.some((thread) => runtime.isActiveThread(thread)))
      .map(([hat]) => hat);
    for (const hat of idle) hat.onIdle();
    const ready = idle
      .filter((hat) => hat.waitingCount > 0)
      .sort((a, b) => a.oldestSequence - b.oldestSequence);
    let nextFrameSequence = Infinity;
    for (const hat of ready) {
      if (hat.oldestSequence > nextFrameSequence) return;
      const threads = runtime.startHats(hat.opcode) ?? [];
      this.#threadsByHat.set(hat, threads);
      // With no script to take it, the event waits.
      if (threads.length === 0) continue;
      hat.take();
      nextFrameSequence = Math.min(nextFrameSequence, hat.oldestSequence);
    }
  }
}
