import { fitLine, type Sample } from './line-fit.ts';
import { MIN_GATE_MS } from './pace.ts';

/** Ten minutes' worth once settled: long enough to measure drift, short enough to follow its changes. */
const MAX_SAMPLES = 255;
/** So many late samples that agree with each other mean that the lag itself has changed. */
const LATE_RUN = 8;
/** Fitting is most of the clock's work, and among many samples a few more change little. */
const MANY_SAMPLES = 30;
const REFIT_MS = 1000;

/**
 * Measures one direction from one peer. A lag is the arrival on our clock less the writing on theirs:
 * the link's delay plus the difference between the clocks.
 */
export class LagMeter {
  #samples: Sample[] = [];
  #late: Sample[] = [];
  #usualMs = 0;
  #spreadMs = 0;
  #fit: ReturnType<typeof fitLine> | undefined;
  #refitAtMs = -Infinity;

  constructor(first: Sample) {
    this.#restart([first]);
  }

  get count(): number {
    return this.#samples.length;
  }

  get line(): ReturnType<typeof fitLine> {
    this.#fit ??= fitLine(this.#samples);
    return this.#fit;
  }

  add(sample: Sample): void {
    const gateMs = Math.max(MIN_GATE_MS, 5 * this.#spreadMs);
    const offMs = sample.lagMs - this.#usualMs;
    // Nothing arrives early by accident, so then it is the older samples that are wrong.
    if (offMs < -gateMs) this.#restart([sample]);
    else if (offMs > gateMs) this.#addLate(sample, gateMs);
    else {
      this.#samples.push(sample);
      if (this.#samples.length > MAX_SAMPLES) this.#samples.shift();
      const weight = 1 / Math.min(this.#samples.length, 16);
      this.#usualMs += weight * offMs;
      this.#spreadMs += weight * (Math.abs(offMs) - this.#spreadMs);
      this.#late = [];
      if (this.#samples.length > MANY_SAMPLES && sample.atMs < this.#refitAtMs) return;
      this.#fit = undefined;
      this.#refitAtMs = sample.atMs + REFIT_MS;
    }
  }

  /** What a stall held up arrives all at once, with lags far apart, and so never makes a run. */
  #addLate(sample: Sample, gateMs: number): void {
    this.#late = this.#late.filter(({ lagMs }) => Math.abs(lagMs - sample.lagMs) < 2 * gateMs);
    this.#late.push(sample);
    if (this.#late.length >= LATE_RUN) this.#restart(this.#late);
  }

  #restart(samples: Sample[]): void {
    this.#samples = samples;
    this.#late = [];
    this.#fit = undefined;
    this.#usualMs = this.line.lagMs;
    this.#spreadMs = this.line.jitterMs;
  }
}
