import { type Change, type LocalStore, storedBytes, type Variables } from './store.ts';

/** A room that will be forgotten for good waits as long as it does on TurboWarp's server. */
const KEEP_MS = 60 * 60 * 1000;
/** `maxStoredBytes` counts only characters, so what holds them needs a bound of its own. */
const MAX_OVERHEAD_BYTES = 256 * 1024 * 1024;
const ROOM_OVERHEAD_BYTES = 400;
const VARIABLE_OVERHEAD_BYTES = 100;

function overheadBytes(variables: Variables): number {
  return ROOM_OVERHEAD_BYTES + variables.size * VARIABLE_OVERHEAD_BYTES;
}

function roomBytes(roomId: string, variables: Variables): number {
  let bytes = 0;
  for (const [name, value] of variables) bytes += storedBytes(roomId, name, value);
  return bytes;
}

/** Keeps the variables of empty rooms for an hour, so that those rooms need not count against `maxRooms`. */
export class MemoryStore implements LocalStore {
  readonly isShared = false;
  usedBytes = 0;
  /** Longest empty first. A loaded room holds its own variables, and is not here. */
  #rooms = new Map<string, { variables: Variables; emptySinceMs: number }>();
  #overheadBytes = 0;
  #maxOverheadBytes: number;

  constructor(maxOverheadBytes = MAX_OVERHEAD_BYTES) {
    this.#maxOverheadBytes = maxOverheadBytes;
  }

  load(roomId: string): Variables {
    const variables = this.read(roomId);
    if (this.#rooms.delete(roomId)) this.#overheadBytes -= overheadBytes(variables);
    return variables;
  }

  write(_roomId: string, _change: Change, growth: number): void {
    this.usedBytes += growth;
  }

  release(roomId: string, variables: Variables, emptySinceMs: number): void {
    if (variables.size === 0) return;
    this.#rooms.set(roomId, { variables, emptySinceMs });
    this.#overheadBytes += overheadBytes(variables);
  }

  expire(nowMs: number): void {
    for (const [roomId, { emptySinceMs }] of this.#rooms) {
      if (nowMs - emptySinceMs < KEEP_MS && this.#overheadBytes <= this.#maxOverheadBytes) break;
      this.clear(roomId);
    }
  }

  roomIds(): string[][] {
    return [[...this.#rooms.keys()]];
  }

  read(roomId: string): Variables {
    return this.#rooms.get(roomId)?.variables ?? new Map();
  }

  clear(roomId: string): void {
    this.usedBytes -= roomBytes(roomId, this.load(roomId));
  }
}
