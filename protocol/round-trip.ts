const STANDARD_MS = 250;
/** Before anything is measured, retrying early costs less than waiting on a guess that is too long. */
const LONGEST_GUESSED_TIMEOUT_MS = 1200;
const LONGEST_GUESS_MS = 20_000;

/** The time to one peer and back: guessed from the greetings, then measured on data as TCP does. */
export class RoundTrip {
  #smoothedMs = STANDARD_MS;
  #variationMs = 0;
  #isMeasured = false;

  get ms(): number {
    return this.#smoothedMs;
  }

  /** How long to wait for an acknowledgement that the other side writes at once. */
  get timeoutMs(): number {
    if (!this.#isMeasured) return Math.min(2 * this.#smoothedMs, LONGEST_GUESSED_TIMEOUT_MS);
    return this.#smoothedMs + Math.max(4 * this.#variationMs, this.#smoothedMs / 8);
  }

  /** From a question that may have been asked several times, and so an upper bound. */
  guess(atMostMs: number): void {
    this.#smoothedMs = Math.max(STANDARD_MS, Math.min(atMostMs, LONGEST_GUESS_MS));
  }

  /** Lowers a guess that an outage or a crowd has made too long. */
  limit(atMostMs: number): void {
    if (!this.#isMeasured) this.guess(Math.min(atMostMs, this.#smoothedMs));
  }

  measure(elapsedMs: number): void {
    // One sample from across a pause must not slow every retry after it. A link that is really slower gives more.
    const sampleMs = Math.min(elapsedMs, 3 * Math.max(this.timeoutMs, this.#smoothedMs));
    if (this.#isMeasured) {
      this.#variationMs += (Math.abs(sampleMs - this.#smoothedMs) - this.#variationMs) / 4;
      this.#smoothedMs += (sampleMs - this.#smoothedMs) / 8;
    } else {
      this.#variationMs = sampleMs / 4;
      this.#smoothedMs = sampleMs;
      this.#isMeasured = true;
    }
  }
}
