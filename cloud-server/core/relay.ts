import { DeadlineQueue } from './deadline-queue.ts';
import type { Link } from './link.ts';
import type { Settings } from './profiles.ts';
import type { Room, Update } from './room.ts';

function newestOfEach(updates: Update[]): Update[] {
  return [...new Map(updates.map((update) => [update.name, update])).values()];
}

/** Decides when a room's writes leave, and who gets which. */
export class Relay {
  #waiting = new DeadlineQueue<Room>();
  #settings: Settings;
  #link: Link;

  constructor(settings: Settings, link: Link) {
    this.#settings = settings;
    this.#link = link;
  }

  add(room: Room, update: Update, nowMs: number): void {
    const { batching, batchMs } = this.#settings;
    if (batching === 'newest') {
      if (room.batch.push(update) === 1) this.#waiting.add((Math.floor(nowMs / batchMs) + 1) * batchMs, room);
      return;
    }
    const updates = [update];
    for (const reader of room.connections) {
      if (reader.id !== update.writerId) this.#link.sendUpdates(reader, updates, nowMs);
    }
  }

  nextDueMs(): number {
    return this.#waiting.nextDueMs();
  }

  flushDue(nowMs: number): void {
    for (let room = this.#waiting.takeDue(nowMs); room; room = this.#waiting.takeDue(nowMs))
      this.flush(room, nowMs);
  }

  flush(room: Room, nowMs: number): void {
    const { batch } = room;
    if (batch.length === 0) return;
    room.batch = [];
    for (const reader of room.connections) {
      const others = batch.filter((update) => update.writerId !== reader.id);
      this.#link.sendUpdates(reader, newestOfEach(others), nowMs);
    }
  }
}
