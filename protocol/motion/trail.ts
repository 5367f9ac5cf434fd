import { interpolate, type Keyframe, type Pose, samePose } from './pose.ts';

/** Poses that come closer together than this replace one another, which bounds the trail. */
export const SHORTEST_FRAME_MS = 8;
/** After a longer pause a game is not slow: it had nothing to say. */
export const LONGEST_FRAME_MS = 500;
export const USUAL_FRAME_MS = 1000 / 30;
/** What is allowed for until a frame has been timed. */
export const SLOW_FRAME_MS = 200;
export const FRAME_MEMORY_MS = 4000;
const MAX_KEYFRAMES = 256;
/** A move is a teleport if it is this long, and this far from where the last move was leading. */
export const TELEPORT = { px: 40, morePxPerMs: 0.6 };

/** Our own recent poses, since the last teleport, at whatever rate the game gives them. */
export class Trail {
  /** The mean time between the game's poses, in which long frames count for more. */
  frameMs = USUAL_FRAME_MS;
  changedAtMs: number;
  #keyframes: Keyframe[];
  #setAtMs: number;
  #slowFrameMs = SLOW_FRAME_MS;
  #timedMs = 0;
  #velocity = { x: 0, y: 0 };

  constructor(pose: Pose, nowMs: number) {
    this.#keyframes = [{ ...pose, atMs: nowMs, teleports: 0 }];
    this.changedAtMs = nowMs;
    this.#setAtMs = nowMs;
  }

  get newest(): Keyframe {
    return this.#keyframes.at(-1) as Keyframe;
  }

  /** A game that has given no pose by then has left its player standing. */
  get idleAtMs(): number {
    return this.#setAtMs + 1.5 * this.#slowFrameMs + USUAL_FRAME_MS;
  }

  add(pose: Pose, nowMs: number, isTeleport = false): void {
    const pauseMs = nowMs - this.#setAtMs;
    const isAfterRest = pauseMs > LONGEST_FRAME_MS;
    if (isAfterRest) {
      this.standUntil(nowMs - USUAL_FRAME_MS);
      this.#velocity = { x: 0, y: 0 };
      this.#slowFrameMs = USUAL_FRAME_MS;
    } else if (pauseMs >= 1) {
      this.#timeFrame(pauseMs);
    }
    const last = this.newest;
    const isSudden = this.#followMove(
      pose.x - last.x,
      pose.y - last.y,
      isAfterRest ? USUAL_FRAME_MS : pauseMs,
    );
    if (isTeleport || isSudden)
      this.#keyframes = [{ ...pose, atMs: nowMs, teleports: (last.teleports + 1) % 10 }];
    else this.#push({ ...pose, atMs: nowMs, teleports: last.teleports });
    if (!samePose(pose, last)) this.changedAtMs = nowMs;
    this.#setAtMs = nowMs;
  }

  standUntil(atMs: number): void {
    if (atMs > this.newest.atMs) this.#push({ ...this.newest, atMs });
  }

  /** `undefined` before the trail begins. */
  at(atMs: number): Keyframe | undefined {
    const index = this.#keyframes.findLastIndex((keyframe) => keyframe.atMs <= atMs);
    const [before, after] = [this.#keyframes[index], this.#keyframes[index + 1]];
    return before && after ? interpolate(before, after, atMs) : before;
  }

  #timeFrame(frameMs: number): void {
    const keptMs = this.#timedMs === 0 ? 0 : this.#slowFrameMs * (1 - frameMs / FRAME_MEMORY_MS);
    this.#slowFrameMs = Math.max(frameMs, keptMs);
    this.#timedMs = Math.min(this.#timedMs + frameMs, FRAME_MEMORY_MS);
    this.frameMs += ((frameMs - this.frameMs) * frameMs) / this.#timedMs;
  }

  #push(keyframe: Keyframe): void {
    const keyframes = this.#keyframes;
    if (this.newest.atMs - (keyframes.at(-2)?.atMs ?? -Infinity) < SHORTEST_FRAME_MS) keyframes.pop();
    if (keyframes.push(keyframe) > MAX_KEYFRAMES) keyframes.shift();
  }

  /** Returns whether the move was too sudden to be anything but a teleport. */
  #followMove(dx: number, dy: number, durationMs: number): boolean {
    const { x, y } = this.#velocity;
    const lengthPx = Math.hypot(dx, dy);
    const surprisePx = Math.hypot(dx - x * durationMs, dy - y * durationMs);
    const limitPx = TELEPORT.px + TELEPORT.morePxPerMs * durationMs;
    if (durationMs >= 1) this.#velocity = { x: dx / durationMs, y: dy / durationMs };
    return lengthPx > limitPx && surprisePx > Math.max(limitPx, lengthPx / 2);
  }
}
