import { Crowd } from './crowd.ts';
import type { LinkParts, PackedFrame } from './link.ts';

/** The share of their lanes that frames for everyone may take. The rest is for what is addressed to them. */
const SHARE_FOR_EVERYONE = 0.4;
/** Any frame at all is a sign of life. */
const ANY_FRAME = 'frame';

/** Those who read only the first so many lanes. */
interface Audience {
  readonly crowd: Crowd;
  readonly dueAtMsByType: Map<string, number>;
  /** Those whose latest first part was written where they read, so that its other parts must be too. */
  readonly begunTypes: Set<string | undefined>;
}

/** Paces the frames that we write outside our own lane, for peers who do not read as far as that. */
export class Visits {
  readonly #parts: LinkParts;
  readonly #audiences = new Map<number, Audience>();

  constructor(parts: LinkParts) {
    this.#parts = parts;
  }

  handleFrame(laneNumber: number, writer: number, nowMs: number): void {
    for (const [lanes, { crowd }] of this.#audiences)
      if (laneNumber <= lanes) crowd.handleFrame(writer, nowMs);
  }

  /** When we may write something that is addressed to a peer who reads so many lanes. */
  turnAtMs(lanes: number, nowMs: number): number {
    return this.#audienceOf(lanes).crowd.turnAtMs(nowMs);
  }

  /** Each type of record has its own pace, so that a stream of states does not hide a rare beacon. */
  isDue(lanes: number, { typesForEveryone, continuedType }: PackedFrame, nowMs: number): boolean {
    const { dueAtMsByType, begunTypes } = this.#audienceOf(lanes);
    // A later part never waits, and is never worth a visit by itself.
    if (begunTypes.has(continuedType)) return true;
    const types = continuedType
      ? typesForEveryone.filter((type) => type !== continuedType)
      : [ANY_FRAME, ...typesForEveryone];
    return types.some((type) => nowMs >= (dueAtMsByType.get(type) ?? -Infinity));
  }

  handleWrite(
    laneNumber: number,
    { typesForEveryone, continuedType }: PackedFrame,
    writers: number,
    nowMs: number,
  ): void {
    const { profile, random } = this.#parts;
    for (const [lanes, { crowd, dueAtMsByType, begunTypes }] of this.#audiences) {
      for (const type of typesForEveryone) {
        if (laneNumber > lanes) begunTypes.delete(type);
        else if (type !== continuedType) begunTypes.add(type);
      }
      if (laneNumber > lanes) continue;
      crowd.handleWrite(nowMs);
      const crowding = writers / (lanes * profile.writersPerVariable * SHARE_FOR_EVERYONE);
      const pauseMs = crowding > 1 ? profile.writeIntervalMs * crowding * (0.5 + random()) : 0;
      // Parts that could not wait add to the pause after them.
      const owedUntilMs = begunTypes.has(continuedType) ? dueAtMsByType.get(ANY_FRAME) : undefined;
      const dueAtMs = Math.max(nowMs, owedUntilMs ?? nowMs) + pauseMs;
      for (const type of [ANY_FRAME, ...typesForEveryone]) dueAtMsByType.set(type, dueAtMs);
    }
  }

  #audienceOf(lanes: number): Audience {
    const parts = this.#parts;
    const audience = this.#audiences.get(lanes) ?? {
      crowd: new Crowd(
        parts.profile.writeIntervalMs,
        () => lanes * parts.profile.writersPerVariable,
        parts.random,
      ),
      dueAtMsByType: new Map(),
      begunTypes: new Set(),
    };
    this.#audiences.set(lanes, audience);
    return audience;
  }
}
