/** At 10% loss, so many frames in a row get through once in 500 times. Raising it wastes writes after loss has gone. */
const LOSS_MEMORY_FRAMES = 60;

/** `light` is one loss in recent memory. `heavy` is two, or one in a user's first frames. */
export type LossLevel = 'none' | 'light' | 'heavy';

/** The loss between us and one user, either way. It ages by the frames heard from them, since silence proves nothing. */
export class LossHistory {
  #frames = 0;
  #lastLossFrame = -Infinity;
  #earlierLossFrame = -Infinity;
  #hasTimedOut = false;

  get level(): LossLevel {
    if (this.#frames - this.#lastLossFrame >= LOSS_MEMORY_FRAMES) return 'none';
    return this.#frames - Math.max(0, this.#earlierLossFrame) < LOSS_MEMORY_FRAMES ? 'heavy' : 'light';
  }

  /** Whether too little has been heard to say that there is no loss. */
  get isYoung(): boolean {
    return this.#frames < LOSS_MEMORY_FRAMES;
  }

  get isLossJustSeen(): boolean {
    return this.#lastLossFrame === this.#frames;
  }

  /** It counts once the user is heard again: writing more to one who is dead would gain nothing. */
  handleTimeout(): void {
    this.#hasTimedOut = true;
  }

  handleFrame(showsLoss: boolean): void {
    this.#frames++;
    if (showsLoss || this.#hasTimedOut) {
      this.#earlierLossFrame = this.#lastLossFrame;
      this.#lastLossFrame = this.#frames;
    }
    this.#hasTimedOut = false;
  }
}
