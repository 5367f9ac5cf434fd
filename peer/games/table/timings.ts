import type { Peer } from '../../index.ts';

export interface Timings {
  /** A message has nearly always arrived by then. Raising it makes buzzers and deadlines slower to decide. */
  readonly lagMs: number;
  /** How long news that can wait is held, to share a frame with later news. */
  readonly holdMs: number;
  readonly announceMs: number;
  /** A keeper who is quiet for so long is replaced. A false alarm costs a snapshot for everybody. */
  readonly silenceMs: number;
  /** How long to wait for an answer before asking again. */
  readonly retryMs: number;
}

/** The classic link carries about 1.5 frames a second for the whole room. */
export const TIMINGS: Record<Peer['link'], Timings> = {
  lanes: { lagMs: 2000, holdMs: 0, announceMs: 2000, silenceMs: 12_000, retryMs: 8000 },
  classic: { lagMs: 8000, holdMs: 10_000, announceMs: 2500, silenceMs: 18_000, retryMs: 30_000 },
};

export const TICK_MS = 500;
export const SEAT_HOLD_MS = 60_000;
