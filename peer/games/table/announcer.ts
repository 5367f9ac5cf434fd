import { tagOf } from '../per-peer.ts';
import type { TableContext } from './context.ts';

/** Tells the room that a table is there. That is the keeper's job, and its members' while it has none. */
export class Announcer<State, Move> {
  readonly #context: TableContext<State, Move>;
  #announceAtMs = -Infinity;
  #announced = '';
  #isSought = false;

  constructor(context: TableContext<State, Move>) {
    this.#context = context;
  }

  onSeeker(): void {
    this.#isSought = true;
  }

  poll(role: 'keeper' | 'keeperless' | 'follower'): void {
    const { peer, router, presence, log, name, timings } = this.#context;
    const { branch, head } = log;
    const isSought = this.#isSought;
    this.#isSought = false;
    if (!branch || role === 'follower') return;
    const vacant = role === 'keeperless';
    // A player who has reloaded is listed at once, and so can find the table again.
    const tags = head.playerIds.map((id) => tagOf(presence.currentId(id)));
    const announced = [vacant, branch.term, ...tags].join();
    const isDue = announced !== this.#announced || peer.clock.now() >= this.#announceAtMs;
    if (!isSought && !(isDue && (!vacant || head.isPlayer(peer.id)))) return;
    this.#announced = announced;
    this.#announceAtMs = peer.clock.now() + timings.announceMs;
    router.announce(name, { ...branch, keeperId: peer.id, seq: head.seq, vacant, tags });
  }
}
