import type { Peer } from '../../index.ts';

export interface Timings {
  /** A message has nearly always arrived by then. Raising it makes buzzers and deadlines slower to decide. */
  readonly lagMs: number;
  /** How long news that can wait is kept back, to share a message with later news. */
  readonly batchMs: number;
  /** Newcomers who come within so long of each other share one snapshot. */
  readonly gatherMs: number;
  readonly announceMs: number;
  /** A keeper who writes nothing, or takes no move, for so long is replaced. A false alarm costs a snapshot. */
  readonly silenceMs: number;
  /** An announcement that is not renewed within so long no longer counts. */
  readonly expiryMs: number;
  /** How long to wait for an answer before asking again. */
  readonly retryMs: number;
  /** A move fails after so long: more than a seat is held, and than a crowd's turns at the classic lock take. */
  readonly giveUpMs: number;
}

/** The classic link carries about 1.5 frames a second for the whole room. */
export const TIMINGS: Record<Peer['link'], Timings> = {
  lanes: {
    lagMs: 2000,
    batchMs: 0,
    gatherMs: 500,
    announceMs: 2000,
    silenceMs: 5000,
    expiryMs: 12_000,
    retryMs: 8000,
    giveUpMs: 120_000,
  },
  classic: {
    lagMs: 8000,
    batchMs: 10_000,
    gatherMs: 1000,
    announceMs: 2500,
    silenceMs: 18_000,
    expiryMs: 18_000,
    retryMs: 30_000,
    giveUpMs: 600_000,
  },
};

export const TICK_MS = 500;
export const SEAT_HOLD_MS = 60_000;
