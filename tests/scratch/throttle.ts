import type { Clock } from '../../peer/index.ts';
import type { Write } from '../../protocol/link/link.ts';

const WINDOW_MS = 100;

/** As Scratch's client does for all variables together: sends the first write of a window, and the last. */
export class Throttle {
  dropped = 0;
  readonly #clock: Clock;
  readonly #send: (write: Write) => void;
  #sentAtMs = -Infinity;
  #held: Write | undefined;

  constructor(clock: Clock, send: (write: Write) => void) {
    this.#clock = clock;
    this.#send = send;
  }

  write(write: Write) {
    const waitMs = this.#sentAtMs + WINDOW_MS - this.#clock.now();
    const isHolding = this.#held !== undefined;
    this.#held = write;
    if (isHolding) this.dropped++;
    else if (waitMs > 0) this.#clock.after(waitMs, () => this.#release());
    else this.#release();
  }

  #release() {
    this.#sentAtMs = this.#clock.now();
    this.#send(this.#held as Write);
    this.#held = undefined;
  }
}
