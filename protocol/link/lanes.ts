import type { Tracer } from '../events.ts';
import type { Profile } from '../limits.ts';
import type { Frame, Unread, Wrapping } from '../wire/frame.ts';
import type { Link, LockView, Traffic, Write } from './link.ts';
import { LANE_VARIABLES, type RoomVariables } from './variables.ts';

/** A lane left idle for this long is free again. Lowering it makes slow writers change lanes more. */
export const LANE_IDLE_MS = 1000;
/** Raising it lets a dead end of a socket, or a stuck recipient, hold a send for longer. */
const PATIENCE_MS = 120_000;
const MAX_COUNTED_WRITERS = 256;

interface Lane {
  readonly variable: string;
  value: string | undefined;
  holder: number | undefined;
  usedAtMs: number;
}

export interface LanesParts {
  traffic: Traffic;
  profile: Profile;
  wrapping: Wrapping;
  room: RoomVariables;
  random: () => number;
  trace: Tracer;
}

/** Eight locks, one write to a frame. A lock only keeps writers apart: safety comes from the channel. */
export class LanesLink implements Link {
  readonly isEngaged = false;
  intervalMs: number;
  readonly #parts: LanesParts;
  readonly #lanes: Lane[] = LANE_VARIABLES.map((variable) => {
    return { variable, value: undefined, holder: undefined, usedAtMs: -Infinity };
  });
  readonly #heardAtMsByWriter = new Map<number, number>();
  #own: Lane | undefined;
  #nextWriteAtMs = -Infinity;
  #hasHeardFrame = false;

  constructor(parts: LanesParts) {
    this.#parts = parts;
    this.intervalMs = parts.profile.writeIntervalMs;
  }

  patienceMs(): number {
    return PATIENCE_MS;
  }

  handleConnect(): void {}

  handleVariable(name: string, value: string, nowMs: number): Frame | Unread | undefined {
    const lane = this.#lanes[LANE_VARIABLES.indexOf(name)];
    if (!lane || value === '0') return undefined;
    // A snapshot repeats what we have seen, and must not pass for a sign of life.
    if (value === lane.value) return 'stale';
    lane.value = value;
    const frame = this.#parts.wrapping.unwrap(value);
    if (typeof frame === 'string') return frame;
    this.#hasHeardFrame = true;
    if (this.#heardAtMsByWriter.size < MAX_COUNTED_WRITERS) this.#heardAtMsByWriter.set(frame.from, nowMs);
    this.#readBack(lane, frame.from, nowMs);
    return frame;
  }

  writeAtMs(nowMs: number): number {
    return this.#parts.traffic.wantsWrite('all', nowMs) ? this.#nextWriteAtMs : Infinity;
  }

  pollWrite(nowMs: number): Write | undefined {
    if (nowMs < this.writeAtMs(nowMs)) return undefined;
    const { traffic, profile, wrapping } = this.#parts;
    const lane = this.#chooseLane(nowMs);
    lane.value = wrapping.wrap(
      traffic.compose('all', wrapping.capacity(profile.valueDigits), nowMs).contents,
    );
    lane.holder = traffic.alias();
    lane.usedAtMs = nowMs;
    this.#pace(nowMs);
    return { name: lane.variable, value: lane.value };
  }

  locks(nowMs: number): LockView[] {
    return this.#lanes.map((lane) => {
      return { variable: lane.variable, holder: isFree(lane, nowMs) ? undefined : lane.holder };
    });
  }

  /** Both rivals for a lane see each other's frame, and both know that the lower alias keeps it. */
  #readBack(lane: Lane, writer: number, nowMs: number): void {
    const { traffic, trace } = this.#parts;
    if (lane === this.#own && !isFree(lane, nowMs)) {
      if (traffic.alias() <= writer) return;
      trace('readback', `${traffic.nameOf(writer)} wins ${lane.variable}: moving on`);
    }
    if (lane === this.#own) this.#own = undefined;
    lane.holder = writer;
    lane.usedAtMs = nowMs;
  }

  #chooseLane(nowMs: number): Lane {
    const { room, random, trace } = this.#parts;
    if (this.#own && room.allows(this.#own.variable)) return this.#own;
    // The room may yet turn out to belong to something else, so leave as little behind as we can.
    if (!this.#hasHeardFrame) return this.#lanes[0] as Lane;
    const usable = this.#lanes.filter(({ variable }) => room.allows(variable));
    const free = usable.filter((lane) => isFree(lane, nowMs));
    const choice = free.length > 0 ? free : usable;
    const lane = choice[Math.floor(random() * choice.length)] ?? (this.#lanes[0] as Lane);
    // With none free we claim nothing, and spread our frames over all the lanes.
    if (free.length > 0) {
      this.#own = lane;
      trace('claim', `claiming ${lane.variable}`);
    }
    return lane;
  }

  /** In a crowd everyone slows down alike, and at random, so that nobody always writes just after another. */
  #pace(nowMs: number): void {
    const { profile, random } = this.#parts;
    for (const [writer, heardAtMs] of this.#heardAtMsByWriter) {
      if (nowMs - heardAtMs > Math.max(LANE_IDLE_MS, 2 * this.intervalMs))
        this.#heardAtMsByWriter.delete(writer);
    }
    const crowding = (this.#heardAtMsByWriter.size + 1) / (this.#lanes.length * profile.writersPerLane);
    this.intervalMs = profile.writeIntervalMs * Math.max(1, crowding);
    this.#nextWriteAtMs = crowding > 1 ? nowMs + this.intervalMs * (0.5 + random()) : nowMs;
  }
}

function isFree(lane: Lane, nowMs: number): boolean {
  return nowMs - lane.usedAtMs >= LANE_IDLE_MS;
}
