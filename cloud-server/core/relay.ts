import { DeadlineQueue } from '../../common/deadline-queue.ts';
import type { Connection } from './connection.ts';
import type { Line, Link } from './link.ts';
import type { Settings } from './profiles.ts';
import type { ReaderGroup, Room, Update } from './room.ts';
import { setLine } from './wire.ts';

/** Sends each reader, as one frame, the updates that others wrote: a shell's faster way to do so. */
export type Broadcast = (readers: readonly Connection[], updates: readonly Update[]) => void;

/** Smaller groups spread a crowd's frames over time, but each encodes the batch for itself. */
const GROUP_SIZE = 64;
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
  #waiting = new DeadlineQueue<ReaderGroup>();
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
    let group = room.groups.find(({ readers }) => readers.length < GROUP_SIZE);
    if (!group) {
      group = { readers: [], batch: [], batchBytes: 0, phaseMs: this.#nextPhaseMs(room) };
      room.groups.push(group);
    }
    // The newcomer's snapshot holds what the batch does, and it must not get that twice.
    this.#flush(group, nowMs);
    group.readers = [...group.readers, reader];
  }

  removeReader(room: Room, reader: Connection): void {
    for (const group of room.groups) group.readers = group.readers.filter((other) => other !== reader);
  }

  add(room: Room, update: Update, nowMs: number): void {
    const { batching, batchMs } = this.#settings;
    const waits = batching === 'newest' || (batching === 'adaptive' && this.#isWorthBatching(room, nowMs));
    for (const group of room.groups) {
      if (!waits && group.batch.length === 0) {
        this.#send(group.readers, [update], nowMs);
        continue;
      }
      if (group.batch.push(update) === 1) {
        const ticks = Math.floor((nowMs - group.phaseMs) / batchMs) + 1;
        this.#waiting.add(group.phaseMs + ticks * batchMs, group);
      }
      group.batchBytes += update.name.length + `${update.value}`.length;
      if (batching === 'adaptive' && group.batchBytes > MAX_BATCH_BYTES) this.#flush(group, nowMs);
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
    const previous = room.groups.at(-1);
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

  #flush(group: ReaderGroup, nowMs: number): void {
    const { batch } = group;
    if (batch.length === 0) return;
    group.batch = [];
    group.batchBytes = 0;
    this.#send(group.readers, batch, nowMs);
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
