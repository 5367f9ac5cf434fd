import type { Peer } from '../../index.ts';
import { isPresent } from '../per-peer.ts';
import { SEAT_HOLD_MS } from './timings.ts';

/** After an outage of our own, those who were missing get at least this long to be heard again. */
const LEAST_HOLD_AFTER_OUTAGE_MS = 15_000;

/** How long each member's place is still held. Only time for which we are online and awake counts against it. */
export class Absences {
  readonly #peer: Peer;
  #leftMs = new Map<string, number>();

  constructor(peer: Peer) {
    this.#peer = peer;
  }

  advance(ids: readonly string[], elapsedMs: number): void {
    const absent = ids.filter((id) => !isPresent(this.#peer, id));
    this.#leftMs = new Map(
      absent.map((id) => [id, this.#leftMs.has(id) ? this.leftMs(id) - elapsedMs : SEAT_HOLD_MS]),
    );
  }

  extendAfterOutage(): void {
    for (const [id, leftMs] of this.#leftMs)
      this.#leftMs.set(id, Math.max(leftMs, LEAST_HOLD_AFTER_OUTAGE_MS));
  }

  leftMs(id: string): number {
    return this.#leftMs.get(id) ?? SEAT_HOLD_MS;
  }

  hasExpired(id: string): boolean {
    return this.leftMs(id) <= 0 && !isPresent(this.#peer, id);
  }
}
