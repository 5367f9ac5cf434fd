import type { Connection } from './connection.ts';
import type { Settings } from './profiles.ts';
import {
  extraVariable,
  overLimit,
  type Refusal,
  roomFull,
  storageFull,
  storeUnavailable,
} from './refusals.ts';
import { Room } from './room.ts';
import { type Change, growthBytes, type Store, type Variables, type Write } from './store.ts';

export interface RoomEvents {
  /** The connection is in the room, and the room's variables are known. */
  joined(connection: Connection, room: Room, nowMs: number): void;
  changed(room: Room, change: Change, nowMs: number): void;
}

/** The rooms in memory, and their traffic with the store. */
export class Rooms {
  readonly byId = new Map<string, Room>();
  readonly store: Store;
  /** When each empty room was left, oldest first. */
  #emptySinceMs = new Map<Room, number>();
  #settings: Settings;
  #events: RoomEvents;

  constructor(settings: Settings, store: Store, events: RoomEvents) {
    this.#settings = settings;
    this.store = store;
    this.#events = events;
  }

  join(connection: Connection, roomId: string, nowMs: number): Refusal | undefined {
    const room = this.byId.get(roomId) ?? this.#open(roomId);
    if (!(room instanceof Room)) return room;
    if (room.connections.size >= this.#settings.maxClientsPerRoom) return roomFull(roomId, this.#settings);
    this.#emptySinceMs.delete(room);
    room.connections.add(connection);
    connection.room = room;
    if (room.isLoaded) this.#events.joined(connection, room, nowMs);
    return undefined;
  }

  leave(connection: Connection, room: Room, nowMs: number): void {
    room.connections.delete(connection);
    if (room.connections.size > 0) return;
    if (room.isLoaded && room.variables.size === 0) this.release(room);
    else this.#emptySinceMs.set(room, nowMs);
  }

  write(room: Room, write: Write, nowMs: number): Refusal | undefined {
    const { store } = this;
    if (store.isShared) return store.submit(room.id, write) ? undefined : storeUnavailable;
    if (write.value === undefined) return void this.#renameOrDelete(room, write, nowMs);
    const { maxVariables, maxStoredBytes } = this.#settings;
    const { variables } = room;
    if (variables.size >= maxVariables && !variables.has(write.name))
      return extraVariable(write.name, this.#settings);
    const growth = growthBytes(room.id, variables, write);
    if (growth > 0 && store.usedBytes + growth > maxStoredBytes)
      return storageFull(write.name, this.#settings);
    store.write(room.id, write, growth);
    this.#apply(room, write, nowMs);
    return undefined;
  }

  /** Makes changes that belong together, such as a rename or an import, so that no limit stops them half way. */
  rewrite(room: Room, changes: Change[], nowMs: number): void {
    const { store } = this;
    for (const change of changes) {
      if (store.isShared) store.submit(room.id, change);
      else {
        store.write(room.id, change, growthBytes(room.id, room.variables, change));
        this.#apply(room, change, nowMs);
      }
    }
  }

  /** A shared store's answer to `subscribe`. */
  handleLoaded(roomId: string, variables: Variables, nowMs: number): void {
    const room = this.byId.get(roomId);
    if (!room || room.isLoaded) return;
    room.variables = variables;
    room.isLoaded = true;
    for (const connection of room.connections) this.#events.joined(connection, room, nowMs);
  }

  /** A shared store's next change to a room, made here or on another server. */
  handleChange(roomId: string, change: Change, nowMs: number): void {
    const room = this.byId.get(roomId);
    if (room?.isLoaded) this.#apply(room, change, nowMs);
  }

  releaseIdle(nowMs: number): void {
    for (const [room, sinceMs] of this.#emptySinceMs) {
      if (nowMs - sinceMs < this.#settings.idleRoomMs) break;
      this.release(room);
    }
    this.store.expire?.(nowMs);
  }

  /** Takes an empty room out of memory. */
  release(room: Room): void {
    if (this.byId.get(room.id) !== room) return;
    this.byId.delete(room.id);
    this.store.release(room.id, room.variables, this.#emptySinceMs.get(room) ?? 0);
    this.#emptySinceMs.delete(room);
  }

  #open(roomId: string): Room | Refusal {
    const { maxRooms } = this.#settings;
    if (this.byId.size >= maxRooms) {
      const [longestEmpty] = this.#emptySinceMs.keys();
      if (!longestEmpty) return overLimit('rooms', `The server already has its ${maxRooms} rooms.`);
      this.release(longestEmpty);
    }
    const room = new Room(roomId);
    try {
      if (this.store.isShared) this.store.subscribe(roomId);
      else room.variables = this.store.load(roomId);
      room.isLoaded = !this.store.isShared;
    } catch {
      // The store reports its own trouble to the operator. An empty room in its place would be a lie.
      return storeUnavailable;
    }
    this.byId.set(roomId, room);
    return room;
  }

  #renameOrDelete(room: Room, { name, newName, writerId }: Write, nowMs: number): void {
    const value = room.variables.get(name);
    if (value === undefined) return;
    const changes: Change[] = [{ name, value: undefined, writerId }];
    if (newName !== undefined) changes.push({ name: newName, value, writerId });
    this.rewrite(room, changes, nowMs);
  }

  #apply(room: Room, change: Change, nowMs: number): void {
    if (change.value === undefined) room.variables.delete(change.name);
    else room.variables.set(change.name, change.value);
    this.#events.changed(room, change, nowMs);
  }
}
