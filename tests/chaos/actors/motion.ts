import { type Pose, sharedMotion } from '../../../peer/games/index.ts';
import { pick } from '../../sim/random.ts';
import type { History } from '../history.ts';
import type { LibraryPeer } from '../participant.ts';
import type { Actor, Tick } from './actor.ts';

export const LEVEL_PX = 1000;

/** Players take short walks along x, and teleport between levels in y. Their numbers are a count of steps, and the level. */
export class Motion implements Actor {
  static chance = () => 0.35;
  /** With no pose, the reader has just dropped that user from its list. */
  readonly seen: { by: LibraryPeer; fromId: string; pose?: Pose }[] = [];
  readonly lastSet = new Map<LibraryPeer, Pose>();
  readonly #walking = new Set<LibraryPeer>();

  constructor(readonly history: History) {}

  start(by: LibraryPeer) {
    by.peer.on('leave', ({ user }) => this.seen.push({ by, fromId: user.id }));
    this.#step(by, 0, 0);
  }

  act({ chosen, happens }: Tick) {
    this.look(chosen);
    if (this.#walking.has(chosen) || !happens(2)) return;
    const { random } = this.history.world;
    this.#walking.add(chosen);
    this.#walk(chosen, 3000 * random(), pick([10, 33, 33, 200], random), random() - 0.5);
  }

  /** Someone who stands still all through the storm is asked for; this step is news. */
  actAfterHealing() {
    for (const peer of this.history.livingPeers.slice(0, 3)) this.#step(peer, 1, 0);
  }

  look(by: LibraryPeer) {
    for (const fromId of by.listedIds) {
      const pose = sharedMotion(by.peer).get(fromId);
      if (pose) this.seen.push({ by, fromId, pose });
    }
  }

  #walk(walker: LibraryPeer, leftMs: number, frameMs: number, pxPerMs: number) {
    this.#step(walker, pxPerMs * frameMs, this.history.world.random() < frameMs / 4000 ? 1 : 0);
    if (leftMs <= 0) this.#walking.delete(walker);
    else walker.peer.clock.after(frameMs, () => this.#walk(walker, leftMs - frameMs, frameMs, pxPerMs));
  }

  #step(walker: LibraryPeer, px: number, levels: number) {
    const { x = 0, numbers: [steps, lastLevel] = [0, 0] } = this.lastSet.get(walker) ?? {};
    const level = lastLevel + levels;
    const pose = {
      x: Math.round(x + px) + 0,
      y: level * LEVEL_PX,
      direction: steps % 180,
      costume: level,
      numbers: [steps + 1, level],
    };
    this.lastSet.set(walker, pose);
    sharedMotion(walker.peer).set(pose);
  }
}
