import type { FrameBuilder } from '../frame-builder.ts';
import type { Member } from '../roster/contact.ts';
import type { Asks } from './asks.ts';
import { GROUPS } from './limits.ts';
import type { SummaryRecord } from './records.ts';
import type { Shared } from './shared.ts';

/** After so many rounds, what keeps a group different may be something that only we hold. */
const ROUNDS_BEFORE_OFFERING = 2;
const ROUNDS_BEFORE_PROBING = 3;
/** A source that is always busy with changes of its own must be asked again all the same. */
const LONGEST_WAIT_MS = 20_000;

/** Fetches the room's variables. It ends when each group has matched a ready sharer's, or when none is ready. */
export class CatchUp {
  readonly #shared: Shared;
  readonly #asks: Asks;
  /** The groups that have not matched yet. `shift` counts the sources that have failed to answer. */
  readonly #open = new Map<number, { rounds: number; shift: number; askedAtMs: number }>();
  /** Those who have said that they lack what we want. */
  #lacking = new WeakSet<Member>();
  #source: Member | undefined;
  #announceAtMs = -Infinity;
  #roundAtMs = -Infinity;
  #rounds = 0;

  constructor(shared: Shared, asks: Asks) {
    this.#shared = shared;
    this.#asks = asks;
    for (let group = 0; group < GROUPS; group++)
      this.#open.set(group, { rounds: 0, shift: 0, askedAtMs: -Infinity });
  }

  get hasMatched(): boolean {
    return this.#open.size === 0;
  }

  /** When we may stop looking: at once if we have it all, and never while somebody may have more. */
  get endsAtMs(): number {
    if (this.hasMatched) return -Infinity;
    return this.#sources.length > 0 ? Infinity : this.#shared.sharers.aloneAtMs;
  }

  handleSummary({ horizon, cut, sums }: SummaryRecord, from: Member): void {
    const { store } = this.#shared;
    if (sums.length === 0 || horizon < store.horizon) {
      this.#lacking.add(from);
      return;
    }
    this.#lacking.delete(from);
    this.#source = from;
    for (const [group, sum] of store.groupSums(cut).entries()) {
      if (sum !== sums[group]) continue;
      this.#open.delete(group);
      this.#asks.cancel(group);
    }
  }

  /** Another latecomer may have got everything from the one who has gone. */
  handleLoss(member: Member): void {
    if (!this.#lacking.has(member)) this.#lacking = new WeakSet();
    if (member === this.#source) this.#source = undefined;
  }

  deadlineMs(): number {
    return this.#sources.length > 0 ? this.#roundAtMs : Infinity;
  }

  handleTime(nowMs: number): void {
    if (nowMs < this.deadlineMs()) return;
    const { sharers } = this.#shared;
    const sources = this.#sources.sort((a, b) => a.alias - b.alias);
    if (!this.#source) {
      // A dead sharer must be found out, and a live one answers a probe.
      if (++this.#rounds > ROUNDS_BEFORE_PROBING)
        for (const each of sources) each.suspicion.expectAnswer(nowMs);
      this.#roundAtMs = nowMs + sharers.answerMs / 4;
      return;
    }
    this.#roundAtMs = nowMs + sharers.answerMs / 2;
    for (const [group, state] of this.#open) {
      // Latecomers choose alike, so that one answer serves them all, and each group has a source of its own.
      const first = sharers.isOneAtATime ? 0 : group;
      const source = () => sources[(first + state.shift) % sources.length] as Member;
      const freeAtMs = sharers.busyUntilMs(source());
      if (this.#asks.has(group)) state.askedAtMs = nowMs;
      if (
        nowMs < state.askedAtMs + sharers.bulkPauseMs ||
        (state.rounds > 0 && nowMs < freeAtMs && nowMs < state.askedAtMs + LONGEST_WAIT_MS)
      )
        continue;
      if (state.rounds > 0 && freeAtMs < state.askedAtMs) {
        if (state.rounds >= ROUNDS_BEFORE_PROBING) source().suspicion.expectAnswer(nowMs);
        state.shift++;
      }
      this.#asks.want(group, { from: source(), atMs: nowMs, offers: state.rounds >= ROUNDS_BEFORE_OFFERING });
      state.rounds++;
      state.askedAtMs = nowMs;
    }
  }

  writeAtMs(): number {
    return this.#announceAtMs;
  }

  fill(frame: FrameBuilder): void {
    const { store, sharers } = this.#shared;
    if (frame.atMs < this.#announceAtMs) return;
    if (!frame.add([{ type: 'variable-summary', horizon: store.horizon, mark: 0, cut: 0, sums: [] }])) return;
    this.#announceAtMs = frame.atMs + sharers.answerMs * (this.#source ? 3 : 0.3);
  }

  get #sources(): Member[] {
    return this.#shared.sharers.all.filter((member) => !this.#lacking.has(member));
  }
}
