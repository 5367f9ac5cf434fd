interface Clock {
  now(): number;
  after(delayMs: number, callback: () => void): unknown;
}

const WINDOW_MS = 100;

/** As Scratch's client does for all variables together: sends the first write of a window, and the last. */
export class Throttle<Write> {
  readonly #clock: Clock;
  readonly #send: (write: Write) => void;
  #sentAtMs = -Infinity;
  #held: Write | undefined;

  constructor(clock: Clock, send: (write: Write) => void) {
    this.#clock = clock;
    this.#send = send;
  }

  /** Returns the write that this one pushes out, which is never sent. */
  write(write: Write): Write | undefined {
    const waitMs = this.#sentAtMs + WINDOW_MS - this.#clock.now();
    const dropped = this.#held;
    this.#held = write;
    if (dropped) return dropped;
    if (waitMs > 0) this.#clock.after(waitMs, () => this.#release());
    else this.#release();
    return undefined;
  }

  #release(): void {
    this.#sentAtMs = this.#clock.now();
    this.#send(this.#held as Write);
    this.#held = undefined;
  }
}
