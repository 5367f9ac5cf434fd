const STANDARD_MS = 250;
/** Before anything is measured, retrying early costs less than waiting on a guess that is too long. */
const LONGEST_GUESSED_TIMEOUT_MS = 1200;
const LONGEST_GUESS_MS = 20_000;
/** Raising it steadies the estimate, and makes it slower to follow a link that has changed. */
const KEPT_SAMPLES = 7;
const MARGIN_MS = 50;

/**
 * The time to one peer and back: guessed from the greetings, then the median of recent samples. A mean would not
 * do, since an acknowledgement that was lost and repeated looks like a round trip of seconds.
 */
export class RoundTrip {
  ms = STANDARD_MS;
  /** How long to wait for an acknowledgement that the other side writes at once. */
  timeoutMs = 2 * STANDARD_MS;
  #samplesMs: number[] = [];

  /** Until something is measured, that of the standard link. */
  get hopefulTimeoutMs(): number {
    return this.#samplesMs.length > 0 ? this.timeoutMs : 2 * STANDARD_MS;
  }

  /** From a question that may have been asked several times, and so an upper bound. */
  guess(atMostMs: number): void {
    this.ms = Math.max(STANDARD_MS, Math.min(atMostMs, LONGEST_GUESS_MS));
    this.timeoutMs = Math.min(2 * this.ms, LONGEST_GUESSED_TIMEOUT_MS);
  }

  /** Forgets all that was measured, for a new guess. */
  restart(atMostMs: number): void {
    this.#samplesMs = [];
    this.guess(atMostMs);
  }

  /** Lowers a guess that an outage or a crowd has made too long. */
  limit(atMostMs: number): void {
    if (this.#samplesMs.length === 0) this.guess(Math.min(atMostMs, this.ms));
  }

  measure(elapsedMs: number): void {
    // Even a first sample may be from across a pause. A link that is really slower will give more.
    const sampleMs = Math.min(elapsedMs, 2 * Math.max(this.timeoutMs, this.ms));
    this.#samplesMs = [...this.#samplesMs, sampleMs].slice(-KEPT_SAMPLES);
    const sorted = this.#samplesMs.toSorted((a, b) => a - b);
    this.ms = sorted[(sorted.length - 1) >> 1] as number;
    this.timeoutMs = 1.5 * this.ms + (this.ms - (sorted[0] as number)) + MARGIN_MS;
  }
}
