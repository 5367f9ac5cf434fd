import { type FrameBuilder, weakestOf } from '../frame-builder.ts';
import type { Context, Part } from '../part.ts';
import type { Member } from '../roster/contact.ts';
import type { FrameRecord } from '../wire/records.ts';
import { registerKinds } from '../wire/records.ts';
import { Answers } from './answers.ts';
import { Claims } from './claims.ts';
import { Copy } from './copy.ts';
import { isLive } from './entry.ts';
import { Horizon } from './horizon.ts';
import { ItemReader } from './item-reader.ts';
import { ItemWriter } from './item-writer.ts';
import { type Proposal, readItem } from './items.ts';
import { Publisher } from './publisher.ts';
import { Reconciler } from './reconciler.ts';
import { type ItemHeader, VARIABLE_KINDS } from './records.ts';
import type { Shared } from './shared.ts';
import { Sharers } from './sharers.ts';
import { Spellings } from './spellings.ts';
import { Store } from './store.ts';
import { CORRECTORS, Voter } from './voter.ts';

/** One peer's part in the room's shared variables. It hands each record to whichever job it belongs to. */
export class Replica implements Part {
  readonly copy: Copy;
  readonly claims: Claims;
  readonly #shared: Shared;
  readonly #horizon: Horizon;
  readonly #publisher: Publisher;
  readonly #reader: ItemReader;
  readonly #answers: Answers;
  readonly #reconciler: Reconciler;
  readonly #voter: Voter;
  readonly #spellings: Spellings;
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
        this.#publisher.handleOvertaken(entry.name);
        if (isOurs) this.copy.publish(entry.name, nowMs);
        else this.#answers.add(entry.name);
        this.copy.put(entry, nowMs);
      },
    };
    this.#shared = shared;
    this.#horizon = new Horizon(shared.store);
    this.#publisher = new Publisher(shared);
    this.#reader = new ItemReader(shared.sharers);
    this.#answers = new Answers(shared);
    this.#voter = new Voter(shared);
    this.#spellings = new Spellings(shared.store, this.#voter);
    this.claims = new Claims(shared, this.#voter);
    this.copy = new Copy(shared, this.#horizon, this.#publisher, (entry, nowMs) => {
      this.#voter.handleEntry(entry);
      const loser = this.#spellings.handleEntry(entry);
      if (loser) this.claims.abandon(loser);
      if (!this.copy.isDrafted(entry.name)) this.claims.handleEntry(entry);
      this.#reconciler.summaries.quicken(nowMs);
    });
    const onHorizonMoved = (isOutOfStep: boolean): void => {
      if (isOutOfStep) this.#voter.clear();
      this.claims.restartAll();
    };
    this.#reconciler = new Reconciler(shared, {
      copy: this.copy,
      horizon: this.#horizon,
      answers: this.#answers,
      onHorizonMoved,
    });
  }

  /** A backlog waits behind other parts' small records, and on the classic link takes the lock. */
  get writes(): 'control' | 'data' {
    return this.#hasBacklog ? 'data' : 'control';
  }

  get hasUnconfirmed(): boolean {
    const hasChanges = this.#publisher.unconfirmed.size > 0 || this.copy.hasDrafts;
    return this.#hasStarted && (hasChanges || this.#reconciler.isOnlySource);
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
    this.#reconciler.summaries.quicken(nowMs);
  }

  handlePairing(member: Member, nowMs: number): void {
    this.#notice(member, nowMs);
    if (member.capabilities.sharesVariables) this.#reconciler.summaries.quicken(nowMs);
  }

  handleResume(member: Member, nowMs: number): void {
    this.handlePairing(member, nowMs);
  }

  handleAway(member: Member): void {
    this.handleRemoval(member);
  }

  handleRemoval(member: Member): void {
    if (!this.#shared.sharers.forget(member)) return;
    this.#reconciler.handleLoss(member, this.#nowMs);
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
    if (!this.#reconciler.isCaughtUp) return this.#reconciler.deadlineMs();
    const { sharers } = this.#shared;
    const isAlone = sharers.all.length === 0;
    const decideAtMs = isAlone && this.hasUnconfirmed ? -Infinity : this.claims.deadlineMs();
    return Math.min(this.#reconciler.deadlineMs(), Math.max(decideAtMs, sharers.settledAtMs));
  }

  /** It is not called while we are offline, and nothing is decided anywhere else. */
  handleTime(nowMs: number): void {
    this.#nowMs = nowMs;
    if (!this.#hasStarted) return;
    this.#reconciler.handleTime(nowMs);
    if (!this.#reconciler.isCaughtUp || nowMs < this.#shared.sharers.settledAtMs) return;
    this.claims.handleTime(nowMs);
    if (this.#shared.sharers.all.length === 0) this.#publisher.confirmAll();
  }

  writeAtMs(): number {
    const { sharers, writer } = this.#shared;
    const hasCompany = sharers.all.length > 0;
    const reconcileAtMs = this.#hasStarted ? this.#reconciler.writeAtMs(hasCompany) : Infinity;
    if (!hasCompany) return reconcileAtMs;
    if (writer.hasPieces || !this.#answers.isEmpty) return -Infinity;
    const jobs = [this.#reader, this.#voter, this.claims, this.#publisher];
    return Math.min(reconcileAtMs, ...jobs.map((job) => job.writeAtMs()));
  }

  fill(frame: FrameBuilder): void {
    if (frame.atMs < this.writeAtMs()) return;
    const { store, writer } = this.#shared;
    const sharers = this.#shared.sharers.all;
    const reader = weakestOf(sharers.map(({ capabilities }) => capabilities));
    // Even the short records must be in a frame that every sharer reads.
    if (sharers.length > 0 && !frame.add([], reader)) return;
    writer.startFrame(frame);
    this.#voter.fillVotes(frame, sharers.length + 1);
    this.#reader.fill(frame);
    if (this.#hasStarted) this.#reconciler.fill(frame, this.#hasBacklog || !this.#answers.isEmpty);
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
    this.#reconciler.summaries.quicken(nowMs);
  }

  #handleRecord(record: FrameRecord, from: Member, nowMs: number): void {
    const { writer, sharers, context } = this.#shared;
    switch (record.type) {
      case 'variable-items':
        sharers.noteBacklog(from, record.isBusy, nowMs);
        for (const item of record.items) this.#handleItem(item, record, from, nowMs);
        break;
      case 'variable-piece': {
        const item = this.#reader.handlePiece(record, from, nowMs);
        sharers.noteBacklog(from, record.isBusy || item === undefined, nowMs);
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
        this.#reconciler.handleSummary(record, from, nowMs);
        break;
      case 'variable-ask':
        this.#reconciler.handleAsk(record, from, nowMs);
        break;
      case 'variable-votes':
        this.claims.handleVotes(record, from, nowMs);
        break;
    }
  }

  #handleItem(digits: string, { horizon, witness }: ItemHeader, from: Member, nowMs: number): void {
    const { store, context } = this.#shared;
    const item = readItem(digits, context.compressors);
    if (horizon < store.horizon) this.#reconciler.summaries.prompt(nowMs);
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
    } else if (isLive(this.#horizon.doubted.get(item.entry.name)?.entry)) {
      // It may be set after all, and we shall know once we have caught up.
    } else {
      this.#handleProposal(item, from, nowMs);
    }
  }

  #handleProposal(proposal: Proposal, from: Member, nowMs: number): void {
    const { sharers, context } = this.#shared;
    const { name } = proposal.entry;
    const isFromProject = !from.capabilities.anyData;
    const missed = this.#voter.isOutdated(proposal) ? name : isFromProject && this.#spellings.takenAs(name);
    if (missed) {
      if (context.random() * sharers.all.length < CORRECTORS) this.#answers.add(missed, from);
    } else if (!isFromProject || this.#spellings.back(proposal, nowMs)) {
      this.claims.handleProposal(proposal, isFromProject, nowMs);
    }
  }
}
