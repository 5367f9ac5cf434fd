import type { Reader } from '../frame-builder.ts';
import { BASE_LANES, LONG_FRAME_DIGITS, PROFILES } from '../limits.ts';
import type { Frame, Unread } from '../wire/frame.ts';
import { Crowd } from './crowd.ts';
import type { Lane } from './lane.ts';
import { type Choice, LaneChooser } from './lane-chooser.ts';
import type { Link, LinkParts, LockView, PackedFrame, Write } from './link.ts';
import { laneNumberOf } from './variables.ts';
import { Visits } from './visits.ts';

/** Raising it lets a dead end of a socket, or a stuck recipient, hold a send for longer. */
const PATIENCE_MS = 120_000;
/** Lowering it keeps a crowd's writers in step, so that they hide the same ones. Raising it makes motion less steady. */
const PAUSE_SPREAD = 0.15;

/** A lock for each lane, one write to a frame. A lock only keeps writers apart: safety comes from the channel. */
export class LanesLink implements Link {
  readonly isEngaged = false;
  readonly hasOneRecipient = false;
  readonly patienceMs = PATIENCE_MS;
  readonly #parts: LinkParts;
  readonly #chooser: LaneChooser;
  readonly #crowd: Crowd;
  readonly #visits: Visits;
  /** Both by the lane's number. */
  readonly #lanes: (Lane | undefined)[];
  readonly #values: (string | undefined)[] = [];
  #hasHeardFrame = false;
  #heldUntilMs = -Infinity;

  constructor(parts: LinkParts) {
    this.#parts = parts;
    this.#chooser = new LaneChooser(parts);
    this.#lanes = [undefined, ...this.#chooser.base];
    this.#crowd = new Crowd(
      parts.profile.writeIntervalMs,
      () => this.#chooser.capacity,
      parts.random,
      PAUSE_SPREAD,
    );
    this.#visits = new Visits(parts);
  }

  get intervalMs(): number {
    return this.#crowd.intervalMs;
  }

  get restsUntilMs(): number {
    return Math.max(this.#crowd.drawnTurnAtMs, this.#heldUntilMs);
  }

  handleConnect(): void {
    this.#chooser.extra.handleConnect();
  }

  handleVariable(name: string, value: string, nowMs: number, isLive: boolean): Frame | Unread | undefined {
    const number = laneNumberOf(name);
    if (!number || number > this.#chooser.reach || value === '0') return undefined;
    // A snapshot repeats what we have seen, and must not pass for a sign of life.
    if (value === this.#values[number]) return 'stale';
    this.#values[number] = value;
    const frame = this.#parts.wrapping.unwrap(value);
    // Until it has held a frame, a variable with the name of an extra lane may be a project's own.
    if (frame === 'junk' && !this.#lanes[number]) return undefined;
    const lane = this.#lanes[number] ?? this.#chooser.extra.add(number);
    this.#lanes[number] = lane;
    if (typeof frame === 'string') return frame;
    this.#hasHeardFrame = true;
    // What an earlier crowd left behind must not pass for another.
    if (isLive || number <= BASE_LANES) this.#crowd.handleFrame(this.#countsAs(frame.from, number), nowMs);
    this.#visits.handleFrame(number, frame.from, nowMs);
    this.#readBack(lane, frame.from, nowMs);
    return frame;
  }

  writeAtMs(nowMs: number): number {
    if (!this.#parts.frames.wantsWrite('all', nowMs)) return Infinity;
    return Math.max(this.#crowd.turnAtMs(nowMs), this.#heldUntilMs);
  }

  pollWrite(nowMs: number): Write | undefined {
    if (nowMs < this.writeAtMs(nowMs)) return undefined;
    const chooser = this.#chooser;
    chooser.survey(this.#crowd.writerCount);
    // The room may yet turn out to belong to something else, so leave as little behind as we can.
    const choice: Choice = this.#hasHeardFrame
      ? chooser.choose(this.#crowd.writerCount, nowMs)
      : { lane: chooser.base[0] as Lane, purpose: 'use' };
    const frame = this.#pack(choice.lane, nowMs);
    if (!frame) return undefined;
    const reach = this.#reachFor(frame, nowMs);
    const isVisit = reach < choice.lane.number;
    return this.#write(
      frame,
      isVisit ? { lane: chooser.chooseWithin(reach, nowMs), purpose: 'use' } : choice,
      nowMs,
    );
  }

  locks(nowMs: number): LockView[] {
    return [...this.#chooser.base, ...this.#chooser.extra.known].map((lane) => {
      return { variable: lane.variable, holder: lane.isFree(nowMs) ? undefined : lane.holder };
    });
  }

  /** Visitors to our few lanes pace themselves, and all wait on us. So we count one writer for each lane that they use. */
  #countsAs(writer: number, laneNumber: number): number {
    const { reach } = this.#chooser;
    if (reach > BASE_LANES) return writer;
    const lanes = this.#parts.roster.byAlias.get(writer)?.capabilities?.lanes ?? reach;
    return lanes > reach ? laneNumber : writer;
  }

  /** What is for a peer who does not read that lane waits for our turn in the lanes that it does read. */
  #pack(lane: Lane, nowMs: number): PackedFrame | undefined {
    const { frames, profile, wrapping } = this.#parts;
    let retryAtMs = nowMs + profile.writeIntervalMs;
    const reaches = (reader: Reader): boolean => {
      const reach = this.#chooser.reachOf(reader);
      if (reach >= lane.number || frames.isLeaving) return true;
      const turnAtMs = this.#visits.turnAtMs(reach, nowMs);
      if (turnAtMs > nowMs) retryAtMs = Math.min(retryAtMs, turnAtMs);
      return turnAtMs <= nowMs;
    };
    const frame = frames.pack('all', wrapping.capacity(profile.valueDigits), nowMs, reaches);
    if (!frame.isPutOff) return frame;
    this.#heldUntilMs = retryAtMs;
    return undefined;
  }

  /** The last lane that will do. What is for everyone goes where all can read it only now and then. */
  #reachFor(frame: PackedFrame, nowMs: number): number {
    const { isLeaving } = this.#parts.frames;
    const due = this.#chooser.narrowReaches.find(
      (reach) => isLeaving || this.#visits.isDue(reach, frame, nowMs),
    );
    return Math.min(due ?? Infinity, ...frame.readers.map((reader) => this.#chooser.reachOf(reader)));
  }

  #write(frame: PackedFrame, { lane, purpose }: Choice, nowMs: number): Write {
    const { roster, profile, wrapping, trace } = this.#parts;
    const { contents, records } = frame;
    if (purpose === 'claim') {
      this.#chooser.own = lane;
      trace('claim', `claiming ${lane.variable}`);
    }
    const addressees = new Set(records.flatMap((r) => (r.type === 'data' ? [roster.nameOf(r.to)] : [])));
    if (addressees.size > 0)
      trace('write', `wrote a frame for ${[...addressees].join(', ')} in ${lane.variable}`);
    // A server with Scratch's limits drops a value this long, so a wrong profile takes no variable from a project.
    const isPadded = purpose === 'make' && lane.number > BASE_LANES;
    const paddedDigits = Math.min(PROFILES.scratch.valueDigits, wrapping.capacity(profile.valueDigits));
    const value = wrapping.wrap(isPadded ? contents.padEnd(paddedDigits, '0') : contents, nowMs);
    this.#values[lane.number] = value;
    lane.handleFrame(roster.self.alias, nowMs);
    lane.holdsLongFrame = value.length >= LONG_FRAME_DIGITS;
    this.#chooser.extra.handleWrite(lane, purpose === 'make', nowMs);
    this.#visits.handleWrite(lane.number, frame, this.#crowd.writerCount, nowMs);
    this.#crowd.handleWrite(nowMs);
    return { name: lane.variable, value };
  }

  /** Both rivals for a lane see each other's frame, and both know that the lower alias keeps it. */
  #readBack(lane: Lane, writer: number, nowMs: number): void {
    const { roster, trace } = this.#parts;
    if (lane === this.#chooser.own) {
      if (!lane.isFree(nowMs)) {
        if (roster.self.alias <= writer) return;
        trace('readback', `${roster.nameOf(writer)} wins ${lane.variable}: moving on`);
      }
      this.#chooser.own = undefined;
    }
    lane.handleFrame(writer, nowMs);
  }
}
