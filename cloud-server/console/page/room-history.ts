import type { RoomReport, Write } from '../report.ts';

export const WINDOW_MS = 10_000;
const KEPT_WRITES = 100;
/** Steps of this angle keep any few hues far apart. */
const GOLDEN_ANGLE = 137.5;

export interface Lane {
  id: number;
  label: string;
  address: string;
  isConnected: boolean;
  seenAtMs: number;
  writes: Write[];
}

export interface LabelledWrite extends Write {
  writer: string;
}

/** What the page remembers of one room: recent writes, and clients for a while after they leave. */
export class RoomHistory {
  readonly lanes = new Map<number, Lane>();
  readonly lastWrites = new Map<string, LabelledWrite>();
  /** Newest first. */
  latest: LabelledWrite[] = [];
  skippedWrites = 0;
  #colours = new Map<string, string>();

  colourOf(name: string): string {
    const colour =
      this.#colours.get(name) ?? `hsl(${(210 + this.#colours.size * GOLDEN_ANGLE) % 360} 62% 50%)`;
    this.#colours.set(name, colour);
    return colour;
  }

  add({ clients, writes, skippedWrites }: RoomReport, nowMs: number): void {
    for (const lane of this.lanes.values()) lane.isConnected = false;
    for (const { id, user, address } of clients) {
      Object.assign(this.#lane(id, nowMs), { label: `${user} #${id}`, address, isConnected: true });
    }
    const labelled = writes.map((write) => {
      const lane = this.#lane(write.clientId, nowMs);
      lane.writes.push(write);
      return { ...write, writer: lane.label };
    });
    for (const write of labelled) this.lastWrites.set(write.name, write);
    this.latest = [...labelled.reverse(), ...this.latest].slice(0, KEPT_WRITES);
    this.skippedWrites += skippedWrites;
    for (const lane of this.lanes.values()) {
      lane.writes = lane.writes.filter(({ atMs }) => nowMs - atMs < WINDOW_MS);
      if (nowMs - lane.seenAtMs > WINDOW_MS) this.lanes.delete(lane.id);
    }
  }

  #lane(id: number, nowMs: number): Lane {
    const label = id === 0 ? 'from elsewhere' : `client #${id}`;
    const lane = this.lanes.get(id) ?? {
      id,
      label,
      address: '',
      isConnected: false,
      seenAtMs: nowMs,
      writes: [],
    };
    lane.seenAtMs = nowMs;
    this.lanes.set(id, lane);
    return lane;
  }
}
