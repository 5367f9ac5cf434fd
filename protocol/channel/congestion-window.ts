import { LONG_FRAME_DIGITS, PROFILES } from '../limits.ts';

const { valueDigits: FRAME_DIGITS, writeIntervalMs: INTERVAL_MS } = PROFILES.turbowarp;

/** A slow link passes this quickly, which tells its readers that the silence after it is a long frame on its way. */
const FIRST_SEGMENT_DIGITS = 30_000;
/** Raising it speeds a start over a long, fast link, and lengthens the first queue on a slow one. */
const MOST_FIRST_FRAMES = 8;
/** After so long without a long segment, readers need telling again. */
const IDLE_MS = 2000;
/** How long our digits may wait in queues. Raising it delays everything else on the link. */
const QUEUE_MS = 400;
/** How much faster than the measured rate we write. With several segments in a window, one loss cannot stall it. */
const GAIN = { idle: 2, busy: 1.15 };
/** Added to every window. It is what makes senders that share a link end up with equal shares. */
const EXTRA_DIGITS = 4000;

/** What was known when a segment was written. */
export interface Departure {
  readonly atMs: number;
  readonly arrivedDigits: number;
  /** So little was in flight that its round trip is the link's own. */
  readonly isAlone: boolean;
}

/**
 * How many digits may be in flight: what the link delivers in its shortest round trip and a short queue. It follows
 * delay and not loss, since sockets queue what they cannot carry, and a cloud's losses say nothing of its load.
 */
export class CongestionWindow {
  #windowDigits: number;
  #digitsPerMs = Infinity;
  #gain = GAIN.idle;
  #baseRoundTripMs: number;
  #arrivedDigits = 0;
  #longSentAtMs = -Infinity;

  /** It starts at full speed for one round trip, so that a fast link loses nothing. */
  constructor(roundTripMs: number) {
    this.#baseRoundTripMs = roundTripMs;
    const frames = Math.min(Math.max(2, Math.floor(roundTripMs / INTERVAL_MS)), MOST_FIRST_FRAMES);
    this.#windowDigits = frames * FRAME_DIGITS;
  }

  hasRoom(inFlightDigits: number): boolean {
    return inFlightDigits + LONG_FRAME_DIGITS <= this.#windowDigits;
  }

  /** The longest that a new segment may be. `intervalMs` is the pause between our writes. */
  segmentDigits(inFlightDigits: number, intervalMs: number, nowMs: number): number {
    const isFirst = inFlightDigits < LONG_FRAME_DIGITS && nowMs - this.#longSentAtMs > IDLE_MS;
    const digits = Math.min(
      isFirst ? FIRST_SEGMENT_DIGITS : Infinity,
      this.#gain * this.#digitsPerMs * intervalMs,
      this.#windowDigits - inFlightDigits,
    );
    return Math.max(LONG_FRAME_DIGITS, Math.floor(digits));
  }

  /** For each new segment. `inFlightDigits` is without it. */
  handleSent(digits: number, inFlightDigits: number, atMs: number): Departure {
    if (digits >= LONG_FRAME_DIGITS) this.#longSentAtMs = atMs;
    return { atMs, arrivedDigits: this.#arrivedDigits, isAlone: inFlightDigits + digits <= 2 * EXTRA_DIGITS };
  }

  /** For each acknowledgement with news. Give the departure of its newest segment, unless that was retried. */
  handleArrival(digits: number, newest: Departure | undefined, nowMs: number): void {
    this.#arrivedDigits += digits;
    if (!newest) return;
    const roundTripMs = Math.max(1, nowMs - newest.atMs);
    const isLong = digits >= LONG_FRAME_DIGITS;
    // The base may rise only when it has already shrunk the window to nothing: the link has grown longer.
    const isNewBase = newest.isAlone && isLong && this.#windowDigits <= 2 * EXTRA_DIGITS;
    if (isNewBase || roundTripMs < this.#baseRoundTripMs) this.#baseRoundTripMs = roundTripMs;
    if (!isLong) return;
    const goalMs = this.#baseRoundTripMs + Math.max(QUEUE_MS, this.#baseRoundTripMs / 2);
    const digitsPerMs = (this.#arrivedDigits - newest.arrivedDigits) / roundTripMs;
    const windowDigits = digitsPerMs * goalMs + EXTRA_DIGITS;
    // Without a queue, the link could have carried more than we gave it.
    const isQueued = roundTripMs > goalMs;
    this.#gain = roundTripMs < this.#baseRoundTripMs + INTERVAL_MS ? GAIN.idle : GAIN.busy;
    this.#digitsPerMs = isQueued ? digitsPerMs : Math.max(this.#digitsPerMs, digitsPerMs);
    this.#windowDigits = isQueued ? windowDigits : Math.max(this.#windowDigits, windowDigits);
  }
}
