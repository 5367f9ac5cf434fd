import type { Member } from '../roster/contact.ts';
import { Ballot } from './ballot.ts';
import { type Entry, isClaimed, isLive, makeEntry, type Value } from './entry.ts';
import type { Offer } from './item-writer.ts';
import { claimItem, type PromiseItem, type Proposal } from './items.ts';
import { LAST_VERSION } from './limits.ts';
import type { VotesRecord } from './records.ts';
import type { Shared } from './shared.ts';
import { keyOf, LAST_ROUND, MAX_SLOTS, ROUND, type Voter } from './voter.ts';

const MAX_OWN_BALLOTS = 8;
/** A ballot that lasts this many answers' time may be waiting for the dead. */
const SLOW_IN_ANSWERS = 3;

/** A name that somebody claims. If that is not us, we see it through only should its claimant die. */
interface Contest {
  readonly name: string;
  readonly key: number;
  base: number;
  /** What we claim it with. */
  value?: Value;
  ballot?: Ballot;
  highestBallot: number;
  /** When we open a ballot of our own, unless one is open. */
  startAtMs: number;
}

/** The proposer and learner of single-decree Paxos. A claimant waits while a higher ballot is alive. */
export class Claims {
  readonly #shared: Shared;
  readonly #voter: Voter;
  readonly #contests = new Map<string, Contest>();

  constructor(shared: Shared, voter: Voter) {
    this.#shared = shared;
    this.#voter = voter;
  }

  claim(name: string, value: Value): void {
    this.#contestFor(name).value = value;
  }

  /** For each entry that the store takes. */
  handleEntry(entry: Entry): void {
    const contest = this.#contests.get(entry.name);
    if (!contest) return;
    // A winner may delete its entry before we hear of it, and we have lost all the same.
    const wasTaken = isLive(entry) || (contest.highestBallot > 0 && Number(entry.text) > contest.base);
    if (wasTaken) this.#finish(contest, isClaimed(entry) && entry.author === this.#shared.sharers.ownAuthor);
    else if (entry.version > contest.base) this.#restart(contest);
  }

  /** Stops seeing somebody else's claim through. */
  abandon(name: string): void {
    if (this.#contests.get(name)?.value) return;
    this.#contests.delete(name);
    this.#voter.forget(name);
  }

  restartAll(): void {
    for (const contest of this.#contests.values()) this.#restart(contest);
  }

  /** Fewer votes may be enough now. */
  handleLoss(): void {
    for (const { ballot } of this.#contests.values()) if (ballot) ballot.countAtMs = -Infinity;
  }

  handleProposal(proposal: Proposal, isFromProject: boolean, nowMs: number): void {
    const { name } = proposal.entry;
    const slot = this.#voter.consider(proposal, nowMs, isFromProject);
    if (!slot || (this.#contests.size >= MAX_SLOTS && !this.#contests.has(name))) return;
    const contest = this.#contestFor(name);
    contest.base = proposal.base;
    if (contest.ballot?.proposal.ballot !== proposal.ballot)
      contest.ballot = new Ballot(proposal, false, slot.accepted, nowMs);
    this.#giveWay(contest, proposal.ballot, nowMs);
  }

  handleVotes({ size, votes }: VotesRecord, from: Member, nowMs: number): void {
    for (const contest of this.#contests.values()) {
      for (const vote of votes) {
        const ballot = vote.key === contest.key ? this.#ballotFor(contest, vote.ballot, nowMs) : undefined;
        if (!ballot) continue;
        // Whoever has accepted it has seen, or been shown, that enough have promised.
        if (vote.hasAccepted && !ballot.isAccepted) this.#accept(ballot);
        if (vote.hasAccepted === ballot.isAccepted) ballot.add(from, size);
      }
    }
  }

  handlePromise({ ballot: number, earlier }: PromiseItem, from: Member, nowMs: number): void {
    const contest = this.#contests.get(earlier.entry.name);
    const ballot = contest && this.#ballotFor(contest, number, nowMs);
    if (ballot && !ballot.isAccepted && earlier.entry.version > ballot.proposal.base)
      ballot.add(from, 0, earlier);
  }

  deadlineMs(): number {
    let [countAtMs, startAtMs, ownCount] = [Infinity, Infinity, 0];
    for (const contest of this.#contests.values()) {
      countAtMs = Math.min(countAtMs, contest.ballot?.countAtMs ?? Infinity);
      if (contest.ballot?.isOurs) ownCount++;
      else startAtMs = Math.min(startAtMs, contest.startAtMs);
    }
    return ownCount < MAX_OWN_BALLOTS ? Math.min(countAtMs, startAtMs) : countAtMs;
  }

  /** Only while we are caught up, and sure of who is here. */
  handleTime(nowMs: number): void {
    let ownCount = this.#ownBallots.length;
    for (const contest of this.#contests.values()) {
      if (contest.ballot?.isOurs || nowMs < contest.startAtMs || ownCount >= MAX_OWN_BALLOTS) {
        this.#count(contest, nowMs);
      } else {
        this.#start(contest, nowMs);
        if (contest.ballot?.isOurs) ownCount++;
      }
    }
  }

  writeAtMs(): number {
    let atMs = Infinity;
    for (const { ballot } of this.#contests.values()) atMs = Math.min(atMs, ballot?.writeAtMs ?? Infinity);
    return atMs;
  }

  fill(offer: Offer, nowMs: number): void {
    const { sharers } = this.#shared;
    for (const ballot of this.#ownBallots.sort((a, b) => a.writeAtMs - b.writeAtMs)) {
      if (nowMs < ballot.writeAtMs || !offer(claimItem(ballot.proposal))) return;
      const isSlow = nowMs > ballot.startedAtMs + SLOW_IN_ANSWERS * sharers.answerMs;
      ballot.writeAtMs = nowMs + (isSlow ? sharers.answerMs : 0);
      this.#voter.oweVote(ballot.proposal.entry.name);
      if (isSlow)
        for (const each of sharers.all) if (!ballot.hasVoted(each)) each.suspicion.expectAnswer(nowMs);
    }
  }

  get #ownBallots(): Ballot[] {
    return [...this.#contests.values()].flatMap(({ ballot }) => (ballot?.isOurs ? ballot : []));
  }

  #contestFor(name: string): Contest {
    if (!this.#contests.has(name)) {
      const base = this.#baseOf(name);
      this.#contests.set(name, { name, key: keyOf(name), base, highestBallot: 0, startAtMs: -Infinity });
    }
    return this.#contests.get(name) as Contest;
  }

  #baseOf(name: string): number {
    return this.#shared.store.get(name)?.version ?? 0;
  }

  /** The count that a vote with that number belongs to. */
  #ballotFor(contest: Contest, number: number, nowMs: number): Ballot | undefined {
    if (number > contest.highestBallot) this.#giveWay(contest, number, nowMs);
    return contest.ballot?.proposal.ballot === number ? contest.ballot : undefined;
  }

  #start(contest: Contest, nowMs: number): void {
    const { name, value } = contest;
    const { store } = this.#shared;
    // Until we hear of the deletion that a rival's claim follows, its base is ahead of our store.
    const base = Math.max(contest.base, this.#baseOf(name));
    const slot = this.#voter.slotOf(name, base, nowMs);
    const isSet = isLive(store.get(name)) && base === this.#baseOf(name);
    if (isSet || base >= LAST_VERSION || (!value && !slot?.accepted))
      return void this.#finish(contest, false);
    if (slot && slot.promised > contest.highestBallot)
      return void this.#giveWay(contest, slot.promised, nowMs);
    const after = Math.max(base, store.horizon);
    const version = after + 1 + (after % 2);
    contest.base = base;
    this.#open(
      contest,
      slot?.accepted?.entry ??
        makeEntry({ ...(value as Value), name, author: this.#shared.sharers.ownAuthor, version }),
      nowMs,
    );
  }

  #open(contest: Contest, entry: Entry, nowMs: number): void {
    const round = Math.min(Math.floor(contest.highestBallot / ROUND) + 1, LAST_ROUND);
    const number = round * ROUND + Math.floor(this.#shared.context.random() * ROUND);
    const proposal: Proposal = { type: 'proposal', ballot: number, base: contest.base, entry };
    const slot = this.#voter.consider(proposal, nowMs);
    contest.ballot = slot && new Ballot(proposal, true, slot.accepted, nowMs);
    contest.highestBallot = Math.max(contest.highestBallot, number);
    if (!slot) this.#giveWay(contest, number, nowMs);
  }

  #count(contest: Contest, nowMs: number): void {
    const { ballot } = contest;
    if (!ballot || nowMs < ballot.countAtMs || !ballot.isCarried(this.#shared.sharers, nowMs)) return;
    const { entry } = ballot.proposal;
    const earlier = ballot.earlier?.entry ?? entry;
    if (ballot.isAccepted) {
      this.#shared.commit(entry, ballot.isOurs, nowMs);
      this.#finish(contest, false);
    } else if (earlier.check === entry.check) {
      this.#accept(ballot);
    } else if (ballot.isOurs) {
      // That one may have won already. A ballot has one entry for good, so it takes a new one.
      this.#open(contest, earlier, nowMs);
    }
  }

  #accept(ballot: Ballot): void {
    if (this.#voter.accept(ballot.proposal)) ballot.accept();
    else ballot.writeAtMs = Infinity;
  }

  #giveWay(contest: Contest, number: number, nowMs: number): void {
    const { sharers, context } = this.#shared;
    // Claimants step in first. The others are many, so they spread out.
    const answers = contest.value ? 1.5 + context.random() : 3 + (context.random() * sharers.all.length) / 4;
    contest.highestBallot = Math.max(contest.highestBallot, number);
    contest.startAtMs = nowMs + answers * sharers.answerMs;
    if (contest.ballot) contest.ballot.writeAtMs = Infinity;
  }

  #restart(contest: Contest): void {
    const base = this.#baseOf(contest.name);
    Object.assign(contest, { base, ballot: undefined, highestBallot: 0, startAtMs: -Infinity });
  }

  #finish(contest: Contest, isOurs: boolean): void {
    if (this.#contests.delete(contest.name) && contest.value)
      this.#shared.tell({ type: 'claimed', name: contest.name, isOurs });
  }
}
