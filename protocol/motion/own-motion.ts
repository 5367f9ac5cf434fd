import type { FrameBuilder } from '../frame-builder.ts';
import type { Context, Part } from '../part.ts';
import type { FrameRecord } from '../wire/records.ts';
import { recordOf } from './history.ts';
import { type Pose, samePose } from './pose.ts';
import { Trail } from './trail.ts';

/** Steps that reach back further than a reader's buffer would arrive too late to be shown. */
export const STEPS = 6;
export const SPACING = { leastMs: 50, mostMs: 999, perWriteInterval: 0.3 };
/** Nobody acknowledges a pose, so the last is repeated, after this share of the time for which it has stood. */
export const REPEAT = { perStillMs: 0.5, rarestMs: 30_000 };
/** Many who ask at once share an answer. */
export const ANSWER_PAUSE_MS = 300;

/** Writes where our player is, and has just been. */
export class OwnMotion implements Part {
  readonly writes = 'control';
  readonly #context: Context;
  #trail: Trail | undefined;
  #hasChanged = false;
  #isAsked = false;
  #wroteAtMs = -Infinity;
  #writtenStampMs = -Infinity;
  #wasKeptShort = false;

  constructor(context: Context) {
    this.#context = context;
  }

  get pose(): Pose | undefined {
    return this.#trail?.newest;
  }

  set(pose: Pose, isTeleport: boolean, nowMs: number): void {
    this.#hasChanged ||= !this.#trail || !samePose(pose, this.#trail.newest);
    if (this.#trail) this.#trail.add(pose, nowMs, isTeleport);
    else this.#trail = new Trail(pose, nowMs);
  }

  handleRecords(records: FrameRecord[]): void {
    const { alias } = this.#context.roster.self;
    for (const record of records) {
      if (record.type !== 'motion-query') continue;
      this.#isAsked ||= record.aliases.length === 0 || record.aliases.includes(alias);
    }
  }

  /** The others may not have noticed that we were cut off, and so will not ask. */
  handleConnect(): void {
    this.#isAsked = true;
  }

  /** A project that only watches asks nobody until it has heard of a position. */
  handlePairing(): void {
    this.#isAsked = true;
  }

  writeAtMs(): number {
    const trail = this.#trail;
    if (!trail || this.#context.roster.members.size === 0) return Infinity;
    if (this.#hasChanged) return -Infinity;
    const pauseMs = Math.min(
      REPEAT.perStillMs * (this.#wroteAtMs - trail.changedAtMs),
      this.#isAsked ? ANSWER_PAUSE_MS : REPEAT.rarestMs,
    );
    // Between two frames of a slow game, we cannot yet say that its player has stopped.
    const knownAtMs = trail.newest.atMs > this.#writtenStampMs ? -Infinity : trail.idleAtMs;
    return Math.max(this.#wroteAtMs + pauseMs, knownAtMs);
  }

  fill(frame: FrameBuilder): void {
    const trail = this.#trail;
    if (!trail || frame.atMs < this.writeAtMs()) return;
    if (frame.atMs >= trail.idleAtMs) trail.standUntil(frame.atMs);
    const wantedMs = Math.max(SPACING.perWriteInterval * this.#context.link.intervalMs, trail.frameMs);
    const spacingMs = Math.min(Math.max(SPACING.leastMs, Math.round(wantedMs)), SPACING.mostMs);
    if (!frame.add([recordOf(trail, spacingMs, STEPS)])) return;
    // Where frames may be long, every other one stays short enough for blocks, and the rest are left to long messages.
    this.#wasKeptShort = !this.#wasKeptShort && this.#hasShortReader && frame.keepShort();
    this.#hasChanged = false;
    this.#isAsked = false;
    this.#wroteAtMs = frame.atMs;
    this.#writtenStampMs = trail.newest.atMs;
  }

  get #hasShortReader(): boolean {
    return [...this.#context.roster.members.values()].some(({ capabilities }) => !capabilities.longFrames);
  }
}
