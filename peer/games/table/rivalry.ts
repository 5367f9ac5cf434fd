import type { Peer } from '../../index.ts';
import { TIMINGS } from './timings.ts';

/**
 * Whether we have heard of a branch that beats ours. A move that resolved on ours meanwhile would be lost, or would
 * tip the scales and lose theirs. The wait has an end, since that branch's snapshot may never come or be of no use.
 */
export class Rivalry {
  readonly #peer: Peer;
  #heardAtMs = -Infinity;
  #yieldsUntilMs = -Infinity;

  constructor(peer: Peer) {
    this.#peer = peer;
  }

  get isYielding(): boolean {
    return this.#peer.clock.now() < this.#yieldsUntilMs;
  }

  hearOfBetterBranch(): void {
    const { expiryMs, retryMs } = TIMINGS[this.#peer.link];
    const nowMs = this.#peer.clock.now();
    if (nowMs - this.#heardAtMs > retryMs + expiryMs) this.#yieldsUntilMs = nowMs + retryMs;
    this.#heardAtMs = nowMs;
  }

  end(): void {
    this.#heardAtMs = this.#yieldsUntilMs = -Infinity;
  }
}
