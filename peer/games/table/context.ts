import type { Peer } from '../../index.ts';
import type { SharedClock } from '../clock/types.ts';
import type { GameError } from '../errors.ts';
import type { Absences } from './absences.ts';
import type { Log } from './log.ts';
import type { Message } from './messages.ts';
import type { Presence } from './presence.ts';
import type { Rivalry } from './rivalry.ts';
import type { Router } from './router.ts';
import type { Timings } from './timings.ts';

/** One peer's place at one table: what all the parts of it share. */
export interface TableContext<State, Move> {
  readonly peer: Peer;
  readonly router: Router;
  readonly presence: Presence;
  readonly clock: SharedClock;
  readonly timings: Timings;
  readonly name: string;
  readonly log: Log<State, Move>;
  readonly absences: Absences;
  readonly rivalry: Rivalry;
  /** The shared time, as events carry it. */
  sharedMs(): number;
  /** Without an error, because we chose to leave. */
  close(error?: GameError): void;
  /** Resolves with whether the message is known to have arrived. */
  send(id: string, message: Message, onWritten?: () => void): Promise<boolean>;
}
