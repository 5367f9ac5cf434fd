import { sharedClock } from '../../../peer/games/index.ts';
import type { History } from '../history.ts';
import type { LibraryPeer } from '../participant.ts';
import type { Actor } from './actor.ts';

/** Every peer runs the shared clock, and reads it whenever a variable changes. */
export class Clocks implements Actor {
  static chance = () => 0.35;
  readonly setbacks: { by: LibraryPeer; byMs: number }[] = [];

  constructor(readonly history: History) {}

  start(by: LibraryPeer) {
    const clock = sharedClock(by.peer);
    let lastMs = 0;
    by.peer.on('variable', () => {
      const nowMs = clock.now();
      if (!(nowMs >= lastMs)) this.setbacks.push({ by, byMs: lastMs - nowMs });
      lastMs = nowMs;
    });
  }
}
