import { sharedClock } from '../../../peer/games/index.ts';
import type { History } from '../history.ts';
import type { LibraryPeer, Participant } from '../participant.ts';
import type { Sprite } from '../sprite.ts';
import type { Actor } from './actor.ts';

/** Every peer runs the shared clock, and reads it whenever a variable changes. */
export class Clocks implements Actor {
  static chance = () => 0.35;
  readonly setbacks: { by: Participant; byMs: number }[] = [];

  constructor(readonly history: History) {}

  start(by: LibraryPeer) {
    const clock = sharedClock(by.peer);
    by.peer.on(
      'variable',
      this.#reader(by, () => clock.now()),
    );
  }

  startSprite(by: Sprite) {
    by.player.project.call('start the shared clock');
    by.keepLooking(this.#reader(by, () => by.clockMs));
  }

  #reader(by: Participant, read: () => number) {
    let lastMs = 0;
    return () => {
      const nowMs = read();
      if (!(nowMs >= lastMs)) this.setbacks.push({ by, byMs: lastMs - nowMs });
      lastMs = nowMs;
    };
  }
}
