import { isPresent } from '../per-peer.ts';
import { type Ballot, isAhead, type LogPosition } from './ballot.ts';
import type { TableContext } from './context.ts';
import type { Ledger } from './ledger.ts';
import type { MessageOf } from './messages.ts';

export interface Victory<State, Move> {
  readonly ballot: Ballot;
  readonly hadQuorum: boolean;
  /** A voter's log, if it is ahead of ours. */
  readonly ledger: Ledger<State, Move> | undefined;
}

/**
 * Our bid to be the keeper. Any two players may be the only ones who hold a resolved move, so a quorum is all the
 * players but one, and the winner goes on from the furthest of their logs. Our own vote comes last: until then we
 * have promised nothing, so a member who campaigned only because it was cut off can simply follow its keeper again.
 */
export class Campaign<State, Move> {
  readonly ballot: Ballot;
  /** Whether only a later term can get every vote. */
  isOutbid = false;
  readonly #context: TableContext<State, Move>;
  readonly #votes = new Set<string>();
  readonly #abstentions = new Set<string>();
  readonly #askAgainAtMs = new Map<string, number>();
  #furthest: (LogPosition & { ledger: Ledger<State, Move> }) | undefined;

  constructor(context: TableContext<State, Move>, ballot: Ballot) {
    this.#context = context;
    this.ballot = ballot;
  }

  /** Whoever has voted takes no more events, and waits for us. */
  get hasVotes(): boolean {
    return this.#votes.size > 0;
  }

  askForVotes(): void {
    const { peer, log, timings, sharedMs, send } = this.#context;
    const { term, keeperId, seq } = log.position;
    for (const id of this.missingIds()) {
      if (!isPresent(peer, id) || peer.clock.now() < (this.#askAgainAtMs.get(id) ?? -Infinity)) continue;
      this.#askAgainAtMs.set(id, Infinity);
      void send(id, ['elect', this.ballot.epoch, this.ballot.term, sharedMs(), term, keeperId, seq]).then(
        () => this.#askAgainAtMs.set(id, peer.clock.now() + timings.lagMs),
      );
    }
  }

  count(id: string, message: MessageOf<'vote' | 'abstain' | 'outbid'>): void {
    if (message[1] !== this.ballot.term || !this.#askAgainAtMs.has(id)) return;
    if (message[0] === 'abstain') return void this.#abstentions.add(id);
    if (message[0] === 'outbid') {
      this.isOutbid = true;
      return;
    }
    if (message[2]) {
      const [term, keeperId, packed] = message[2];
      const ledger = this.#context.log.head.unpack(packed);
      if (!ledger) return;
      const offered = { term, keeperId, seq: ledger.seq, ledger };
      if (isAhead(offered, this.#best())) this.#furthest = offered;
    }
    this.#votes.add(id);
  }

  get victory(): Victory<State, Move> | undefined {
    const { log } = this.#context;
    const { ledger, keeperId } = this.#best();
    const missingIds = this.missingIds();
    const votes = ledger.voterIds(keeperId).length - missingIds.length;
    // An isolated log lists only us, and those whom it left out may have played on.
    const knowsAllPlayers = ledger !== log.head || !log.isolated;
    const hadQuorum = knowsAllPlayers && missingIds.length <= 1 && votes > missingIds.length;
    const isLastLeft = missingIds.every((id) => this.#abstentions.has(id) || isWrittenOff(this.#context, id));
    return hadQuorum || isLastLeft
      ? { ballot: this.ballot, hadQuorum, ledger: ledger === log.head ? undefined : ledger }
      : undefined;
  }

  #best(): LogPosition & { ledger: Ledger<State, Move> } {
    const { position, head } = this.#context.log;
    return this.#furthest && isAhead(this.#furthest, position)
      ? this.#furthest
      : { ...position, ledger: head };
  }

  /** They may include players whom only a voter's log knows of. */
  missingIds(): string[] {
    const { ledger, keeperId } = this.#best();
    return ledger.voterIds(keeperId).filter((id) => id !== this.#context.peer.id && !this.#votes.has(id));
  }
}

/** Whether there is no more point in waiting for a member. */
export function isWrittenOff<State, Move>(
  { presence, absences }: TableContext<State, Move>,
  id: string,
): boolean {
  return presence.hasEnded(id) || absences.hasExpired(id);
}
