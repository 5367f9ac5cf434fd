import type { Peer } from '../../index.ts';
import type { SharedClock } from '../clock/types.ts';
import type { GameError } from '../errors.ts';
import type { Ledger } from './ledger.ts';
import type { Message } from './messages.ts';
import type { Router } from './router.ts';
import type { Timings } from './timings.ts';

/** One peer's place at one table: what its keeper, follower and request queue share. */
export interface TableContext<State, Move> {
  readonly peer: Peer;
  readonly router: Router;
  readonly clock: SharedClock;
  readonly timings: Timings;
  readonly name: string;
  readonly ledger: Ledger<State, Move>;
  commit(ledger: Ledger<State, Move>): void;
  /** Without an error, because we chose to leave. */
  close(error?: GameError): void;
  /** Resolves with whether the message is known to have arrived. */
  send(id: string, message: Message): Promise<boolean>;
}
