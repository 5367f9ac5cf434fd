import { isPresent } from '../per-peer.ts';
import { type Ballot, compareBallots, isAhead } from './ballot.ts';
import { Campaign, isWrittenOff, type Victory } from './campaign.ts';
import type { TableContext } from './context.ts';
import { MAX_COUNT, type MessageOf } from './messages.ts';
import { SEAT_HOLD_MS } from './timings.ts';

/** One member's part in choosing a keeper: when it stands, and for whom it votes. */
export class Elections<State, Move> {
  readonly #context: TableContext<State, Move>;
  #campaign: Campaign<State, Move> | undefined;
  #eligibleSinceMs: number | undefined;
  #awaitsPlayersSinceMs: number | undefined;
  #isStanding = false;

  constructor(context: TableContext<State, Move>) {
    this.#context = context;
  }

  get awaitedIds(): string[] {
    return this.#campaign?.missingIds() ?? [];
  }

  poll(wantsOtherKeeper: boolean): Victory<State, Move> | undefined {
    const { peer, log } = this.#context;
    this.#isStanding = this.#isOurTurn(wantsOtherKeeper) || Boolean(this.#campaign?.hasVotes);
    if (!this.#isStanding || !log.promised) return undefined;
    if (!this.#campaign || this.#campaign.isOutbid) {
      const { epoch, term } = this.#campaign?.ballot ?? log.promised;
      const ballot = { epoch, term: Math.min(term + 1, MAX_COUNT), keeperId: peer.id };
      this.#campaign = new Campaign(this.#context, ballot);
    }
    const { victory } = this.#campaign;
    if (!victory) this.#campaign.askForVotes();
    return victory;
  }

  count(id: string, message: MessageOf<'vote' | 'abstain' | 'outbid'>): void {
    this.#campaign?.count(id, message);
  }

  /** A member says that the table has no keeper. If it is a player, it will stand when it can. */
  hearOfVacancy(id: string): void {
    if (this.#context.log.head.isPlayer(id)) this.#awaitsPlayersSinceMs = undefined;
  }

  /** Answers a candidate. Returns its ballot if we have voted for it, which binds us. */
  vote(keeperId: string, message: MessageOf<'elect'>, hasKeeper: boolean): Ballot | undefined {
    const { log, timings, router, name, sharedMs, send } = this.#context;
    const [, epoch, term, askedAtMs, logTerm, logKeeperId, seq] = message;
    const ballot = { epoch, term, keeperId };
    if (log.ballot && log.ballot.epoch !== epoch)
      return void router.sendRefusal(keeperId, name, ['abstain', term]);
    const rivals = [log.promised, this.#isStanding ? this.#campaign?.ballot : undefined];
    if (rivals.some((rival) => rival?.epoch === epoch && compareBallots(ballot, rival) < 0)) {
      // With no log we cannot stand ourselves, should the candidate of our choice have gone.
      if (!log.ballot) router.sendRefusal(keeperId, name, ['outbid', term]);
      return undefined;
    }
    // If it was held up, the trouble is with the candidate's link and not with the keeper.
    const wasHeldUp = sharedMs() - askedAtMs > timings.lagMs;
    if (hasKeeper && (wasHeldUp || !log.head.isPlayer(keeperId))) return undefined;
    const { position } = log;
    const isOursAhead = log.ballot && isAhead(position, { term: logTerm, keeperId: logKeeperId, seq });
    void send(keeperId, [
      'vote',
      term,
      isOursAhead ? [position.term, position.keeperId, log.head.pack()] : null,
    ]);
    return ballot;
  }

  /** Call when we follow or keep under a new ballot. */
  reset(): void {
    this.#campaign = undefined;
    this.#eligibleSinceMs = undefined;
    this.#awaitsPlayersSinceMs = undefined;
    this.#isStanding = false;
  }

  /** Members stand one after another: players in seat order or, if none will, spectators in order of arrival. */
  #isOurTurn(wantsOtherKeeper: boolean): boolean {
    const { peer, log, timings } = this.#context;
    const { playerIds, members } = log.head;
    const isPlayer = playerIds.includes(peer.id);
    if (!wantsOtherKeeper) this.#awaitsPlayersSinceMs = undefined;
    const isEligible = wantsOtherKeeper && (isPlayer || this.#noPlayerWillStand());
    this.#eligibleSinceMs = isEligible ? (this.#eligibleSinceMs ?? peer.clock.now()) : undefined;
    if (this.#eligibleSinceMs === undefined) return false;
    const rank = (isPlayer ? playerIds : members.map(({ user }) => user.id))
      .filter((id) => id !== log.promised?.keeperId && isPresent(peer, id))
      .indexOf(peer.id);
    return peer.clock.now() - this.#eligibleSinceMs >= (rank * timings.lagMs) / 2;
  }

  /**
   * One who is in the room, and says nothing of the table, has left it or has never had a snapshot. It may have a
   * successor whom we never heard of, so we wait as long as that one's seat would be held.
   */
  #noPlayerWillStand(): boolean {
    const { peer, log } = this.#context;
    const nowMs = peer.clock.now();
    const ids = log.head.playerIds.filter((id) => !isWrittenOff(this.#context, id));
    const isAnyHere = ids.some((id) => isPresent(peer, id));
    this.#awaitsPlayersSinceMs = isAnyHere ? (this.#awaitsPlayersSinceMs ?? nowMs) : undefined;
    return ids.length === 0 || nowMs - (this.#awaitsPlayersSinceMs ?? nowMs) > SEAT_HOLD_MS;
  }
}
