import type { Value } from './wire.ts';

export type Variables = Map<string, Value>;

/** One accepted write. A change with no value deletes its variable. */
export interface Change {
  name: string;
  value: Value | undefined;
  /** The connection that must not hear it back, or 0 if it was made elsewhere. */
  writerId: number;
}

/**
 * Where rooms live when they are not in memory. A store that one server owns answers at once. A shared
 * store answers 'later', through the cloud's `rooms`, because it alone can put everyone's writes in order.
 */
export interface Store {
  /** The sum of `storedBytes` over every variable. */
  readonly usedBytes: number;
  /** Throws if the room cannot be read. */
  load(roomId: string): Variables | 'later';
  write(roomId: string, change: Change, growthBytes: number): 'done' | 'later' | 'unavailable';
  /** The room is leaving memory. */
  release(roomId: string, variables: Variables, emptySinceMs: number): void;
  /** Forgets rooms that have been empty for too long, if this store ever does. */
  expire?(nowMs: number): void;
  /** The ids of the stored rooms, in any order, in batches small enough not to hold up play. */
  roomIds(): AsyncIterable<string[]> | Iterable<string[]>;
  /** Reads a room that is not loaded, and leaves it so. */
  read(roomId: string): Variables | Promise<Variables>;
  /** Deletes the variables of a room that is not loaded. */
  clear(roomId: string): void | Promise<void>;
}

/** What a variable counts for against `maxStoredBytes`. */
export function storedBytes(roomId: string, name: string, value: Value | undefined): number {
  return value === undefined ? 0 : roomId.length + name.length + `${value}`.length;
}

export function growthBytes(roomId: string, variables: Variables, { name, value }: Change): number {
  return storedBytes(roomId, name, value) - storedBytes(roomId, name, variables.get(name));
}

/** The changes that turn one set of variables into another, deletions first to make space. */
export function changesBetween(old: Variables, wanted: Variables): Change[] {
  const gone = [...old.keys()].filter((name) => !wanted.has(name));
  return [...gone, ...wanted.keys()].map((name) => ({ name, value: wanted.get(name), writerId: 0 }));
}
