import { Crowd } from './crowd.ts';
import type { LinkParts } from './link.ts';

/** The share of their lanes that frames for everyone may take. The rest is for what is addressed to them. */
const SHARE_FOR_EVERYONE = 0.4;
/** Any frame at all is a sign of life. */
const ANY_FRAME = 'frame';

/** Those who read only the first so many lanes. */
interface Audience {
  readonly crowd: Crowd;
  readonly dueAtMsByType: Map<string, number>;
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
  isDue(lanes: number, typesForEveryone: readonly string[], nowMs: number): boolean {
    const { dueAtMsByType } = this.#audienceOf(lanes);
    return [ANY_FRAME, ...typesForEveryone].some((type) => nowMs >= (dueAtMsByType.get(type) ?? -Infinity));
  }

  handleWrite(laneNumber: number, typesForEveryone: readonly string[], writers: number, nowMs: number): void {
    const { profile, random } = this.#parts;
    for (const [lanes, { crowd, dueAtMsByType }] of this.#audiences) {
      if (laneNumber > lanes) continue;
      crowd.handleWrite(nowMs);
      const crowding = writers / (lanes * profile.writersPerVariable * SHARE_FOR_EVERYONE);
      const pauseMs = crowding > 1 ? profile.writeIntervalMs * crowding * (0.5 + random()) : 0;
      for (const type of [ANY_FRAME, ...typesForEveryone]) dueAtMsByType.set(type, nowMs + pauseMs);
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
    };
    this.#audiences.set(lanes, audience);
    return audience;
  }
}
