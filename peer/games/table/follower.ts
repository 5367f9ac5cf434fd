import { isPresent } from '../per-peer.ts';
import { type Ballot, isSameBallot } from './ballot.ts';
import type { Announcement } from './branch.ts';
import type { TableContext } from './context.ts';
import type { MessageOf, Request } from './messages.ts';

const MAX_BACKOFF = 8;

/** The role of everybody at a table but its keeper: checks the keeper's events, and notices when it has gone. */
export class Follower<State, Move> {
  /** The keeper's, or that of a candidate for whom we have voted. */
  readonly ballot: Ballot;
  /** Whether the keeper has numbered an event that the rules forbid. */
  cheated = false;
  /** As the keeper last said. */
  isolated = false;
  readonly #context: TableContext<State, Move>;
  #heardAtMs: number;
  #behindSinceMs: number | undefined;
  #undelivered: { sinceMs: number } | undefined;

  constructor(context: TableContext<State, Move>, ballot: Ballot) {
    this.#context = context;
    this.ballot = ballot;
    this.#heardAtMs = context.peer.clock.now();
  }

  /** False from a vote until the winner's snapshot. */
  get isInStep(): boolean {
    return isSameBallot(this.#context.log.ballot, this.ballot);
  }

  get hasLostKeeper(): boolean {
    const { peer, log, presence, timings } = this.#context;
    const { keeperId, term } = this.ballot;
    const nowMs = peer.clock.now();
    if (!isPresent(peer, keeperId) || this.cheated) return true;
    if (!this.isInStep) {
      // Each election that fails gives the next one longer, so that a slow link still sees one through.
      const backoff = Math.min(2 ** Math.max(term - (log.ballot?.term ?? term) - 1, 0), MAX_BACKOFF);
      return nowMs - this.#heardAtMs > backoff * timings.silenceMs;
    }
    const silentMs = nowMs - Math.max(this.#heardAtMs, presence.heardAtMs(keeperId));
    return (
      !log.head.member(keeperId) || silentMs > timings.silenceMs || nowMs - this.#heardAtMs > timings.expiryMs
    );
  }

  /** A keeper who is heard may still be deaf. And one who only watches is a risk that the players need not run. */
  get wantsOtherKeeper(): boolean {
    const { peer, log, timings } = this.#context;
    const isDeaf = peer.clock.now() - (this.#undelivered?.sinceMs ?? Infinity) > timings.silenceMs;
    const onlyWatches =
      this.isInStep && log.head.isPlayer(peer.id) && !log.head.isPlayer(this.ballot.keeperId);
    return this.hasLostKeeper || isDeaf || onlyWatches;
  }

  /** Time for which we were offline or asleep is not the keeper's silence. */
  resume(): void {
    this.#heardAtMs = this.#context.peer.clock.now();
    if (this.#undelivered) this.#undelivered.sinceMs = Math.max(this.#undelivered.sinceMs, this.#heardAtMs);
  }

  async request(request: Request): Promise<boolean> {
    if (!this.isInStep) return false;
    const { peer, send } = this.#context;
    const undelivered = { sinceMs: Infinity };
    this.#undelivered = undelivered;
    // The wait for our turn on a busy link is no fault of the keeper's.
    const arrived = await send(this.ballot.keeperId, request, () => {
      undelivered.sinceMs = Math.min(undelivered.sinceMs, peer.clock.now());
    });
    if (this.#undelivered === undelivered) this.#undelivered = undefined;
    return arrived;
  }

  /** Returns whether we need a snapshot, since events that the keeper has numbered are not reaching us. */
  hear({ seq, isolated }: Announcement): boolean {
    const { peer, log, timings } = this.#context;
    const nowMs = peer.clock.now();
    this.#heardAtMs = nowMs;
    this.isolated = isolated;
    this.#behindSinceMs = !this.isInStep || seq > log.head.seq ? (this.#behindSinceMs ?? nowMs) : undefined;
    return nowMs - (this.#behindSinceMs ?? nowMs) >= (this.isInStep ? timings.retryMs : timings.lagMs / 2);
  }

  /** Returns whether we need a snapshot, since there is a gap before these events. */
  apply([, term, firstSeq, askedSeats, events]: MessageOf<'events'>): boolean {
    const { peer, log } = this.#context;
    if (term !== this.ballot.term || !this.isInStep || !log.head.member(this.ballot.keeperId)) return false;
    if (firstSeq > log.head.seq + 1) return true;
    this.#heardAtMs = peer.clock.now();
    this.#behindSinceMs = undefined;
    const ledgers = [log.head];
    try {
      for (const event of events.slice(log.head.seq + 1 - firstSeq)) {
        ledgers.push((ledgers.at(-1) ?? log.head).after(event));
      }
    } catch {
      this.cheated = true;
      return false;
    }
    const { seq, seats } = ledgers.at(-1) ?? log.head;
    const seat = seats.findIndex((player) => player?.user.id === peer.id);
    if (seat >= 0 && askedSeats & (1 << seat)) this.acknowledge(seq);
    for (const ledger of ledgers.slice(1)) log.commit(ledger);
    return false;
  }

  acknowledge(seq: number): void {
    void this.#context.send(this.ballot.keeperId, ['ack', this.ballot.term, seq]);
  }
}
