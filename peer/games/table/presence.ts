import { LruMap } from '../../../common/lru-map.ts';
import { attach } from '../../client/attach.ts';
import type { Peer } from '../../index.ts';
import { Goodbyes } from './goodbyes.ts';

const MAX_REMEMBERED = 256;

/** What one peer knows of the others in its room, beyond who is listed. */
export class Presence {
  /** Users who fell silent since anything of ours last got through. */
  lostInARow = 0;
  readonly #goodbyes = new LruMap<string, true>(MAX_REMEMBERED);
  readonly #replacements = new LruMap<string, string>(MAX_REMEMBERED);
  readonly #heardAtMs = new Map<string, number>();

  constructor(peer: Peer) {
    // Whoever is at a table runs the shared clock, whose beacons serve as a heartbeat.
    peer.on('beacon', ({ from }) => this.#heardAtMs.set(from.id, peer.clock.now()));
    peer.on('join', () => this.noteDelivery());
    peer.on('leave', ({ user, reason }) => {
      this.#heardAtMs.delete(user.id);
      if (reason !== 'left' && reason !== 'replaced') this.lostInARow++;
    });
    attach(peer, Goodbyes, (id: string) => this.#goodbyes.set(id, true));
    peer.on('replace', ({ user, by }) => this.#replacements.set(user.id, by.id));
  }

  noteDelivery(): void {
    this.lostInARow = 0;
  }

  heardAtMs(id: string): number {
    return this.#heardAtMs.get(id) ?? -Infinity;
  }

  saidGoodbye(id: string): boolean {
    return this.#goodbyes.get(id) !== undefined;
  }

  /** Whether that peer is known to run no more, which silence alone never shows. */
  hasEnded(id: string): boolean {
    return this.saidGoodbye(id) || this.currentId(id) !== id;
  }

  /** The id under which that peer's user goes now, after any number of reloads. */
  currentId(id: string): string {
    const seen = new Set<string>();
    let current = id;
    while (!seen.has(current)) {
      seen.add(current);
      current = this.#replacements.get(current) ?? current;
    }
    return current;
  }
}
