import { LruMap } from '../../../common/lru-map.ts';
import { GameError } from '../errors.ts';
import { isPresent } from '../per-peer.ts';
import type { TableContext } from './context.ts';

/** How long a newcomer calls for a table's keeper before it opens the table itself. */
const SEEK_MS = 3000;
const MAX_ASKED = 16;

/** Finds a table's keeper, and asks it for a snapshot. */
export class Seeker<State, Move> {
  wantsSeat: boolean;
  /** The keeper whom we asked last. */
  askedId: string | undefined;
  readonly #context: TableContext<State, Move>;
  readonly #againAtMs = new LruMap<string, number>(MAX_ASKED);
  #askedAtMs = -Infinity;
  #openAtMs = -Infinity;
  /** Whether somebody else opens the table, and sends us its snapshot unasked. */
  #invited = false;

  constructor(context: TableContext<State, Move>, wantsSeat: boolean) {
    this.#context = context;
    this.wantsSeat = wantsSeat;
    this.waitLonger();
  }

  expectSnapshotFrom(id: string): void {
    this.#invited = true;
    this.askedId = id;
    this.#againAtMs.set(id, this.#context.peer.clock.now() + this.#context.timings.retryMs);
  }

  waitLonger(): void {
    this.#openAtMs = this.#context.peer.clock.now() + SEEK_MS;
  }

  /** Returns whether nobody has the table, so that we are to open it. */
  poll(): boolean {
    const { peer, router, clock, name } = this.#context;
    if (this.#invited) return false;
    const heard = router.lastAnnouncement(name);
    const mayBeOpen = peer.users.length > 0 && peer.clock.now() < this.#openAtMs;
    if (heard && !heard.vacant && isPresent(peer, heard.keeperId)) this.ask(heard.keeperId);
    // A table whose keeper has gone stays listed until one of its members takes over.
    else if (heard || mayBeOpen || !clock.isReady) router.seek(name);
    else return true;
    return false;
  }

  ask(id: string): void {
    const { peer, timings, send } = this.#context;
    const nowMs = peer.clock.now();
    // Rival keepers must not make us flood the room.
    if (nowMs < (this.#againAtMs.get(id) ?? -Infinity) || nowMs < this.#askedAtMs + timings.lagMs / 2) return;
    this.askedId = id;
    this.#askedAtMs = nowMs;
    this.#againAtMs.set(id, Infinity);
    void send(id, ['enter', this.wantsSeat]).then((arrived) => {
      const waitMs = arrived ? timings.retryMs : timings.lagMs;
      if (this.#againAtMs.has(id)) this.#againAtMs.set(id, peer.clock.now() + waitMs);
    });
  }

  answeredBy(id: string): void {
    this.#againAtMs.delete(id);
    this.#askedAtMs = -Infinity;
  }

  /** Gives up on a table that we have not entered. */
  fail(why: string): void {
    const { router, name, close } = this.#context;
    if (this.askedId !== undefined) router.sendRefusal(this.askedId, name, ['bye']);
    close(new GameError('refused', `The table ${name} ${why}.`));
  }
}
