import { DeadlineQueue } from '../../common/deadline-queue.ts';
import type { Connection } from './connection.ts';
import type { Line, Link } from './link.ts';
import type { Settings } from './profiles.ts';
import type { Audience, Room, Update } from './room.ts';
import { setLine } from './wire.ts';

/** Sends each reader, as one frame, the updates that others wrote: a shell's faster way to do so. */
export type Broadcast = (readers: readonly Connection[], updates: readonly Update[]) => void;

/** Smaller audiences spread a crowd's frames over time, but each encodes the batch for itself. */
const AUDIENCE_SIZE = 64;
const TURNS_PER_BATCH = 4;
const MAX_BATCH_BYTES = 32 * 1024;
/** Below this, sending each update by itself takes a few percent of a core, so nothing is made to wait. */
const BUSY_DELIVERIES_PER_SECOND = 4000;
const LOAD_WINDOW_MS = 250;
const BUSY_DELIVERIES = (BUSY_DELIVERIES_PER_SECOND * LOAD_WINDOW_MS) / 1000;

function newestOfEach(lines: Line[]): Line[] {
  return [...new Map(lines.map((line) => [line.update.name, line])).values()];
}

/** Decides when a room's writes leave, and who gets which. */
export class Relay {
  #waiting = new DeadlineQueue<Audience>();
  #settings: Settings;
  #link: Link;
  #broadcast: Broadcast | undefined;
  #roomsPhased = 0;
  #load = { windowEndMs: -Infinity, deliveries: 0, busyUntilMs: -Infinity };

  constructor(settings: Settings, link: Link, broadcast?: Broadcast) {
    this.#settings = settings;
    this.#link = link;
    this.#broadcast = settings.batching === 'newest' ? undefined : broadcast;
  }

  addReader(room: Room, reader: Connection, nowMs: number): void {
    let audience = room.audiences.find(({ readers }) => readers.length < AUDIENCE_SIZE);
    if (!audience) {
      audience = { readers: [], batch: [], batchBytes: 0, phaseMs: this.#nextPhaseMs(room) };
      room.audiences.push(audience);
    }
    // The newcomer's snapshot holds what the batch does, and it must not get that twice.
    this.#flush(audience, nowMs);
    audience.readers = [...audience.readers, reader];
  }

  removeReader(room: Room, reader: Connection): void {
    for (const audience of room.audiences)
      audience.readers = audience.readers.filter((other) => other !== reader);
  }

  add(room: Room, update: Update, nowMs: number): void {
    const { batching, batchMs } = this.#settings;
    const waits = batching === 'newest' || (batching === 'adaptive' && this.#isWorthBatching(room, nowMs));
    for (const audience of room.audiences) {
      if (!waits && audience.batch.length === 0) {
        this.#send(audience.readers, [update], nowMs);
        continue;
      }
      if (audience.batch.push(update) === 1) {
        const ticks = Math.floor((nowMs - audience.phaseMs) / batchMs) + 1;
        this.#waiting.add(audience.phaseMs + ticks * batchMs, audience);
      }
      audience.batchBytes += update.name.length + `${update.value}`.length;
      if (batching === 'adaptive' && audience.batchBytes > MAX_BATCH_BYTES) this.#flush(audience, nowMs);
    }
  }

  nextDueMs(): number {
    return this.#waiting.nextDueMs();
  }

  flushDue(nowMs: number): void {
    for (let due = this.#waiting.takeDue(nowMs); due; due = this.#waiting.takeDue(nowMs))
      this.#flush(due, nowMs);
  }

  /** Spreads batches over time, between rooms and within one, so that none queues behind the others. */
  #nextPhaseMs(room: Room): number {
    const { batching, batchMs } = this.#settings;
    if (batching !== 'adaptive') return 0;
    const previous = room.audiences.at(-1);
    return (
      (previous ? previous.phaseMs + batchMs / 2 : (this.#roomsPhased++ * batchMs) / TURNS_PER_BATCH) %
      batchMs
    );
  }

  /** Waiting saves sends only if the server is busy, and this room's next write is likely to come in time. */
  #isWorthBatching(room: Room, nowMs: number): boolean {
    const readerCount = room.connections.size - 1;
    if (readerCount < 2) return false;
    const load = this.#load;
    if (nowMs >= load.windowEndMs) {
      load.windowEndMs = nowMs + LOAD_WINDOW_MS;
      load.deliveries = 0;
    }
    load.deliveries += readerCount;
    if (load.deliveries > BUSY_DELIVERIES) load.busyUntilMs = load.windowEndMs + LOAD_WINDOW_MS;
    const quietMs = nowMs - room.lastWriteMs;
    room.lastWriteMs = nowMs;
    return nowMs < load.busyUntilMs && quietMs < 2 * this.#settings.batchMs;
  }

  #flush(audience: Audience, nowMs: number): void {
    const { batch } = audience;
    if (batch.length === 0) return;
    audience.batch = [];
    audience.batchBytes = 0;
    this.#send(audience.readers, batch, nowMs);
  }

  #send(readers: readonly Connection[], updates: readonly Update[], nowMs: number): void {
    if (this.#broadcast && this.#link.isTransparent()) {
      this.#broadcast(readers, updates);
      return;
    }
    const lines = updates.map((update) => ({ update, text: setLine(update.name, update.value) }));
    for (const reader of readers) {
      const others = lines.filter(
        ({ update }) => update.writerId !== reader.id && (reader.client.hears?.(update.writerId) ?? true),
      );
      this.#link.sendLines(
        reader,
        this.#settings.batching === 'newest' ? newestOfEach(others) : others,
        nowMs,
      );
    }
  }
}
