import { MAX_HELD_MESSAGES } from '../../../protocol/limits.ts';
import type { Runtime, Thread } from './turbowarp.ts';

/** Only a hat with no script, or a stuck one, gets this far behind. Messages are held back long before. */
const MAX_WAITING_EVENTS = 2 * MAX_HELD_MESSAGES;

/** One kind of hat block, and the events that wait for it. */
export class Hat<Event> {
  /** What the reporters tell of: it changes only when the next event is taken. */
  current: Event | undefined;
  readonly opcode: string;
  readonly #nextTicket: () => number;
  #waiting: { ticket: number; event: Event }[] = [];

  constructor(opcode: string, nextTicket: () => number) {
    this.opcode = opcode;
    this.#nextTicket = nextTicket;
  }

  get waitingCount(): number {
    return this.#waiting.length;
  }

  get oldestTicket(): number {
    return this.#waiting[0]?.ticket ?? Infinity;
  }

  add(event: Event): void {
    if (this.#waiting.length === MAX_WAITING_EVENTS) this.#waiting.shift();
    this.#waiting.push({ ticket: this.#nextTicket(), event });
  }

  take(): void {
    this.current = this.#waiting.shift()?.event;
  }

  clear(): void {
    this.#waiting = [];
    this.current = undefined;
  }
}

/**
 * Starts hats for events in the order that they happened. A hat gets one event a frame, and only once all
 * of its scripts have ended: starting a running script would either restart it or be ignored.
 */
export class Hats {
  readonly #runtime: Runtime;
  readonly #threadsByHat = new Map<Hat<unknown>, Thread[]>();
  #tickets = 0;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  create<Event>(opcode: string): Hat<Event> {
    const hat = new Hat<Event>(opcode, () => this.#tickets++);
    this.#threadsByHat.set(hat, []);
    return hat;
  }

  clear(): void {
    for (const hat of this.#threadsByHat.keys()) hat.clear();
  }

  handleFrame(): void {
    const runtime = this.#runtime;
    const ready = [...this.#threadsByHat]
      .filter(([hat, threads]) => hat.waitingCount > 0 && !threads.some((t) => runtime.isActiveThread(t)))
      .map(([hat]) => hat)
      .sort((a, b) => a.oldestTicket - b.oldestTicket);
    let nextFrameTicket = Infinity;
    for (const hat of ready) {
      if (hat.oldestTicket > nextFrameTicket) return;
      const threads = runtime.startHats(hat.opcode) ?? [];
      this.#threadsByHat.set(hat, threads);
      // With no script to take it, the event waits.
      if (threads.length === 0) continue;
      hat.take();
      nextFrameTicket = Math.min(nextFrameTicket, hat.oldestTicket);
    }
  }
}
