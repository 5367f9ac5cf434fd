import type { Value } from './wire.ts';

export type Variables = Map<string, Value>;

/** One accepted write. A change with no value deletes its variable. */
export interface Change {
  name: string;
  value: Value | undefined;
  /** The connection that must not hear it back, or 0 if it was made elsewhere. */
  writerId: number;
}

/** What a client asks for: a `set`, a `delete` if it has no value, or a `rename` if it has a new name too. */
export interface Write extends Change {
  newName?: string;
}

interface BaseStore {
  /** The sum of `storedBytes` over every variable. */
  readonly usedBytes: number;
  /** The room is leaving memory. */
  release(roomId: string, variables: Variables, emptySinceMs: number): void;
  /** Forgets rooms that have been empty for too long, if this store ever does. */
  expire?(nowMs: number): void;
  /** The ids of the stored rooms, in any order, in batches small enough not to hold up play. */
  roomIds(): AsyncIterable<string[]> | Iterable<string[]>;
  /** Reads a room that is not loaded, and leaves it so. */
  read(roomId: string): Variables | Promise<Variables>;
  /** Deletes a room's variables. In a local store, the room must not be loaded. */
  clear(roomId: string): void | Promise<void>;
}

/** A store that one server owns. It answers at once, and the loaded room is always up to date. */
export interface LocalStore extends BaseStore {
  readonly isShared: false;
  /** Throws if the room cannot be read. */
  load(roomId: string): Variables;
  write(roomId: string, change: Change, growthBytes: number): void;
}

/**
 * A store that puts several servers' writes in one order, and answers later through the cloud's `rooms`.
 * The loaded room lags behind it, so the store itself checks the limits and looks up what is renamed.
 */
export interface SharedStore extends BaseStore {
  readonly isShared: true;
  /** Throws if the store cannot be reached. */
  subscribe(roomId: string): void;
  /** Says whether the write is on its way. */
  submit(roomId: string, write: Write): boolean;
}

/** Where rooms live when they are not in memory. */
export type Store = LocalStore | SharedStore;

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
