import { distance } from '../wire/digits.ts';
import { Coast } from './coast.ts';
import { Delay, RoomGap } from './delay.ts';
import { type Waypoint, waypointsOf } from './history.ts';
import { interpolate, type Keyframe, type Pose, roundPlace, wrapDirection } from './pose.ts';
import { type MotionRecord, STAMP_MODULUS } from './records.ts';

const MAX_WAYPOINTS = 128;
/** Raising it softens corrections, and keeps players off their paths for longer. */
export const EASE_MS = 40;
/** A gap between stamps that is this much longer than that between arrivals is not believed. */
const GAP_TOLERANCE_MS = 200;
/** Records that come closer together were held up. Only the last of them times the link, so each waits for the next. */
const BURST_MS = 10;
/** A record that is this late may have lain in a variable. */
export const STALE_MS = 1000;
/** After a new pairing, a record that is later than this is taken to be from a clock that we no longer know. */
const LATEST_RECORD_MS = 10_000;
/** More records from the past than a snapshot can hold mean that a clock has stood still, or a stamp was false. */
export const MAX_OLD_RECORDS = 10;

/** What is learnt from all the players together. */
export class RoomHabits {
  readonly gap = new RoomGap();
  readonly coastX = new Coast();
  readonly coastY = new Coast();
}

/** Shows one other player, at a steady delay. What it shows does not depend on how often it is asked. */
export class Playback {
  readonly #room: RoomHabits;
  readonly #delay: Delay;
  /** The first is the last one that has been passed. */
  readonly #waypoints: Waypoint[];
  /** What was being shown, less what the latest news says, fading. */
  #error = { x: 0, y: 0, direction: 0 };
  #shownTeleports: number;
  #nowMs: number;
  #heardAtMs: number;
  #lastTransitMs: number;
  #wasMoving = false;
  #oldRecords = 0;
  #isInDoubt = false;

  constructor(record: MotionRecord, room: RoomHabits, nowMs: number) {
    this.#room = room;
    this.#lastTransitMs = nowMs - record.stampMs;
    this.#delay = new Delay(this.#lastTransitMs, room.gap.bufferMs(record.spacingMs));
    this.#waypoints = waypointsOf(record, record.stampMs);
    this.#shownTeleports = record.teleports;
    this.#nowMs = nowMs;
    this.#heardAtMs = nowMs;
  }

  /** Until the next new record, the stamps that we hold may be wrong. */
  doubt(): void {
    this.#isInDoubt = true;
  }

  hasLostTrack(record: MotionRecord, nowMs: number): boolean {
    if (this.#oldRecords >= MAX_OLD_RECORDS) return true;
    const expectedMs = Math.round(nowMs - this.#delay.transitMs);
    const earlyMs = distance(expectedMs, record.stampMs, STAMP_MODULUS);
    // Our own clock may have stood still while the computer slept.
    if (earlyMs > STALE_MS) return true;
    const newest = this.#waypoints.at(-1) as Waypoint;
    return this.#isInDoubt && (earlyMs < -LATEST_RECORD_MS || newest.atMs - expectedMs > STALE_MS);
  }

  /** Returns whether it was both new and timely. */
  handleRecord(record: MotionRecord, players: number, nowMs: number): boolean {
    const newest = this.#waypoints.at(-1) as Waypoint;
    const expectedMs = Math.round(nowMs - this.#delay.transitMs);
    const stampMs = expectedMs + distance(expectedMs, record.stampMs, STAMP_MODULUS);
    const gapMs = stampMs - newest.atMs;
    if (gapMs < 0) this.#oldRecords++;
    if (gapMs <= 0) return false;
    const before = this.#advance(nowMs);
    if (this.#wasMoving)
      this.#room.gap.add(Math.min(gapMs, nowMs - this.#heardAtMs + GAP_TOLERANCE_MS), players);
    if (nowMs - this.#heardAtMs >= BURST_MS)
      this.#delay.handleRecord(this.#lastTransitMs, this.#room.gap.bufferMs(record.spacingMs));
    this.#lastTransitMs = nowMs - stampMs;
    this.#waypoints.push(...waypointsOf(record, stampMs, newest));
    this.#waypoints.splice(0, this.#waypoints.length - MAX_WAYPOINTS);
    if (record.teleports === newest.teleports) {
      this.#room.coastX.learn(newest.speedX, gapMs, record.x - newest.x);
      this.#room.coastY.learn(newest.speedY, gapMs, record.y - newest.y);
    }
    const after = this.#advance(nowMs);
    if (after.teleports === before.teleports) {
      this.#error.x += before.x - after.x;
      this.#error.y += before.y - after.y;
      this.#error.direction += wrapDirection(before.direction - after.direction);
    }
    this.#wasMoving = record.steps.length > 0;
    this.#heardAtMs = nowMs;
    this.#oldRecords = 0;
    this.#isInDoubt = false;
    return expectedMs - stampMs < STALE_MS;
  }

  poseAt(nowMs: number): Pose {
    const { x, y, direction, costume, numbers } = this.#advance(nowMs);
    return {
      x: roundPlace(x + this.#error.x),
      y: roundPlace(y + this.#error.y),
      direction: wrapDirection(roundPlace(direction + this.#error.direction)),
      costume,
      numbers: [...numbers],
    };
  }

  #advance(nowMs: number): Keyframe {
    const elapsedMs = nowMs - this.#nowMs;
    this.#nowMs = nowMs;
    this.#delay.advance(elapsedMs);
    const keyframe = this.#pathAt(nowMs - this.#delay.ms);
    const kept = keyframe.teleports === this.#shownTeleports ? Math.exp(-elapsedMs / EASE_MS) : 0;
    this.#shownTeleports = keyframe.teleports;
    this.#error.x *= kept;
    this.#error.y *= kept;
    this.#error.direction *= kept;
    return keyframe;
  }

  #pathAt(atMs: number): Keyframe {
    const waypoints = this.#waypoints;
    while ((waypoints[1]?.atMs ?? Infinity) <= atMs) waypoints.shift();
    const [last, next] = waypoints as [Waypoint, Waypoint?];
    if (atMs <= last.atMs) return last;
    if (next?.teleports === last.teleports) return interpolate(last, next, atMs);
    const x = last.x + this.#room.coastX.distancePx(last.speedX, atMs - last.atMs);
    const y = last.y + this.#room.coastY.distancePx(last.speedY, atMs - last.atMs);
    return { ...last, x, y };
  }
}
