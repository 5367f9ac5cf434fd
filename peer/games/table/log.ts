import type { Ballot, LogPosition } from './ballot.ts';
import type { Branch } from './branch.ts';
import type { Ledger } from './ledger.ts';

/**
 * One member's copy of a table. An event is committed once two players hold it under one ballot. So a player commits
 * what the keeper sends as it arrives, and only a keeper has events that are not committed yet.
 */
export class Log<State, Move> {
  /** Under which the log was written. `undefined` until we have a snapshot. */
  ballot: Ballot | undefined;
  /** The latest that we have voted for or heard of. We take no events under an earlier one. */
  promised: Ballot | undefined;
  /** What the application sees. */
  committed: Ledger<State, Move>;
  /** The table after each event that is not committed yet. */
  pending: Ledger<State, Move>[] = [];
  /** We gave up on all the other players, but may be the one who is cut off. No move resolves meanwhile. */
  isolated = false;
  readonly #onCommit: (ledger: Ledger<State, Move>) => void;

  constructor(empty: Ledger<State, Move>, onCommit: (ledger: Ledger<State, Move>) => void) {
    this.committed = empty;
    this.#onCommit = onCommit;
  }

  get head(): Ledger<State, Move> {
    return this.pending.at(-1) ?? this.committed;
  }

  get position(): LogPosition {
    const { term = 0, keeperId = '' } = this.ballot ?? {};
    return { term, keeperId, seq: this.head.seq };
  }

  get branch(): Branch | undefined {
    return this.ballot && this.head.branch(this.ballot, this.committed.moves, this.isolated);
  }

  /** Commits the oldest pending events for as long as they pass the test. */
  commitWhile(isSafe: (next: Ledger<State, Move>) => boolean): void {
    while (this.pending[0] && isSafe(this.pending[0]))
      this.commit(this.pending.shift() as Ledger<State, Move>);
  }

  commit(ledger: Ledger<State, Move>): void {
    this.committed = ledger;
    this.#onCommit(ledger);
  }

  /** Puts a keeper's snapshot in the place of all that we had. */
  restart(ballot: Ballot, ledger: Ledger<State, Move>): void {
    Object.assign(this, { ballot, promised: ballot, pending: [], isolated: false });
    this.commit(ledger);
  }
}
