import type { FrameBuilder } from '../frame-builder.ts';
import type { Member } from '../roster/contact.ts';
import type { AskRecord } from './records.ts';
import type { Shared } from './shared.ts';

/** However long a sharer stays busy, it is asked after this many answers' time. */
const LONGEST_WAIT_IN_ANSWERS = 25;

interface Want {
  readonly from: Member;
  readonly atMs: number;
  /** Whether we may hold what it lacks, so that it should ask in return. */
  readonly offers: boolean;
}

/** The groups that we mean to ask for, each from one sharer. */
export class Asks {
  readonly #shared: Shared;
  readonly #wants = new Map<number, Want>();

  constructor(shared: Shared) {
    this.#shared = shared;
  }

  has(group: number): boolean {
    return this.#wants.has(group);
  }

  want(group: number, want: Want): void {
    if (want.atMs < (this.#wants.get(group)?.atMs ?? Infinity)) this.#wants.set(group, want);
  }

  cancel(group: number): void {
    this.#wants.delete(group);
  }

  /** Somebody who holds just what we hold has asked, and its answer will do for us. */
  handleOverheard({ to, cut, group, sums }: AskRecord): void {
    if (this.#wants.get(group)?.from.alias !== to) return;
    const ours = this.#shared.store.bucketSums(cut, group);
    if (ours.every((sum, at) => sum === (sums[at] ?? 0))) this.cancel(group);
  }

  writeAtMs(): number {
    let atMs = Infinity;
    for (const want of this.#wants.values()) atMs = Math.min(atMs, this.#dueAtMs(want));
    return atMs;
  }

  fill(frame: FrameBuilder, isCatchingUp: boolean): void {
    const { store } = this.#shared;
    const [{ horizon }, cut] = [store, store.cut(frame.atMs)];
    for (const [group, want] of this.#wants) {
      if (frame.atMs < this.#dueAtMs(want)) continue;
      const sums = store.bucketSums(cut, group);
      const ask = { to: want.from.alias, horizon, cut, group, offers: want.offers, isCatchingUp };
      if (!frame.add([{ type: 'variable-ask', ...ask, sums: sums.some(Boolean) ? sums : [] }])) return;
      this.cancel(group);
    }
  }

  #dueAtMs({ from, atMs }: Want): number {
    const { sharers } = this.#shared;
    const freeAtMs = sharers.busyUntilMs(from);
    return freeAtMs <= atMs ? atMs : Math.min(freeAtMs, atMs + LONGEST_WAIT_IN_ANSWERS * sharers.answerMs);
  }
}
