import { GameError } from '../errors.ts';
import { isPresent } from '../per-peer.ts';
import type { TableContext } from './context.ts';
import { SEAT_HOLD_MS } from './timings.ts';

/** How long a newcomer calls for a table's keeper before it opens the table itself. */
const SEEK_MS = 3000;

/** Finds a table's keeper, and asks it for a snapshot. */
export class Seeker<State, Move> {
  wantsSeat: boolean;
  readonly #context: TableContext<State, Move>;
  #asked: { id: string; atMs: number; againAtMs: number } | undefined;
  #openAtMs = -Infinity;
  /** Whether somebody else opens the table, and sends us its snapshot unasked. */
  #invited = false;

  constructor(context: TableContext<State, Move>, wantsSeat: boolean) {
    this.#context = context;
    this.wantsSeat = wantsSeat;
    this.waitLonger();
  }

  get askedId(): string | undefined {
    return this.#asked?.id;
  }

  expectSnapshotFrom(id: string): void {
    this.#invited = true;
    const atMs = this.#context.peer.clock.now();
    this.#asked = { id, atMs, againAtMs: atMs + this.#context.timings.retryMs };
  }

  waitLonger(): void {
    this.#openAtMs = this.#context.peer.clock.now() + SEEK_MS;
  }

  /** Returns whether nobody has the table, so that we are to open it. */
  poll(): boolean {
    const { peer, router, clock, name } = this.#context;
    if (this.#invited) return false;
    const heard = router.lastAnnouncement(name);
    const awaitsAnswer = this.#awaitsAnswer();
    if (awaitsAnswer) this.waitLonger();
    const mayBeOpen = awaitsAnswer || (peer.users.length > 0 && peer.clock.now() < this.#openAtMs);
    if (heard && !heard.vacant && isPresent(peer, heard.keeperId)) this.ask(heard.keeperId);
    // A table whose keeper has gone stays listed until one of its members takes over.
    else if (heard || mayBeOpen || !clock.isReady) router.seek(name);
    else return true;
    return false;
  }

  /** One question is open at a time, so that rival keepers do not make us flood the room. */
  ask(id: string, mayBeInStep = false): void {
    const { peer, timings, send } = this.#context;
    const last = this.#asked;
    if (last && peer.clock.now() < last.againAtMs && (last.id === id || isPresent(peer, last.id))) return;
    const asked = { id, atMs: peer.clock.now(), againAtMs: Infinity };
    this.#asked = asked;
    void send(id, ['enter', this.wantsSeat, mayBeInStep]).then((arrived) => {
      asked.againAtMs = peer.clock.now() + (arrived ? timings.retryMs : timings.lagMs);
    });
  }

  answered(): void {
    this.#asked = undefined;
  }

  /** Gives up on a table whose snapshot we cannot get or use. */
  fail(why: string): void {
    const { router, name, close } = this.#context;
    if (this.askedId !== undefined) router.sendRefusal(this.askedId, name, ['bye']);
    close(new GameError('refused', `The table ${name} ${why}.`));
  }

  /** A keeper who has fallen silent since we asked may be playing on, out of our hearing. */
  #awaitsAnswer(): boolean {
    const { peer, presence } = this.#context;
    if (!this.#asked || presence.hasEnded(this.#asked.id)) return false;
    const { id, atMs, againAtMs } = this.#asked;
    return peer.clock.now() < (isPresent(peer, id) ? againAtMs : atMs + SEAT_HOLD_MS);
  }
}
