import type { FrameBuilder } from '../frame-builder.ts';
import type { Member } from '../roster/contact.ts';
import type { Asks } from './asks.ts';
import type { SummaryRecord } from './records.ts';
import type { Shared } from './shared.ts';

export const SHORTEST_PAUSE_MS = 1000;
export const LONGEST_PAUSE_MS = 30_000;
export const PAUSE_GROWTH = 1.5;
const LONGEST_DELAY_MS = 10_000;

/**
 * Finds what loss, outages and splits have left different. The room takes turns to write sums, often after a
 * change and rarely when all agree, and whoever holds something else asks the writer.
 */
export class Summaries {
  readonly #shared: Shared;
  readonly #asks: Asks;
  #pauseMs = SHORTEST_PAUSE_MS;
  #turnAtMs = Infinity;
  #promptAtMs = Infinity;
  #owedAtMs = Infinity;

  constructor(shared: Shared, asks: Asks) {
    this.#shared = shared;
    this.#asks = asks;
  }

  /** Something has happened that may leave copies different. */
  quicken(nowMs: number): void {
    if (this.#pauseMs === SHORTEST_PAUSE_MS && this.#turnAtMs < Infinity) return;
    this.#pauseMs = SHORTEST_PAUSE_MS;
    this.#turnAtMs = Math.min(this.#turnAtMs, this.#drawTurn(nowMs));
  }

  /** Somebody needs a summary, and anybody's will do. */
  prompt(nowMs: number): void {
    this.#promptAtMs = Math.min(this.#promptAtMs, nowMs + this.#spreadMs());
  }

  /** Somebody needs ours. */
  owe(nowMs: number): void {
    this.#owedAtMs = Math.min(this.#owedAtMs, nowMs);
  }

  /** For one with our horizon. Returns whether it agrees with us. */
  handleSummary({ cut, sums }: SummaryRecord, from: Member, nowMs: number): boolean {
    const { store, sharers } = this.#shared;
    const ours = store.groupSums(cut);
    const atMs = nowMs + sharers.answerMs / 2 + this.#spreadMs();
    for (const [group, sum] of ours.entries())
      if (sum !== sums[group]) this.#asks.want(group, { from, atMs, offers: true });
    const agrees = ours.every((sum, group) => sum === sums[group]);
    this.#promptAtMs = Infinity;
    if (agrees) this.#slowDown();
    else this.#pauseMs = SHORTEST_PAUSE_MS;
    this.#turnAtMs = this.#drawTurn(nowMs);
    return agrees;
  }

  writeAtMs(): number {
    return Math.min(this.#owedAtMs, this.#promptAtMs, this.#turnAtMs);
  }

  /** While we are busy, a summary would only set others asking for what is on its way. */
  fill(frame: FrameBuilder, isBusy: boolean): void {
    if (frame.atMs < this.writeAtMs() + (isBusy ? LONGEST_DELAY_MS : 0)) return;
    const { store } = this.#shared;
    const [{ horizon, mark }, cut] = [store, store.cut(frame.atMs)];
    if (!frame.add([{ type: 'variable-summary', horizon, mark, cut, sums: store.groupSums(cut) }])) return;
    if (frame.atMs >= this.#turnAtMs) this.#slowDown();
    this.#promptAtMs = Infinity;
    this.#owedAtMs = Infinity;
    this.#turnAtMs = this.#drawTurn(frame.atMs);
  }

  #slowDown(): void {
    this.#pauseMs = Math.min(this.#pauseMs * PAUSE_GROWTH, LONGEST_PAUSE_MS);
  }

  #drawTurn(nowMs: number): number {
    return nowMs + this.#pauseMs * (1 + this.#shared.context.random()) + 2 * this.#spreadMs();
  }

  /** Long enough that the first to write is usually heard before the second or third does. */
  #spreadMs(): number {
    const { context, sharers } = this.#shared;
    return (context.random() * (sharers.all.length - 1) * context.link.intervalMs) / 2;
  }
}
