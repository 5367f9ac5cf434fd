import type { Member } from '../roster/contact.ts';
import { Ballot } from './ballot.ts';
import { authorOf, type Entry, isLive, makeEntry, type Value } from './entry.ts';
import type { Offer } from './item-writer.ts';
import { claimItem, type PromiseItem, type Proposal } from './items.ts';
import { LAST_VERSION } from './limits.ts';
import type { VotesRecord } from './records.ts';
import type { Shared } from './shared.ts';
import { keyOf, LAST_ROUND, ROUND, type Voter } from './voter.ts';

const MAX_OPEN_BALLOTS = 8;
const MAX_ATTEMPTS = 4096;
/** A phase that lasts this many answers' time may be waiting for the dead. */
const SLOW_IN_ANSWERS = 2;

/** A name that we claim, or whose accepted entry we would see through if its claimant died. */
interface Attempt {
  readonly name: string;
  readonly key: number;
  base: number;
  value?: Value;
  /** Our own entry, once we have proposed it. */
  proposed?: Entry;
  highestBallot: number;
  startAtMs: number;
}

/** The proposer of single-decree Paxos. A claimant that hears a higher ballot waits while that one is alive. */
export class Claims {
  readonly #shared: Shared;
  readonly #voter: Voter;
  readonly #attempts = new Map<string, Attempt>();
  readonly #ballots = new Map<Attempt, Ballot>();

  constructor(shared: Shared, voter: Voter) {
    this.#shared = shared;
    this.#voter = voter;
  }

  claim(name: string, value: Value): void {
    this.#attemptAt(name).value = value;
  }

  /** For each entry that the store takes. */
  handleEntry(entry: Entry): void {
    const attempt = this.#attempts.get(entry.name);
    if (!attempt) return;
    const deletedVersion = isLive(entry) ? 0 : Number(entry.text);
    // A winner may delete its entry before we hear of it, and we have lost all the same.
    if (isLive(entry) || (attempt.highestBallot > 0 && deletedVersion > attempt.base))
      this.#finish(attempt, entry.check === attempt.proposed?.check);
    else this.#restart(attempt);
  }

  restartAll(): void {
    for (const attempt of this.#attempts.values()) this.#restart(attempt);
  }

  handleProposal(proposal: Proposal, nowMs: number): void {
    const { name, ballot, type } = proposal;
    const slot = this.#voter.consider(proposal, nowMs);
    this.#voter.oweVote(name);
    if (!slot) return;
    const mayAdd = type === 'accept' && this.#attempts.size < MAX_ATTEMPTS;
    const attempt = mayAdd ? this.#attemptAt(name) : this.#attempts.get(name);
    if (attempt) this.#giveWay(attempt, ballot, nowMs);
  }

  handleVotes({ size, votes }: VotesRecord, from: Member, nowMs: number): void {
    for (const [attempt, ballot] of this.#ballots) {
      for (const vote of votes) {
        if (vote.key !== attempt.key) continue;
        if (vote.ballot > ballot.proposal.ballot) this.#giveWay(attempt, vote.ballot, nowMs);
        const isForPhase = vote.hasAccepted === (ballot.proposal.type === 'accept');
        if (vote.ballot === ballot.proposal.ballot && isForPhase) ballot.count(from, size);
      }
    }
  }

  handlePromise({ ballot: number, acceptedBallot, entry }: PromiseItem, from: Member, nowMs: number): void {
    const attempt = this.#attempts.get(entry.name);
    const ballot = attempt && this.#ballots.get(attempt);
    if (!attempt || !ballot) return;
    if (number > ballot.proposal.ballot) this.#giveWay(attempt, number, nowMs);
    if (number !== ballot.proposal.ballot || ballot.proposal.type !== 'prepare') return;
    if (entry.version <= attempt.base) return;
    if (acceptedBallot > (ballot.earlier?.ballot ?? -1)) ballot.earlier = { ballot: acceptedBallot, entry };
    ballot.count(from, 0);
  }

  deadlineMs(nowMs: number): number {
    let atMs = Infinity;
    for (const ballot of this.#ballots.values())
      atMs = Math.min(atMs, ballot.carriesAtMs(this.#shared.sharers));
    if (this.#ballots.size >= MAX_OPEN_BALLOTS) return atMs;
    for (const attempt of this.#attempts.values()) {
      if (!this.#ballots.has(attempt)) atMs = Math.min(atMs, attempt.startAtMs);
      if (atMs <= nowMs) break;
    }
    return atMs;
  }

  /** Only while we are caught up, and sure of who is here. */
  handleTime(nowMs: number): void {
    for (const attempt of this.#attempts.values()) {
      const mayStart = !this.#ballots.has(attempt) && this.#ballots.size < MAX_OPEN_BALLOTS;
      if (mayStart && nowMs >= attempt.startAtMs) this.#prepare(attempt, nowMs);
      for (let ballot = this.#ballots.get(attempt); ballot; ballot = this.#ballots.get(attempt)) {
        if (nowMs < ballot.carriesAtMs(this.#shared.sharers)) break;
        if (ballot.proposal.type === 'accept') this.#commit(attempt, ballot.proposal.entry, nowMs);
        else this.#propose(attempt, ballot, nowMs);
      }
    }
  }

  writeAtMs(): number {
    let atMs = Infinity;
    for (const { writeAtMs } of this.#ballots.values()) atMs = Math.min(atMs, writeAtMs);
    return atMs;
  }

  fill(offer: Offer, nowMs: number): void {
    const { sharers } = this.#shared;
    for (const ballot of [...this.#ballots.values()].sort((a, b) => a.writeAtMs - b.writeAtMs)) {
      if (nowMs < ballot.writeAtMs || !offer(claimItem(ballot.proposal))) return;
      const isSlow = nowMs > ballot.startedAtMs + SLOW_IN_ANSWERS * sharers.answerMs;
      ballot.writeAtMs = nowMs + (isSlow ? sharers.answerMs : 0);
      if (isSlow)
        for (const each of sharers.all) if (!ballot.hasVoted(each)) each.suspicion.expectAnswer(nowMs);
    }
  }

  #attemptAt(name: string): Attempt {
    const fresh = {
      name,
      key: keyOf(name),
      base: this.#baseOf(name),
      highestBallot: 0,
      startAtMs: -Infinity,
    };
    const attempt = this.#attempts.get(name) ?? fresh;
    this.#attempts.set(name, attempt);
    return attempt;
  }

  #baseOf(name: string): number {
    return this.#shared.store.get(name)?.version ?? 0;
  }

  #prepare(attempt: Attempt, nowMs: number): void {
    const { name } = attempt;
    const { store, context } = this.#shared;
    attempt.base = this.#baseOf(name);
    const slot = this.#voter.slotOf(name, attempt.base, nowMs);
    const isHopeless = isLive(store.get(name)) || attempt.base >= LAST_VERSION;
    if (isHopeless || (!attempt.value && !slot?.accepted)) return void this.#finish(attempt, false);
    if (slot && slot.promised > attempt.highestBallot)
      return void this.#giveWay(attempt, slot.promised, nowMs);
    const round = Math.min(Math.floor(attempt.highestBallot / ROUND) + 1, LAST_ROUND);
    const ballot = round * ROUND + Math.floor(context.random() * ROUND);
    attempt.highestBallot = Math.max(attempt.highestBallot, ballot);
    this.#open(attempt, { type: 'prepare', name, base: attempt.base, ballot }, nowMs);
  }

  #propose(attempt: Attempt, { earlier, proposal }: Ballot, nowMs: number): void {
    const { name, base, value } = attempt;
    const { store, context } = this.#shared;
    if (!earlier && value) {
      const after = Math.max(base, store.horizon);
      const author = authorOf(context.roster.self.identity.id);
      attempt.proposed = makeEntry({ ...value, name, author, version: after + 1 });
    }
    const entry = earlier?.entry ?? attempt.proposed;
    if (entry) this.#open(attempt, { ...proposal, type: 'accept', entry }, nowMs);
    else this.#finish(attempt, false);
  }

  /** We are the first to vote on our own proposal. */
  #open(attempt: Attempt, proposal: Proposal, nowMs: number): void {
    const slot = this.#voter.consider(proposal, nowMs);
    if (!slot) return void this.#giveWay(attempt, 0, nowMs);
    const ballot = new Ballot(proposal, nowMs);
    ballot.earlier = slot.accepted;
    this.#ballots.set(attempt, ballot);
  }

  #commit(attempt: Attempt, entry: Entry, nowMs: number): void {
    this.#shared.commit(entry, nowMs);
    this.#finish(attempt, false);
  }

  #giveWay(attempt: Attempt, ballot: number, nowMs: number): void {
    const { sharers, context } = this.#shared;
    // Claimants step in first. The others are many, so they spread out.
    const answers = attempt.value ? 1.5 + context.random() : 3 + (context.random() * sharers.all.length) / 4;
    attempt.highestBallot = Math.max(attempt.highestBallot, ballot);
    attempt.startAtMs = nowMs + answers * sharers.answerMs;
    this.#ballots.delete(attempt);
  }

  #restart(attempt: Attempt): void {
    this.#ballots.delete(attempt);
    Object.assign(attempt, { base: this.#baseOf(attempt.name), highestBallot: 0, startAtMs: -Infinity });
  }

  #finish(attempt: Attempt, isOurs: boolean): void {
    this.#ballots.delete(attempt);
    if (this.#attempts.delete(attempt.name) && attempt.value)
      this.#shared.tell({ type: 'claimed', name: attempt.name, isOurs });
  }
}
