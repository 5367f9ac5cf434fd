import type { User } from '../../../protocol/user.ts';
import type { Beacon } from '../../index.ts';
import { tagOf } from '../per-peer.ts';
import { type ClockBeacon, LAG_MODULUS_MS, type Report } from './clock-beacon.ts';
import { LagMeter } from './lag-meter.ts';
import { type Line, lagAt } from './line-fit.ts';
import { MIN_SAMPLES } from './pace.ts';

/** A reference's shared time, as seen from here. */
export interface Estimate {
  /** Its shared time less our own clock. */
  readonly offsetMs: number;
  readonly drift: number;
  readonly roundTripMs: number;
  readonly uncertaintyMs: number;
  /** The samples behind it, in the direction that has fewer. */
  readonly count: number;
}

/** The standard link's jitter, which stands in for the real one while samples are few. */
const ASSUMED_JITTER_MS = 25;
/** A mean drift beyond this is more likely our own link's delay changing. */
const MAX_MEAN_DRIFT = 100e-6;

/**
 * Another peer that runs the clock. Everybody measures everybody, since beacons reach all anyway:
 * whoever becomes the reference next has been measured already, in both directions.
 */
export class Neighbour {
  readonly user: User;
  said: ClockBeacon;
  heardAtMs: number;
  reportedAtMs = -Infinity;
  readonly #inbound: LagMeter;
  #outbound: (Line & { count: number }) | undefined;

  constructor({ from, writtenAtMs, receivedAtMs }: Beacon, said: ClockBeacon) {
    this.user = from;
    this.said = said;
    this.heardAtMs = receivedAtMs;
    this.#inbound = new LagMeter({ atMs: receivedAtMs, lagMs: receivedAtMs - writtenAtMs });
  }

  /** How much faster their own clock runs than ours, as a fraction. */
  get drift(): number {
    return -this.#inbound.line.slope;
  }

  /** A report that came any sooner would be of no use, and would cost them their turn. */
  get isMeasured(): boolean {
    return this.#inbound.count >= MIN_SAMPLES;
  }

  hear({ writtenAtMs, receivedAtMs }: Beacon, said: ClockBeacon, ownTag: number): void {
    this.said = said;
    this.heardAtMs = receivedAtMs;
    this.#inbound.add({ atMs: receivedAtMs, lagMs: receivedAtMs - writtenAtMs });
    const report = said.reports.find(({ tag }) => tag === ownTag);
    if (report) this.#outbound = { ...report, atMs: receivedAtMs };
  }

  report(nowMs: number): Report {
    this.reportedAtMs = nowMs;
    const { line, count } = this.#inbound;
    return { tag: tagOf(this.user.id), lagMs: lagAt(line, nowMs), slope: line.slope, count };
  }

  /** Their time is the time they wrote plus half the round trip, and the two lags add up to that trip. */
  estimate(nowMs: number): Estimate | undefined {
    const count = Math.min(this.#inbound.count, this.#outbound?.count ?? 0);
    if (this.said.role !== 'reference' || !this.#outbound || count < MIN_SAMPLES) return undefined;
    const inbound = this.#inbound.line;
    const sumMs = lagAt(inbound, nowMs) + lagAt(this.#outbound, nowMs);
    const roundTripMs = sumMs - Math.round(sumMs / LAG_MODULUS_MS) * LAG_MODULUS_MS;
    // One of the clocks has stepped, and only one direction shows it so far.
    if (roundTripMs < -2 * ASSUMED_JITTER_MS) return undefined;
    const jitterMs = inbound.jitterMs + ASSUMED_JITTER_MS / count;
    return {
      offsetMs: this.said.offsetMs - lagAt(inbound, nowMs) + roundTripMs / 2,
      drift: (this.#outbound.slope - inbound.slope) / 2,
      roundTripMs: Math.max(roundTripMs, 0),
      // Two standard errors, at the far end of two fitted lines of which we take the mean.
      uncertaintyMs: (2 * Math.SQRT2 * jitterMs) / Math.sqrt(count),
      count,
    };
  }
}

/** Of these peers' clocks and ours together. Their mean rate is a better guess at the true rate than ours alone. */
export function meanDrift(neighbours: readonly Neighbour[]): number {
  const mean = neighbours.reduce((sum, { drift }) => sum + drift, 0) / (neighbours.length + 1);
  return Math.min(Math.max(mean, -MAX_MEAN_DRIFT), MAX_MEAN_DRIFT);
}
