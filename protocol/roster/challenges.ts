import { LruMap } from '../../common/lru-map.ts';
import { epochAfter } from './self.ts';

/** Raising it delays the return of a peer that has no way to know that it was missed. */
export const CHALLENGE_PAUSE_MS = 2000;
/** After a sign of life, this many go quickly, in case some are lost. */
export const QUICK_CHALLENGES = { count: 4, pauseMs: 400 };
/** Longer than the slowest round trip that we can work with. */
const OLDEST_ANSWER_MS = 45_000;
const REMEMBERED = 128;
/** A nonce must pass for a later epoch than ours, yet be far from any that we will really use. */
export const NONCE_STEPS = { least: 20_000, count: 20_000 };

/**
 * Asks an absent user to prove that it is alive. A greeting from the old pairing could be an old value, so each
 * challenge gives a nonce in place of our epoch. Every peer echoes the last epoch that it was given.
 */
export class Challenges {
  dueAtMs: number;
  /** The user's own nonce, if it is challenging us too. */
  echo = 0;
  readonly #writtenAtMs = new LruMap<number, number>(REMEMBERED);
  /** Differs from peer to peer, so that one does the asking and the rest hear it. */
  readonly #deferMs: number;
  #count: number;
  #lastAtMs = -Infinity;
  #quickLeft = 0;

  constructor(random: () => number, nowMs: number) {
    this.#count = Math.floor(random() * NONCE_STEPS.count);
    this.#deferMs = CHALLENGE_PAUSE_MS * (1.2 + 0.8 * random());
    this.dueAtMs = nowMs;
  }

  /** For a challenge that is being written. */
  nextNonce(ourEpoch: number, nowMs: number): number {
    const nonce = epochAfter(ourEpoch, NONCE_STEPS.least + (this.#count++ % NONCE_STEPS.count));
    this.#writtenAtMs.set(nonce, nowMs);
    this.#lastAtMs = nowMs;
    this.dueAtMs = nowMs + (this.#quickLeft-- > 0 ? QUICK_CHALLENGES.pauseMs : CHALLENGE_PAUSE_MS);
    return nonce;
  }

  /** Nothing unless it is one of our recent nonces. */
  roundTripMs(echoed: number, nowMs: number): number | undefined {
    const elapsedMs = nowMs - (this.#writtenAtMs.get(echoed) ?? -Infinity);
    return elapsedMs < OLDEST_ANSWER_MS ? elapsedMs : undefined;
  }

  handleSignOfLife(): void {
    this.#quickLeft = QUICK_CHALLENGES.count - 1;
    this.dueAtMs = this.#lastAtMs + QUICK_CHALLENGES.pauseMs;
  }

  /** If the user answers that one, we shall hear it. */
  handleOverheard(nowMs: number): void {
    if (this.#quickLeft < 0) this.dueAtMs = Math.max(this.dueAtMs, nowMs + this.#deferMs);
  }

  /** The stored values may hold an answer that we missed. */
  handleConnect(): void {
    this.#writtenAtMs.clear();
    this.handleSignOfLife();
  }
}
