import type { FrameBuilder } from '../frame-builder.ts';
import type { Member } from '../roster/contact.ts';
import type { Answers } from './answers.ts';
import { Asks } from './asks.ts';
import { CatchUp } from './catch-up.ts';
import type { Copy } from './copy.ts';
import { type Entry, isOrigin } from './entry.ts';
import type { Horizon } from './horizon.ts';
import type { AskRecord, SummaryRecord } from './records.ts';
import type { Shared } from './shared.ts';
import { Summaries } from './summaries.ts';

interface Parts {
  copy: Copy;
  horizon: Horizon;
  answers: Answers;
  /** `isOutOfStep` if we must catch up again. */
  onHorizonMoved(isOutOfStep: boolean): void;
}

/** Brings our copy into line with the room's: by catching up at first, and by summaries from then on. */
export class Reconciler {
  readonly summaries: Summaries;
  readonly #shared: Shared;
  readonly #parts: Parts;
  readonly #asks: Asks;
  /** Those whose latest summary said that they are not ready. */
  readonly #latecomers = new WeakSet<Member>();
  #catchUp: CatchUp | undefined;

  constructor(shared: Shared, parts: Parts) {
    this.#shared = shared;
    this.#parts = parts;
    this.#asks = new Asks(shared);
    this.summaries = new Summaries(shared, this.#asks);
    this.#catchUp = new CatchUp(shared, this.#asks);
  }

  get isCaughtUp(): boolean {
    return !this.#catchUp;
  }

  /** Whether the variables would go with us, though others are fetching them. */
  get isOnlySource(): boolean {
    const { sharers, store } = this.#shared;
    const { all } = sharers;
    return (
      this.isCaughtUp &&
      store.liveCount > 0 &&
      all.length > 0 &&
      all.every((each) => this.#latecomers.has(each))
    );
  }

  handleLoss(member: Member, nowMs: number): void {
    this.#parts.horizon.handleLoss(member, nowMs);
    this.#catchUp?.handleLoss(member);
  }

  handleSummary(summary: SummaryRecord, from: Member, nowMs: number): void {
    const { store } = this.#shared;
    const { horizon } = this.#parts;
    const isReady = summary.sums.length > 0;
    this.#latecomers[isReady ? 'delete' : 'add'](from);
    if (isReady && summary.horizon > store.horizon) {
      const unconfirmed = this.#parts.copy.unconfirmed();
      const isOutOfStep = horizon.follow(summary.horizon, summary.mark, from, nowMs);
      if (isOutOfStep) this.#catchUp = new CatchUp(this.#shared, this.#asks);
      this.#handleHorizonMoved(unconfirmed, nowMs);
    }
    if (this.#catchUp) this.#catchUp.handleSummary(summary, from);
    else if (!isReady || summary.horizon < store.horizon) this.summaries.prompt(nowMs);
    else if (this.summaries.handleSummary(summary, from, nowMs)) horizon.handleAgreement(from);
  }

  handleAsk(ask: AskRecord, from: Member, nowMs: number): void {
    const { store, context } = this.#shared;
    if (ask.horizon !== store.horizon) return void this.summaries.prompt(nowMs);
    if (ask.to !== context.roster.self.alias) return void this.#asks.handleOverheard(ask);
    const holdsOther = this.#parts.answers.handleAsk(ask, from);
    if (holdsOther && ask.offers) this.#asks.want(ask.group, { from, atMs: nowMs, offers: false });
    if (ask.isCatchingUp) this.summaries.owe(nowMs);
    else this.summaries.quicken(nowMs);
  }

  deadlineMs(): number {
    const catchUp = this.#catchUp;
    return catchUp ? Math.min(catchUp.endsAtMs, catchUp.deadlineMs()) : this.#parts.horizon.deadlineMs();
  }

  handleTime(nowMs: number): void {
    const { horizon, copy } = this.#parts;
    if (this.#catchUp && nowMs >= this.#catchUp.endsAtMs) this.#endCatchUp(this.#catchUp.hasMatched, nowMs);
    if (this.#catchUp) return void this.#catchUp.handleTime(nowMs);
    if (nowMs < horizon.deadlineMs()) return;
    const unconfirmed = copy.unconfirmed();
    if (horizon.advance(nowMs)) this.#handleHorizonMoved(unconfirmed, nowMs);
  }

  /** A latecomer speaks even when it knows of no sharer, since that is how it finds out. */
  writeAtMs(hasCompany: boolean): number {
    const announceAtMs = this.#catchUp?.writeAtMs();
    if (!hasCompany) return announceAtMs ?? Infinity;
    return Math.min(announceAtMs ?? this.summaries.writeAtMs(), this.#asks.writeAtMs());
  }

  fill(frame: FrameBuilder, isBusy: boolean): void {
    this.#catchUp?.fill(frame);
    this.#asks.fill(frame, !this.isCaughtUp);
    if (this.isCaughtUp) this.summaries.fill(frame, isBusy);
  }

  #handleHorizonMoved(unconfirmed: Entry[], nowMs: number): void {
    const passed = unconfirmed.filter(
      (entry) => entry.version <= this.#shared.store.horizon && !isOrigin(entry),
    );
    this.#parts.onHorizonMoved(!this.isCaughtUp);
    this.summaries.prompt(nowMs);
    if (this.isCaughtUp) this.#parts.copy.renew(passed, nowMs);
  }

  #endCatchUp(hasMatched: boolean, nowMs: number): void {
    this.#catchUp = undefined;
    this.#parts.copy.handleCaughtUp(hasMatched, nowMs);
    this.summaries.quicken(nowMs);
    this.summaries.prompt(nowMs);
    this.#shared.tell({ type: 'ready' });
  }
}
