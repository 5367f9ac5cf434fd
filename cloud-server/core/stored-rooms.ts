import type { Rooms } from './rooms.ts';
import { changesBetween, type Variables } from './store.ts';

export interface RoomQuery {
  /** Text that an id must contain, in either case. */
  search?: string;
  limit: number;
}

export interface RoomList {
  /** In the order of their characters. */
  ids: string[];
  /** How many rooms match, listed or not. */
  total: number;
}

/** The first rooms that are stored but not in memory. It scans every id, and holds only those that it lists. */
export async function listStoredRooms(rooms: Rooms, { search = '', limit }: RoomQuery): Promise<RoomList> {
  const wanted = search.toLowerCase();
  let ids: string[] = [];
  let total = 0;
  for await (const batch of rooms.store.roomIds()) {
    const matching = batch.filter((id) => !rooms.byId.has(id) && id.toLowerCase().includes(wanted));
    total += matching.length;
    const before = ids[limit - 1];
    const candidates = matching.filter((id) => before === undefined || id < before);
    ids = [...new Set([...ids, ...candidates])].sort().slice(0, limit);
  }
  return { ids, total };
}

/** A room's variables, wherever it is. A stored room stays out of memory. */
export async function readRoom(rooms: Rooms, roomId: string): Promise<Variables> {
  const room = rooms.byId.get(roomId);
  return new Map(room?.isLoaded ? room.variables : await rooms.store.read(roomId));
}

/** Deletes a room's variables, wherever it is. */
export async function clearRoom(rooms: Rooms, roomId: string, nowMs: number): Promise<void> {
  const room = rooms.byId.get(roomId);
  if (room && !rooms.store.isShared) rooms.rewrite(room, changesBetween(room.variables, new Map()), nowMs);
  else await rooms.store.clear(roomId);
}
