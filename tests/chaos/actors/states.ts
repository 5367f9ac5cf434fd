import { randomBytes } from '../../sim/random.ts';
import type { History } from '../history.ts';
import type { LibraryPeer } from '../participant.ts';
import type { Actor, Tick } from './actor.ts';

/** Sets numbered states, of which a few need several frames. */
export class States implements Actor {
  static chance = () => 1;
  readonly seen: { by: LibraryPeer; fromId: string; serial: number }[] = [];
  readonly lastSet = new Map<LibraryPeer, number>();

  constructor(readonly history: History) {}

  start(by: LibraryPeer) {
    by.peer.on('state', ({ from, data }) => this.seen.push({ by, fromId: from.id, serial: data[0] }));
  }

  act({ chosen, conditions, happens }: Tick) {
    if (!happens(conditions.sendsPerSecond / 8)) return;
    const { random } = this.history.world;
    const serial = (this.lastSet.get(chosen) ?? 0) + 1;
    this.lastSet.set(chosen, serial);
    chosen.peer.setState([serial, ...randomBytes(random() < 0.9 ? 2 : 120, random)]);
  }
}
