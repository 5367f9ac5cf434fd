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
  /** Whether our latest series is being taken to them. */
  getsSeries: boolean;
  /** The frames of a series cannot wait, so their pauses add up after it. */
  restsUntilMs: number;
}

const wholeTypesOf = ({ typesForEveryone, series }: PackedFrame): string[] =>
  typesForEveryone.filter((type) => type !== series?.type);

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
  isDue(lanes: number, frame: PackedFrame, nowMs: number): boolean {
    const { dueAtMsByType, getsSeries, restsUntilMs } = this.#audienceOf(lanes);
    const isRested = nowMs >= restsUntilMs;
    if (frame.series && (frame.series.startsHere ? isRested : getsSeries)) return true;
    const types = [...(isRested ? [ANY_FRAME] : []), ...wholeTypesOf(frame)];
    return types.some((type) => nowMs >= (dueAtMsByType.get(type) ?? -Infinity));
  }

  handleWrite(laneNumber: number, frame: PackedFrame, writers: number, nowMs: number): void {
    const { profile, random } = this.#parts;
    for (const [lanes, audience] of this.#audiences) {
      const isRead = laneNumber <= lanes;
      if (frame.series?.startsHere) audience.getsSeries = isRead && nowMs >= audience.restsUntilMs;
      if (!isRead) continue;
      audience.crowd.handleWrite(nowMs);
      const crowding = writers / (lanes * profile.writersPerVariable * SHARE_FOR_EVERYONE);
      const pauseMs = crowding > 1 ? profile.writeIntervalMs * crowding * (0.5 + random()) : 0;
      for (const type of [ANY_FRAME, ...wholeTypesOf(frame)])
        audience.dueAtMsByType.set(type, nowMs + pauseMs);
      if (frame.series && audience.getsSeries)
        audience.restsUntilMs = Math.max(nowMs, audience.restsUntilMs) + pauseMs;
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
      getsSeries: false,
      restsUntilMs: -Infinity,
    };
    this.#audiences.set(lanes, audience);
    return audience;
  }
}
