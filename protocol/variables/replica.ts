import { type FrameBuilder, weakestOf } from '../frame-builder.ts';
import type { Context, Part } from '../part.ts';
import type { Member } from '../roster/contact.ts';
import type { FrameRecord } from '../wire/records.ts';
import { registerKinds } from '../wire/records.ts';
import { Answers } from './answers.ts';
import { Asks } from './asks.ts';
import { CatchUp } from './catch-up.ts';
import { Claims } from './claims.ts';
import { Copy } from './copy.ts';
import { Horizon } from './horizon.ts';
import { ItemReader } from './item-reader.ts';
import { ItemWriter } from './item-writer.ts';
import { readItem } from './items.ts';
import { Publisher } from './publisher.ts';
import type { AskRecord, ItemHeader, SummaryRecord } from './records.ts';
import { VARIABLE_KINDS } from './records.ts';
import type { Shared } from './shared.ts';
import { Sharers } from './sharers.ts';
import { Store } from './store.ts';
import { Summaries } from './summaries.ts';
import { Voter } from './voter.ts';

/** About this many voters tell a claimant of an entry that it missed. */
const CORRECTORS = 3;

/** One peer's part in the room's shared variables. It hands each record to whichever job it belongs to. */
export class Replica implements Part {
  readonly copy: Copy;
  readonly claims: Claims;
  readonly #shared: Shared;
  readonly #horizon: Horizon;
  readonly #publisher: Publisher;
  readonly #reader: ItemReader;
  readonly #answers: Answers;
  readonly #asks: Asks;
  readonly #summaries: Summaries;
  readonly #voter: Voter;
  #catchUp: CatchUp | undefined;
  #hasStarted = false;
  #answersGoFirst = false;
  #nowMs = -Infinity;

  constructor(context: Context) {
    registerKinds(VARIABLE_KINDS);
    const shared: Shared = {
      context,
      store: new Store(),
      sharers: new Sharers(context),
      writer: new ItemWriter(),
      tell: (news) => context.emit({ type: 'news', part: this, news }),
      commit: (entry, isOurs, nowMs) => {
        if (isOurs) this.#publisher.add(entry.name);
        else this.#answers.add(entry.name);
        this.copy.put(entry, nowMs);
      },
    };
    this.#shared = shared;
    this.#horizon = new Horizon(shared.store);
    this.#publisher = new Publisher(shared);
    this.#reader = new ItemReader(shared.sharers);
    this.#answers = new Answers(shared);
    this.#asks = new Asks(shared);
    this.#summaries = new Summaries(shared, this.#asks);
    this.#catchUp = new CatchUp(shared, this.#asks);
    this.#voter = new Voter(shared);
    this.claims = new Claims(shared, this.#voter);
    this.copy = new Copy(shared, this.#horizon, this.#publisher, (entry, nowMs) => {
      this.#voter.handleEntry(entry);
      this.claims.handleEntry(entry);
      this.#summaries.quicken(nowMs);
    });
  }

  /** A backlog waits behind other parts' small records, and on the classic link takes the lock. */
  get writes(): 'control' | 'data' {
    return this.#hasBacklog ? 'data' : 'control';
  }

  get hasUnconfirmed(): boolean {
    return this.#hasStarted && (this.#publisher.unconfirmed.size > 0 || this.copy.hasDrafts);
  }

  get tombstoneCount(): number {
    return this.#shared.store.tombstoneCount;
  }

  /** Call once the peer has joined. */
  start(nowMs: number): void {
    if (this.#hasStarted) return;
    this.#hasStarted = true;
    this.#shared.sharers.listen(nowMs);
    for (const member of this.#shared.sharers.all) this.#notice(member, nowMs);
  }

  handleConnect(_downtimeMs: number, nowMs: number): void {
    if (!this.#hasStarted) return;
    this.#shared.sharers.listen(nowMs);
    this.#summaries.quicken(nowMs);
  }

  handlePairing(member: Member, nowMs: number): void {
    this.#notice(member, nowMs);
    if (member.capabilities.sharesVariables) this.#summaries.quicken(nowMs);
  }

  handleReturn(member: Member, nowMs: number): void {
    this.handlePairing(member, nowMs);
  }

  handleResume(member: Member, nowMs: number): void {
    this.handlePairing(member, nowMs);
  }

  handleAway(member: Member): void {
    this.handleRemoval(member);
  }

  handleRemoval(member: Member): void {
    if (!this.#shared.sharers.forget(member)) return;
    this.#horizon.handleLoss(member, this.#nowMs);
    this.#catchUp?.handleLoss(member);
    this.claims.handleLoss();
  }

  handleRecords(records: FrameRecord[], from: Member, nowMs: number): void {
    this.#nowMs = nowMs;
    this.#notice(from, nowMs);
    for (const record of records) {
      try {
        this.#handleRecord(record, from, nowMs);
      } catch {
        this.#shared.context.stats.junk++;
      }
    }
  }

  deadlineMs(): number {
    if (!this.#hasStarted) return Infinity;
    if (this.#catchUp) return Math.min(this.#catchUp.endsAtMs, this.#catchUp.deadlineMs());
    const { sharers } = this.#shared;
    const isAlone = sharers.all.length === 0;
    const decideAtMs = isAlone && this.hasUnconfirmed ? -Infinity : this.claims.deadlineMs();
    return Math.min(this.#horizon.deadlineMs(), Math.max(decideAtMs, sharers.settledAtMs));
  }

  /** It is not called while we are offline, and nothing is decided anywhere else. */
  handleTime(nowMs: number): void {
    this.#nowMs = nowMs;
    if (!this.#hasStarted) return;
    if (this.#catchUp && nowMs >= this.#catchUp.endsAtMs) this.#endCatchUp(this.#catchUp.hasMatched, nowMs);
    if (this.#catchUp) return void this.#catchUp.handleTime(nowMs);
    if (nowMs >= this.#horizon.deadlineMs()) this.#moveHorizon(() => this.#horizon.advance(nowMs), nowMs);
    if (nowMs < this.#shared.sharers.settledAtMs) return;
    this.claims.handleTime(nowMs);
    if (this.#shared.sharers.all.length === 0) this.#publisher.confirmAll();
  }

  writeAtMs(): number {
    const { sharers, writer } = this.#shared;
    const announceAtMs = (this.#hasStarted && this.#catchUp?.writeAtMs()) || Infinity;
    if (sharers.all.length === 0) return announceAtMs;
    if (writer.hasPieces || !this.#answers.isEmpty) return -Infinity;
    const jobs = [this.#reader, this.#asks, this.#voter, this.claims, this.#publisher];
    const summaryAtMs = this.#catchUp ? announceAtMs : this.#summaries.writeAtMs();
    return Math.min(summaryAtMs, ...jobs.map((job) => job.writeAtMs()));
  }

  fill(frame: FrameBuilder): void {
    if (frame.atMs < this.writeAtMs()) return;
    const { store, writer } = this.#shared;
    const sharers = this.#shared.sharers.all;
    const reader = weakestOf(sharers.map(({ capabilities }) => capabilities));
    // Even the short records must be in a frame that every sharer reads.
    if (sharers.length > 0 && !frame.add([], reader)) return;
    if (this.#hasStarted) this.#catchUp?.fill(frame);
    this.#voter.fillVotes(frame, sharers.length + 1);
    this.#reader.fill(frame);
    this.#asks.fill(frame, this.#catchUp !== undefined);
    if (!this.#catchUp) this.#summaries.fill(frame, this.#hasBacklog || !this.#answers.isEmpty);
    this.#answersGoFirst = !this.#answersGoFirst;
    writer.fill(frame, reader, store.horizon, (offer) => {
      this.claims.fill(offer, frame.atMs);
      this.#voter.fillPromises(offer);
      if (this.#answersGoFirst) this.#answers.fill(offer);
      this.#publisher.fill(offer, sharers, frame.atMs);
      this.#answers.fill(offer);
      return !this.#answers.isEmpty || this.#publisher.hasBacklog;
    });
  }

  get #hasBacklog(): boolean {
    return this.#shared.writer.hasPieces || this.#answers.hasBacklog || this.#publisher.hasBacklog;
  }

  #notice(member: Member, nowMs: number): void {
    const { sharers } = this.#shared;
    if (!sharers.notice(member, nowMs)) return;
    if (sharers.all.length === 1) this.#horizon.handleCompany(member);
    this.#summaries.quicken(nowMs);
  }

  #handleRecord(record: FrameRecord, from: Member, nowMs: number): void {
    const { writer, sharers, context } = this.#shared;
    switch (record.type) {
      case 'variable-items':
        sharers.noteBacklog(from, record.isBusy, nowMs);
        for (const item of record.items) this.#handleItem(item, record, from, nowMs);
        break;
      case 'variable-piece': {
        sharers.noteBacklog(from, record.isBusy, nowMs);
        const item = this.#reader.handlePiece(record, from, nowMs);
        if (item !== undefined) this.#handleItem(item, record, from, nowMs);
        break;
      }
      case 'variable-missing':
        if (record.to === context.roster.self.alias) writer.handleMissing(record);
        break;
      case 'variable-receipts':
        for (const check of record.checks) this.#publisher.handleReceipt(check);
        break;
      case 'variable-summary':
        this.#handleSummary(record, from, nowMs);
        break;
      case 'variable-ask':
        this.#handleAsk(record, from, nowMs);
        break;
      case 'variable-votes':
        this.claims.handleVotes(record, from, nowMs);
        break;
    }
  }

  #handleItem(digits: string, { horizon, witness }: ItemHeader, from: Member, nowMs: number): void {
    const { store, sharers, context } = this.#shared;
    const item = readItem(digits, context.compressors);
    if (horizon < store.horizon) this.#summaries.prompt(nowMs);
    if (item?.type === 'entries') {
      const isWitness = witness === context.roster.self.alias && horizon >= store.horizon;
      for (const entry of item.entries) {
        const isOutdated = this.copy.merge(entry, horizon, nowMs);
        if (!isOutdated && horizon >= store.horizon) this.#answers.drop(entry.name);
        if (isOutdated && isWitness) this.#answers.add(entry.name, from);
      }
      if (isWitness) this.#reader.oweReceipt(digits);
    } else if (!item || horizon !== store.horizon) {
      // Bases mean the same only under the same horizon.
    } else if (item.type === 'promise') {
      this.claims.handlePromise(item, from, nowMs);
    } else if (!this.#voter.isOutdated(item)) {
      this.claims.handleProposal(item, nowMs);
    } else if (context.random() * sharers.all.length < CORRECTORS) {
      this.#answers.add(item.entry.name, from);
    }
  }

  #handleSummary(summary: SummaryRecord, from: Member, nowMs: number): void {
    const { store } = this.#shared;
    const isReady = summary.sums.length > 0;
    if (isReady && summary.horizon > store.horizon) {
      this.#moveHorizon(() => {
        if (!this.#horizon.follow(summary.horizon, summary.mark, from, nowMs)) return true;
        this.#catchUp = new CatchUp(this.#shared, this.#asks);
        this.#voter.clear();
        return true;
      }, nowMs);
    }
    if (this.#catchUp) this.#catchUp.handleSummary(summary, from);
    else if (!isReady || summary.horizon < store.horizon) this.#summaries.prompt(nowMs);
    else if (this.#summaries.handleSummary(summary, from, nowMs)) this.#horizon.handleAgreement(from);
  }

  #handleAsk(ask: AskRecord, from: Member, nowMs: number): void {
    const { store, context } = this.#shared;
    if (ask.horizon !== store.horizon) return void this.#summaries.prompt(nowMs);
    if (ask.to !== context.roster.self.alias) return void this.#asks.handleOverheard(ask);
    const holdsOther = this.#answers.handleAsk(ask, from);
    if (holdsOther && ask.offers) this.#asks.want(ask.group, { from, atMs: nowMs, offers: false });
    if (ask.isCatchingUp) this.#summaries.owe(nowMs);
    else this.#summaries.quicken(nowMs);
  }

  #moveHorizon(move: () => boolean, nowMs: number): void {
    const { store } = this.#shared;
    const unconfirmed = [...this.#publisher.unconfirmed.keys()].flatMap((name) => store.get(name) ?? []);
    if (!move()) return;
    this.claims.restartAll();
    this.#summaries.prompt(nowMs);
    const passed = unconfirmed.filter(({ version }) => version <= store.horizon);
    if (!this.#catchUp) this.copy.renew(passed, nowMs);
  }

  #endCatchUp(hasMatched: boolean, nowMs: number): void {
    const { sharers, tell } = this.#shared;
    this.#catchUp = undefined;
    this.copy.handleCaughtUp(hasMatched, nowMs);
    this.#summaries.quicken(nowMs);
    if (!hasMatched) this.#summaries.prompt(nowMs);
    if (hasMatched) sharers.settledAtMs = Math.min(sharers.settledAtMs, nowMs + sharers.answerMs);
    tell({ type: 'ready' });
  }
}
