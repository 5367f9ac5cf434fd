import type { RoomReport, Write } from '../report.ts';
import { Seating } from './seating.ts';

const KEPT_WRITES = 100;
/** Steps of this angle keep any few hues far apart. */
const GOLDEN_ANGLE = 137.5;

/** What the page remembers of one room: its players, and recent writes. */
export class RoomHistory {
  /** Which room, in which run of the server. */
  readonly key: string;
  readonly seating = new Seating();
  readonly lastWrites = new Map<string, Write>();
  /** Newest first. */
  latest: Write[] = [];
  skippedWrites = 0;
  #colours = new Map<string, string>();

  constructor(key: string) {
    this.key = key;
  }

  colourOf(name: string): string {
    const colour =
      this.#colours.get(name) ?? `hsl(${(210 - this.#colours.size * GOLDEN_ANGLE) % 360} 62% 46%)`;
    this.#colours.set(name, colour);
    return colour;
  }

  add(room: RoomReport, nowMs: number): void {
    this.seating.update(room, nowMs);
    for (const write of room.writes) this.lastWrites.set(write.name, write);
    this.latest = [...room.writes.toReversed(), ...this.latest].slice(0, KEPT_WRITES);
    this.skippedWrites += room.skippedWrites;
  }
}
