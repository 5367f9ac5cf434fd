import type { User } from '../../../protocol/user.ts';
import { isOnline, isPresent, ownUser, tagOf } from '../per-peer.ts';
import { Announcer } from './announcer.ts';
import { type Ballot, compareBallots, isSameBallot } from './ballot.ts';
import type { Announcement, Branch } from './branch.ts';
import { prefers } from './branch-choice.ts';
import type { Victory } from './campaign.ts';
import type { TableContext } from './context.ts';
import { Elections } from './elections.ts';
import { Follower } from './follower.ts';
import { Keeper } from './keeper.ts';
import type { Ledger } from './ledger.ts';
import { MAX_MEMBERS, type Message, type MessageOf, type Request } from './messages.ts';
import { Requests } from './requests.ts';
import type { TableHandler } from './router.ts';
import { Seeker } from './seeker.ts';
import { TICK_MS } from './timings.ts';

/** A longer gap between two ticks that found us online is an outage. */
const LONGEST_TICK_MS = 4 * TICK_MS;

/** Decides whether this peer keeps a table or follows it, and whose branch it is on. */
export class Membership<State, Move> implements TableHandler {
  readonly requests: Requests<State, Move>;
  readonly seeker: Seeker<State, Move>;
  readonly #context: TableContext<State, Move>;
  readonly #elections: Elections<State, Move>;
  readonly #announcer: Announcer<State, Move>;
  readonly #cheats = new Set<string>();
  #role: Keeper<State, Move> | Follower<State, Move> | undefined;
  #tickedAtMs: number;
  #wantsToLeave = false;
  /** Set once our last moves have been settled. */
  #leaving = false;

  constructor(context: TableContext<State, Move>, wantsSeat: boolean) {
    this.#context = context;
    this.requests = new Requests(context, (request) => this.#deliver(request));
    this.seeker = new Seeker(context, wantsSeat);
    this.#elections = new Elections(context);
    this.#announcer = new Announcer(context);
    this.#tickedAtMs = context.peer.clock.now();
  }

  /** Whether those who are missing keep the table from committing anything. */
  get isStalled(): boolean {
    const role = this.#role;
    return role instanceof Follower ? !isPresent(this.#context.peer, role.ballot.keeperId) : !!role?.isAlone;
  }

  open(ledger: Ledger<State, Move>): void {
    const ballot = { epoch: this.#newEpoch(), term: 1, keeperId: this.#context.peer.id };
    this.#context.log.pending = [ledger];
    this.#keep(ballot);
  }

  tick(): void {
    if (!isOnline(this.#context.peer)) this.seeker.waitLonger();
    else if (!this.#leaving) {
      this.#passTime();
      this.#playRole();
    }
    this.requests.advance();
  }

  onSeeker(id: string): void {
    this.#announcer.onSeeker();
    // Of those who come at once, the lowest id opens the table.
    if (id < this.#context.peer.id) this.seeker.waitLonger();
  }

  onRejoin(): void {
    if (this.#wantsToLeave) this.#context.close();
  }

  onOutdatedKeeper(): void {
    if (!this.#role && this.seeker.askedId === undefined) {
      this.seeker.fail('is kept by an older version of cloudpost. Upgrade that peer, or use another name');
    }
  }

  onAnnouncement(announcement: Announcement): void {
    if (announcement.vacant) this.#elections.hearOfVacancy(announcement.keeperId);
    if (announcement.vacant || !this.#prefers(announcement)) return;
    const { log, rivalry } = this.#context;
    const { promised } = log;
    if (promised && promised.epoch !== announcement.epoch) rivalry.hearOfBetterBranch();
    const isLater = promised?.epoch === announcement.epoch && compareBallots(announcement, promised) > 0;
    if (isLater) this.#promise(announcement);
    const role = this.#role;
    const isOwn = role instanceof Follower && isSameBallot(role.ballot, announcement);
    if (!isOwn || role.hear(announcement)) this.seeker.ask(announcement.keeperId, isOwn && role.isInStep);
  }

  onMessage(from: User, message: Message): void {
    const role = this.#role;
    if (message[0] === 'snapshot') this.#onSnapshot(from.id, message);
    else if (message[0] === 'unsendable') this.#onUnsendable(from.id);
    else if (message[0] === 'elect') this.#onCandidate(from.id, message);
    else if (message[0] === 'vote' || message[0] === 'abstain' || message[0] === 'outbid') {
      this.#elections.count(from.id, message);
      this.tick();
    } else if (role instanceof Keeper) this.#onMemberMessage(role, from, message);
    else if (role?.ballot.keeperId === from.id) this.#onKeeperMessage(role, message);
    else if (!role && message[0] === 'refused' && this.seeker.askedId === from.id) {
      this.seeker.fail(`is full: it holds ${MAX_MEMBERS} people`);
    }
  }

  /** Resolves once the others have been told, as far as they can be. */
  async sayGoodbye(): Promise<void> {
    const { peer, log, router, name, send } = this.#context;
    this.#wantsToLeave = true;
    await this.requests.drained;
    this.#leaving = true;
    const role = this.#role;
    if (role instanceof Keeper) {
      role.dismiss(peer.id);
      if (log.head.members.length === 0) router.unlist(name);
      await role.drain();
    } else {
      const keeperId = role?.ballot.keeperId ?? this.seeker.askedId;
      if (keeperId !== undefined) await send(keeperId, ['bye']);
    }
  }

  stop(): void {
    this.#leaving = true;
    this.#become(this.#role instanceof Keeper ? undefined : this.#role);
  }

  #passTime(): void {
    const { peer, log, absences } = this.#context;
    const elapsedMs = peer.clock.now() - this.#tickedAtMs;
    this.#tickedAtMs += elapsedMs;
    const isOutage = elapsedMs > LONGEST_TICK_MS;
    absences.advance([...log.head.playerIds, ...this.#elections.awaitedIds], isOutage ? 0 : elapsedMs);
    if (!isOutage) return;
    absences.extendAfterOutage();
    this.seeker.waitLonger();
    this.#role?.resume(elapsedMs);
  }

  #playRole(): void {
    const { log, clock } = this.#context;
    const role = this.#role;
    if (!role) {
      if (this.seeker.poll()) this.open(log.head.opened([], log.head.state));
    } else if (role instanceof Keeper) {
      role.tick();
      this.#announcer.poll('keeper');
    } else {
      const victory = clock.isReady && this.#elections.poll(role.wantsOtherKeeper);
      if (victory) this.#takeOver(victory);
      else this.#announcer.poll(role.hasLostKeeper ? 'keeperless' : 'follower');
    }
  }

  #takeOver({ ballot, hadQuorum, ledger }: Victory<State, Move>): void {
    const { log } = this.#context;
    // Even an unchanged log waits for a second player, as it does not yet stand under the new ballot.
    if (ledger) log.pending = [ledger];
    else log.pending.push(log.head.unchanged());
    this.#keep(hadQuorum ? ballot : { ...ballot, epoch: this.#newEpoch() });
  }

  #keep(ballot: Ballot): void {
    const { peer, log } = this.#context;
    log.ballot = log.promised = ballot;
    const keeper = new Keeper(this.#context, ballot, (number) => this.requests.refused(number));
    this.#become(keeper);
    keeper.welcome(ownUser(peer), this.seeker.wantsSeat);
    this.#playRole();
    this.requests.keeperChanged();
  }

  /** From now on we take no events under an earlier ballot, and number none. */
  #promise({ epoch, term, keeperId }: Ballot): void {
    const ballot = { epoch, term, keeperId };
    if (isSameBallot(this.#context.log.promised, ballot)) return;
    this.#context.log.promised = ballot;
    if (this.#role) this.#become(new Follower(this.#context, ballot));
  }

  #become(role: Keeper<State, Move> | Follower<State, Move> | undefined): void {
    if (this.#role instanceof Keeper) this.#role.stop();
    this.#role = role;
    this.#elections.reset();
  }

  #newEpoch(): number {
    const { peer } = this.#context;
    return tagOf(`${peer.id} ${peer.clock.now()}`);
  }

  #prefers(branch: Branch): boolean {
    if (this.#leaving || this.#cheats.has(branch.keeperId)) return false;
    return prefers(this.#context, branch, this.#role instanceof Follower ? this.#role : undefined);
  }

  #onSnapshot(keeperId: string, [, epoch, term, moves, isolated, packed]: MessageOf<'snapshot'>): void {
    const { peer, log, rivalry } = this.#context;
    const { seeker } = this;
    const ledger = log.head.unpack(packed);
    if (!ledger && !this.#role && seeker.askedId === keeperId) {
      seeker.fail('is playing by other rules. Use another name');
    }
    const ballot = { epoch, term, keeperId };
    const me = ledger?.member(peer.id);
    if (!ledger || !me) return;
    if (!this.#prefers(ledger.branch(ballot, moves, isolated))) {
      if (!this.#role && !this.#leaving) this.#awaitCandidate(ballot, ledger);
      return;
    }
    const follower = Object.assign(new Follower(this.#context, ballot), { isolated });
    this.#become(follower);
    seeker.answered();
    rivalry.end();
    if (me.seat !== undefined) follower.acknowledge(ledger.seq);
    // We may have had a seat on the branch that lost. If none is left, we watch until `sit` is called.
    else if (ledger.seatFor(me.user) === undefined) seeker.wantsSeat = false;
    else if (seeker.wantsSeat) seeker.ask(keeperId);
    log.restart(ballot, ledger);
    this.requests.keeperChanged();
  }

  /** We voted before we had a snapshot, so we may not follow this keeper. With its log, we can stand if ours gives up. */
  #awaitCandidate(ballot: Ballot, ledger: Ledger<State, Move>): void {
    const { log } = this.#context;
    Object.assign(log, { ballot, pending: [ledger] });
    this.#become(new Follower(this.#context, log.promised as Ballot));
  }

  #onUnsendable(id: string): void {
    if (id !== (this.#role?.ballot.keeperId ?? this.seeker.askedId)) return;
    this.seeker.fail('cannot send its state, which must be plain JSON of under 1 MiB');
  }

  #onCandidate(id: string, message: MessageOf<'elect'>): void {
    const role = this.#role;
    if (this.#leaving || this.#cheats.has(id)) return;
    const hasKeeper = role instanceof Follower ? role.isInStep && !role.hasLostKeeper : role !== undefined;
    const ballot = this.#elections.vote(id, message, hasKeeper);
    if (ballot) this.#promise(ballot);
  }

  #onMemberMessage(keeper: Keeper<State, Move>, from: User, message: Message): void {
    if (this.#leaving) return;
    if (message[0] === 'enter') keeper.welcome(from, message[1], message[2]);
    else if (message[0] === 'bye') keeper.dismiss(from.id);
    else if (message[0] === 'ack') keeper.acknowledge(from.id, message[1], message[2]);
    else if (message[0] === 'move' || message[0] === 'sit') keeper.take(from.id, message);
  }

  #onKeeperMessage(follower: Follower<State, Move>, message: Message): void {
    const { keeperId } = follower.ballot;
    if (follower.cheated) return;
    if (message[0] === 'refused' && follower.isInStep) this.requests.refused(message[1]);
    if (message[0] !== 'events') return;
    if (follower.apply(message) && !this.#leaving) this.seeker.ask(keeperId);
    if (follower.cheated && this.#cheats.size < MAX_MEMBERS) this.#cheats.add(keeperId);
  }

  async #deliver(request: Request): Promise<boolean> {
    // Not from inside a listener, which may be running in the middle of another event.
    await undefined;
    const role = this.#role;
    if (role instanceof Follower) return role.request(request);
    role?.take(this.#context.peer.id, request);
    return role !== undefined;
  }
}
