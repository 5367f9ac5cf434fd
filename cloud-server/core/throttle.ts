import { DeadlineQueue } from '../../common/deadline-queue.ts';
import type { Connection } from './connection.ts';
import type { Settings } from './profiles.ts';
import type { Update } from './room.ts';

type Write = (writer: Connection, update: Update, nowMs: number) => void;

/** Keeps each client to its rate. Past it, the newest value of each variable waits for the client's next turn. */
export class Throttle {
  #held = new Map<Connection, Map<string, Update>>();
  #turns = new DeadlineQueue<Connection>();
  #costMs: number;
  #creditMs: number;
  #write: Write;

  constructor({ writesPerSecond, writeBurst }: Settings, write: Write) {
    this.#costMs = 1000 / writesPerSecond;
    // Half a write of slack absorbs rounding.
    this.#creditMs = ((writeBurst - 0.5) * 1000) / writesPerSecond;
    this.#write = write;
  }

  /** Says whether a write may pass at once, and if so counts it. */
  admits(writer: Connection, nowMs: number): boolean {
    if (this.#costMs === 0) return true;
    if (writer.paidUntilMs - nowMs > this.#creditMs || this.#held.has(writer)) return false;
    writer.paidUntilMs = Math.max(writer.paidUntilMs, nowMs) + this.#costMs;
    return true;
  }

  /** Says whether the update will wait. One that makes a variable does not, so the room's size bounds what is held. */
  hold(writer: Connection, update: Update): boolean {
    let held = this.#held.get(writer);
    if (!held?.delete(update.name) && !writer.room?.variables.has(update.name)) return false;
    if (!held) {
      held = new Map();
      this.#held.set(writer, held);
      this.#turns.add(writer.paidUntilMs - this.#creditMs, writer);
    }
    held.set(update.name, update);
    return true;
  }

  nextDueMs(): number {
    return this.#turns.nextDueMs();
  }

  releaseDue(nowMs: number): void {
    for (let due = this.#turns.takeDue(nowMs); due; due = this.#turns.takeDue(nowMs))
      this.release(due, nowMs);
  }

  /** All go together and in the order of writing, so that readers never see a flag before the data that it announces. */
  release(writer: Connection, nowMs: number): void {
    const held = this.#held.get(writer);
    if (!held) return;
    this.discard(writer);
    writer.paidUntilMs += held.size * this.#costMs;
    for (const update of held.values()) this.#write(writer, update, nowMs);
  }

  discard(writer: Connection): void {
    this.#held.delete(writer);
  }
}
