import { isPresent } from '../per-peer.ts';
import { type Branch, beats } from './branch.ts';
import type { Event } from './messages.ts';
import type { Site } from './site.ts';

/** The role of everybody at a table but its keeper: checks the keeper's events, and notices when it has gone. */
export class Follower<State, Move> {
  readonly keeperId: string;
  readonly term: number;
  readonly #site: Site<State, Move>;
  #heardAtMs: number;
  #behindSinceMs: number | undefined;
  #orphanedAtMs: number | undefined;
  #cheated = false;
  #deposed = false;

  constructor(site: Site<State, Move>, { keeperId, term }: Branch) {
    this.#site = site;
    this.keeperId = keeperId;
    this.term = term;
    this.#heardAtMs = site.peer.clock.now();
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
    const { ledger } = this.#site;
    if (branch.keeperId === this.keeperId && branch.term > this.term) this.#deposed = true;
    if (!this.#isOrphan()) return beats(branch, ledger.branch(this.keeperId, this.term));
    if (branch.moves < ledger.moves) return false;
    this.#orphanedAtMs = undefined;
    return true;
  }

  /** Time for which we were offline or asleep is not the keeper's silence. */
  excuseSilence(): void {
    this.#heardAtMs = this.#site.peer.clock.now();
    this.#orphanedAtMs = undefined;
  }

  /** Returns whether we need a snapshot, since events that the keeper has numbered are not reaching us. */
  hear({ seq }: Branch, nowMs: number): boolean {
    this.#heardAtMs = nowMs;
    this.#behindSinceMs = seq > this.#site.ledger.seq ? (this.#behindSinceMs ?? nowMs) : undefined;
    return nowMs - (this.#behindSinceMs ?? nowMs) >= this.#site.pace.patienceMs;
  }

  /** Returns whether we need a snapshot, since there is a gap before these events. */
  apply(firstSeq: number, events: readonly Event[], nowMs: number): boolean {
    if (firstSeq > this.#site.ledger.seq + 1) return true;
    this.#heardAtMs = nowMs;
    this.#behindSinceMs = undefined;
    for (const event of events.slice(this.#site.ledger.seq + 1 - firstSeq)) {
      try {
        this.#site.commit(this.#site.ledger.after(event));
      } catch {
        this.#cheated = true;
        break;
      }
    }
    return false;
  }

  /** Members step in one after another: players in seat order, then spectators in order of arrival. */
  shouldTakeOver(nowMs: number): boolean {
    const { peer, ledger, pace } = this.#site;
    this.#orphanedAtMs = this.#isOrphan() ? (this.#orphanedAtMs ?? nowMs) : undefined;
    if (this.#orphanedAtMs === undefined) return false;
    const heirs = ledger.members
      .filter(({ user }) => user.id !== this.keeperId && isPresent(peer, user.id))
      .sort((a, b) => (a.seat ?? ledger.seats.length) - (b.seat ?? ledger.seats.length));
    const rank = heirs.findIndex(({ user }) => user.id === peer.id);
    return nowMs - this.#orphanedAtMs >= (rank < 0 ? heirs.length : rank) * pace.lagMs;
  }

  #isOrphan(): boolean {
    const { peer, ledger, pace } = this.#site;
    const left = !isPresent(peer, this.keeperId) || !ledger.member(this.keeperId);
    return left || this.#cheated || this.#deposed || peer.clock.now() - this.#heardAtMs > pace.silenceMs;
  }
}
