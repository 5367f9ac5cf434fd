import { isPresent } from '../per-peer.ts';
import { type Branch, beats } from './branch.ts';
import type { TableContext } from './context.ts';
import type { Event } from './messages.ts';

/** The role of everybody at a table but its keeper: checks the keeper's events, and notices when it has gone. */
export class Follower<State, Move> {
  readonly keeperId: string;
  readonly term: number;
  readonly #context: TableContext<State, Move>;
  #heardAtMs: number;
  #behindSinceMs: number | undefined;
  #lostKeeperAtMs: number | undefined;
  #cheated = false;
  #deposed = false;

  constructor(context: TableContext<State, Move>, { keeperId, term }: Branch) {
    this.#context = context;
    this.keeperId = keeperId;
    this.term = term;
    this.#heardAtMs = context.peer.clock.now();
  }

  /** Whether the keeper has numbered an event that the rules forbid. */
  get cheated(): boolean {
    return this.#cheated;
  }

  isOwn({ keeperId, term }: Pick<Branch, 'keeperId' | 'term'>): boolean {
    return keeperId === this.keeperId && term === this.term;
  }

  /** Without a keeper, any branch will do that loses none of our moves. */
  prefers(branch: Branch): boolean {
    const { ledger } = this.#context;
    if (branch.keeperId === this.keeperId && branch.term > this.term) this.#deposed = true;
    if (!this.#hasLostKeeper()) return beats(branch, ledger.branch(this.keeperId, this.term));
    if (branch.moves < ledger.moves) return false;
    this.#lostKeeperAtMs = undefined;
    return true;
  }

  /** Time for which we were offline or asleep is not the keeper's silence. */
  resetTimeouts(): void {
    this.#heardAtMs = this.#context.peer.clock.now();
    this.#lostKeeperAtMs = undefined;
  }

  /** Returns whether we need a snapshot, since events that the keeper has numbered are not reaching us. */
  hear({ seq }: Branch, nowMs: number): boolean {
    this.#heardAtMs = nowMs;
    this.#behindSinceMs = seq > this.#context.ledger.seq ? (this.#behindSinceMs ?? nowMs) : undefined;
    return nowMs - (this.#behindSinceMs ?? nowMs) >= this.#context.timings.retryMs;
  }

  /** Returns whether we need a snapshot, since there is a gap before these events. */
  apply(firstSeq: number, events: readonly Event[], nowMs: number): boolean {
    if (firstSeq > this.#context.ledger.seq + 1) return true;
    this.#heardAtMs = nowMs;
    this.#behindSinceMs = undefined;
    for (const event of events.slice(this.#context.ledger.seq + 1 - firstSeq)) {
      try {
        this.#context.commit(this.#context.ledger.after(event));
      } catch {
        this.#cheated = true;
        break;
      }
    }
    return false;
  }

  /** Members step in one after another: players in seat order, then spectators in order of arrival. */
  shouldTakeOver(nowMs: number): boolean {
    const { peer, ledger, timings } = this.#context;
    this.#lostKeeperAtMs = this.#hasLostKeeper() ? (this.#lostKeeperAtMs ?? nowMs) : undefined;
    if (this.#lostKeeperAtMs === undefined) return false;
    const successors = ledger.members
      .filter(({ user }) => user.id !== this.keeperId && isPresent(peer, user.id))
      .sort((a, b) => (a.seat ?? ledger.seats.length) - (b.seat ?? ledger.seats.length));
    const rank = successors.findIndex(({ user }) => user.id === peer.id);
    return nowMs - this.#lostKeeperAtMs >= (rank < 0 ? successors.length : rank) * timings.lagMs;
  }

  #hasLostKeeper(): boolean {
    const { peer, ledger, timings } = this.#context;
    const left = !isPresent(peer, this.keeperId) || !ledger.member(this.keeperId);
    return left || this.#cheated || this.#deposed || peer.clock.now() - this.#heardAtMs > timings.silenceMs;
  }
}
