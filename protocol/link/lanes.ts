import { LONG_FRAME_DIGITS } from '../limits.ts';
import type { Frame, Unread } from '../wire/frame.ts';
import { Crowd } from './crowd.ts';
import type { Link, LinkParts, LockView, Write } from './link.ts';
import { LANE_VARIABLES } from './variables.ts';

/** A lane left idle for this long is free again. Lowering it makes slow writers change lanes more. */
export const LANE_IDLE_MS = 1000;
/** Raising it lets a dead end of a socket, or a stuck recipient, hold a send for longer. */
const PATIENCE_MS = 120_000;
/** By then a long frame has been passed on, and would only slow the snapshots of those who join. */
const LONG_FRAME_LIFE_MS = 10_000;

interface Lane {
  readonly variable: string;
  value: string | undefined;
  holder: number | undefined;
  usedAtMs: number;
}

/** Eight locks, one write to a frame. A lock only keeps writers apart: safety comes from the channel. */
export class LanesLink implements Link {
  readonly isEngaged = false;
  readonly hasOneRecipient = false;
  readonly patienceMs = PATIENCE_MS;
  readonly #parts: LinkParts;
  readonly #lanes: Lane[] = LANE_VARIABLES.map((variable) => {
    return { variable, value: undefined, holder: undefined, usedAtMs: -Infinity };
  });
  readonly #crowd: Crowd;
  #own: Lane | undefined;
  /** The lane that we last stepped off. */
  #second: Lane | undefined;
  #hasHeardFrame = false;

  constructor(parts: LinkParts) {
    this.#parts = parts;
    const { writeIntervalMs, writersPerVariable } = parts.profile;
    this.#crowd = new Crowd(writeIntervalMs, writersPerVariable * LANE_VARIABLES.length, parts.random);
  }

  get intervalMs(): number {
    return this.#crowd.intervalMs;
  }

  get restsUntilMs(): number {
    return this.#crowd.drawnTurnAtMs;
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
    this.#crowd.handleFrame(frame.from, nowMs);
    this.#readBack(lane, frame.from, nowMs);
    return frame;
  }

  writeAtMs(nowMs: number): number {
    return this.#parts.frames.wantsWrite('all', nowMs) ? this.#crowd.turnAtMs(nowMs) : Infinity;
  }

  pollWrite(nowMs: number): Write | undefined {
    if (nowMs < this.writeAtMs(nowMs)) return undefined;
    const { frames, roster, profile, wrapping, trace } = this.#parts;
    this.#stepOffLongFrame(nowMs);
    const lane = this.#chooseLane(nowMs);
    const { contents, records } = frames.pack('all', wrapping.capacity(profile.valueDigits), nowMs);
    const addressees = new Set(records.flatMap((r) => (r.type === 'data' ? [roster.nameOf(r.to)] : [])));
    if (addressees.size > 0)
      trace('write', `wrote a frame for ${[...addressees].join(', ')} in ${lane.variable}`);
    lane.value = wrapping.wrap(contents, nowMs);
    lane.holder = roster.self.alias;
    lane.usedAtMs = nowMs;
    this.#crowd.handleWrite(nowMs);
    return { name: lane.variable, value: lane.value };
  }

  locks(nowMs: number): LockView[] {
    return this.#lanes.map((lane) => {
      return { variable: lane.variable, holder: isFree(lane, nowMs) ? undefined : lane.holder };
    });
  }

  /** Both rivals for a lane see each other's frame, and both know that the lower alias keeps it. */
  #readBack(lane: Lane, writer: number, nowMs: number): void {
    const { roster, trace } = this.#parts;
    if (lane === this.#own && !isFree(lane, nowMs)) {
      if (roster.self.alias <= writer) return;
      trace('readback', `${roster.nameOf(writer)} wins ${lane.variable}: moving on`);
    }
    if (lane === this.#own) this.#own = undefined;
    lane.holder = writer;
    lane.usedAtMs = nowMs;
  }

  /** On a slow uplink the next frame reaches the server just behind a long one, and in the same lane would replace it. */
  #stepOffLongFrame(nowMs: number): void {
    const { roster, room, random } = this.#parts;
    const second = this.#second?.holder === roster.self.alias ? this.#second : undefined;
    const needsClearing = second && isLong(second) && nowMs - second.usedAtMs > LONG_FRAME_LIFE_MS;
    if (!this.#own || !(isLong(this.#own) || needsClearing)) return;
    const free = this.#lanes.filter(
      (lane) => lane !== this.#own && isFree(lane, nowMs) && room.allows(lane.variable),
    );
    const next = second ?? (free.length > 2 ? free[Math.floor(random() * free.length)] : undefined);
    if (next) [this.#own, this.#second] = [next, this.#own];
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
}

const isLong = ({ value = '' }: Lane): boolean => value.length >= LONG_FRAME_DIGITS;

function isFree(lane: Lane, nowMs: number): boolean {
  return nowMs - lane.usedAtMs >= LANE_IDLE_MS;
}
