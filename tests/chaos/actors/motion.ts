import type { Pose } from '../../../peer/games/index.ts';
import { pick } from '../../sim/random.ts';
import type { History } from '../history.ts';
import type { LibraryPeer, Participant } from '../participant.ts';
import type { Sprite } from '../sprite.ts';
import type { Actor, Tick } from './actor.ts';

export const LEVEL_PX = 1000;
/** Longer than the slowest walker's frame. A step that shares a frame with a leap does not part it from the next. */
const LEAP_PAUSE_MS = 250;

/** Players take short walks along x, and teleport between levels in y. Their numbers are a count of steps, the level and a third. */
export class Motion implements Actor {
  static chance = () => 0.35;
  /** With no pose, the reader has just dropped that user from its list. */
  readonly seen: { by: Participant; fromId: string; pose?: Pose }[] = [];
  readonly lastSet = new Map<Participant, Pose>();
  readonly #walking = new Set<Participant>();
  readonly #justLeapt = new Set<Participant>();
  readonly #leaptAtMs = new Map<Participant, number>();

  constructor(readonly history: History) {}

  start(by: LibraryPeer) {
    by.peer.on('leave', ({ user }) => this.seen.push({ by, fromId: user.id }));
    this.#step(by, 0, 0);
  }

  startSprite(by: Sprite) {
    by.keepLooking(() => {
      for (const fromId of by.player.awayIds) this.seen.push({ by, fromId });
    });
    this.#step(by, 0, 0);
  }

  act({ chosen, happens }: Tick) {
    const { random } = this.history.world;
    for (const one of [chosen, ...this.history.awakeSprites]) {
      this.look(one);
      if (this.#walking.has(one) || !happens(2)) continue;
      this.#walking.add(one);
      this.#walk(one, 3000 * random(), pick([10, 33, 33, 200], random), random() - 0.5);
    }
  }

  /** Someone who stands still all through the storm is asked for; this step is news. */
  actAfterHealing() {
    for (const peer of [...this.history.livingPeers.slice(0, 3), ...this.history.awakeSprites.slice(1)])
      this.#step(peer, 1, 0);
  }

  look(by: Participant) {
    for (const fromId of by.listedIds) {
      const pose = by.motion.get(fromId);
      if (pose) this.seen.push({ by, fromId, pose });
    }
  }

  #walk(walker: Participant, leftMs: number, frameMs: number, pxPerMs: number) {
    // Two like leaps in a row are a fast walk, and rightly glide.
    const { random, nowMs } = this.history.world;
    const hasPaused = nowMs >= (this.#leaptAtMs.get(walker) ?? -Infinity) + LEAP_PAUSE_MS;
    const leaps = random() < frameMs / 4000 && !this.#justLeapt.has(walker) && hasPaused;
    if (leaps) this.#leaptAtMs.set(walker, nowMs);
    if (leaps) this.#justLeapt.add(walker);
    else this.#justLeapt.delete(walker);
    this.#step(walker, pxPerMs * frameMs, leaps ? 1 : 0);
    if (leftMs <= 0) this.#walking.delete(walker);
    else walker.after(frameMs, () => this.#walk(walker, leftMs - frameMs, frameMs, pxPerMs));
  }

  #step(walker: Participant, px: number, levels: number) {
    const { x = 0, numbers: [steps, lastLevel] = [0, 0] } = this.lastSet.get(walker) ?? {};
    const level = lastLevel + levels;
    const pose = {
      x: Math.round(x + px) + 0,
      y: level * LEVEL_PX,
      direction: steps % 180,
      costume: level,
      numbers: [steps + 1, level, 1],
    };
    this.lastSet.set(walker, pose);
    walker.motion.set(pose);
  }
}
