/** Gilbert's model of loss: clear spells and bursts take turns, and each has an exponential length. */
export class Bursts {
  readonly #random: () => number;
  #meanMs = { burst: 0, gap: 0 };
  #isBurst = false;
  #changesAtMs = Infinity;

  constructor(random: () => number) {
    this.#random = random;
  }

  /** Starts with a clear spell, unless nothing has changed. */
  set(burstMs: number, gapMs: number, nowMs: number): void {
    if (burstMs === this.#meanMs.burst && gapMs === this.#meanMs.gap) return;
    this.#meanMs = { burst: burstMs, gap: gapMs };
    this.#isBurst = false;
    this.#changesAtMs = burstMs === 0 ? Infinity : nowMs + this.#drawSpellMs();
  }

  isLosing(nowMs: number): boolean {
    while (nowMs >= this.#changesAtMs) {
      this.#isBurst = !this.#isBurst;
      this.#changesAtMs += this.#drawSpellMs();
    }
    return this.#isBurst;
  }

  #drawSpellMs(): number {
    return -Math.log(1 - this.#random()) * (this.#isBurst ? this.#meanMs.burst : this.#meanMs.gap);
  }
}
