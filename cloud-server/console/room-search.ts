import type { Rooms } from '../core/rooms.ts';
import { listStoredRooms } from '../core/stored-rooms.ts';
import type { RoomListReport } from './report.ts';
import { StorePoll } from './store-poll.ts';

const ROOMS_PER_PAGE = 100;

/** One console's list of rooms, in memory or not. */
export class RoomSearch {
  #rooms: Rooms;
  #search = '';
  #page = 0;
  #stored = new StorePoll<{ ids: string[]; unlisted: number }>();

  constructor(rooms: Rooms) {
    this.#rooms = rooms;
  }

  turnTo(search: string, page: number): void {
    this.#search = search.trim().toLowerCase();
    this.#page = page;
  }

  refresh(): void {
    this.#stored.forget();
  }

  report(): RoomListReport {
    const { value: stored, trouble } = this.#stored.latest(`${this.#page} ${this.#search}`, () =>
      this.#scanStore(),
    );
    const { inUse, idle } = this.#inMemory();
    const ids = [...new Set([...inUse.sort(), ...[...idle, ...(stored?.ids ?? [])].sort()])];
    const total = ids.length + (stored?.unlisted ?? 0);
    const lastPage = Math.max(0, Math.ceil(total / ROOMS_PER_PAGE) - 1);
    if (stored || trouble) this.#page = Math.min(this.#page, lastPage);
    const skipped = this.#page * ROOMS_PER_PAGE;
    const listed = ids
      .slice(skipped, skipped + ROOMS_PER_PAGE)
      .map((id) => ({ id, clients: this.#rooms.byId.get(id)?.connections.size ?? 0 }));
    const isComplete = stored !== undefined;
    return { search: this.#search, listed, page: this.#page, lastPage, skipped, total, isComplete, trouble };
  }

  #inMemory(): { inUse: string[]; idle: string[] } {
    const inUse: string[] = [];
    const idle: string[] = [];
    for (const { id, connections } of this.#rooms.byId.values())
      if (id.toLowerCase().includes(this.#search)) (connections.size > 0 ? inUse : idle).push(id);
    return { inUse, idle };
  }

  async #scanStore(): Promise<{ ids: string[]; unlisted: number }> {
    // Remembered too, or a room that leaves memory would be missing until the next scan.
    const { idle } = this.#inMemory();
    const limit = (this.#page + 1) * ROOMS_PER_PAGE;
    const { ids, total } = await listStoredRooms(this.#rooms, { search: this.#search, limit });
    return { ids: [...ids, ...idle], unlisted: total - ids.length };
  }
}
