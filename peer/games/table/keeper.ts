import { throwLater } from '../../../common/emitter.ts';
import type { User } from '../../../protocol/user.ts';
import { GameError } from '../errors.ts';
import { isOnline, ownUser } from '../per-peer.ts';
import type { Ballot } from './ballot.ts';
import type { TableContext } from './context.ts';
import { DueTimer } from './due-timer.ts';
import { Feed } from './feed.ts';
import { IsolationCheck } from './isolation.ts';
import type { Event, Request } from './messages.ts';
import { Quorum } from './quorum.ts';
import { Seating } from './seating.ts';

/** Past this, moves wait and newcomers have to ask again. */
const MAX_PENDING = 256;

/** The role that puts a table's events in order. It has no say in what is legal: every member checks that. */
export class Keeper<State, Move> {
  readonly ballot: Ballot;
  readonly #context: TableContext<State, Move>;
  readonly #quorum: Quorum<State, Move>;
  readonly #seating: Seating<State, Move>;
  readonly #feed: Feed<State, Move>;
  readonly #dueTimer: DueTimer<State, Move>;
  readonly #onOwnRefused: (number: number) => void;
  /** Each member's request that has yet to be numbered or refused. */
  readonly #waiting = new Map<string, Request>();
  /** Each member's last refusal. It is owed until the events that caused it, up to `seq`, are committed. */
  readonly #refusals = new Map<string, { number: number; seq: number; isOwed: boolean }>();
  #isolation: IsolationCheck<State, Move> | undefined;
  #stopped = false;

  constructor(context: TableContext<State, Move>, ballot: Ballot, onOwnRefused: (number: number) => void) {
    this.#context = context;
    this.ballot = ballot;
    this.#onOwnRefused = onOwnRefused;
    this.#quorum = new Quorum(context, ballot.term);
    this.#seating = new Seating(context, (eventAt) => this.#record(eventAt));
    this.#feed = new Feed(context, ballot, () => this.#quorum.noteSend());
    this.#dueTimer = new DueTimer(context, () => {
      if (this.#isPrompt() && this.#record((nowMs) => ['due', nowMs])) this.#advance();
    });
    this.#quorum.noteSend();
    if (ballot.term > 1) this.#dueTimer.postpone();
  }

  get isAlone(): boolean {
    return this.#quorum.isOutOfReach;
  }

  tick(): void {
    const { log } = this.#context;
    this.#seating.checkPresence(this.#quorum.hasBackupInReach);
    if (log.isolated) {
      this.#isolation ??= new IsolationCheck(this.#context);
      log.isolated = !this.#isolation.poll();
    }
    if (!log.isolated) this.#isolation = undefined;
    const reminder = this.#quorum.pollReminder();
    if (reminder) this.#feed.sendInOrder(this.#quorum.backupIds, reminder);
    if (!this.#isPrompt()) this.#dueTimer.postpone();
    this.#feed.schedule();
    this.#advance();
  }

  /** We were offline or asleep. If that was for long, our own turn has stood still like anybody's. */
  resume(outageMs: number): void {
    const { peer, log, timings } = this.#context;
    this.#dueTimer.postpone();
    if (outageMs > timings.silenceMs && log.head.isPlayer(peer.id))
      this.#seating.seatAgain(peer.id, ownUser(peer));
  }

  welcome(user: User, wantsSeat: boolean, mayBeInStep = false): void {
    const { log, router, name } = this.#context;
    // What a member lacks is on its way, and a snapshot would only load a slow link further.
    if (log.pending.length >= MAX_PENDING || (mayBeInStep && log.head.member(user.id))) return;
    this.#seating.admit(user, wantsSeat);
    if (log.head.member(user.id)) this.#feed.sendSnapshotTo(user.id);
    else router.sendRefusal(user.id, name, ['refused', 0]);
    this.#advance();
  }

  dismiss(id: string): void {
    this.#record((nowMs) => ['gone', nowMs, id]);
    this.#advance();
  }

  take(id: string, request: Request): void {
    if (this.#context.log.head.member(id)) this.#waiting.set(id, request);
    this.#advance();
  }

  acknowledge(id: string, term: number, seq: number): void {
    if (term === this.ballot.term) this.#quorum.noteAck(id, seq);
    this.#advance();
  }

  drain(): Promise<void> {
    return this.#feed.drain();
  }

  stop(): void {
    this.#stopped = true;
    this.#dueTimer.stop();
    this.#feed.stop();
  }

  #mayPlay(): boolean {
    const { peer, log, rivalry } = this.#context;
    return (
      isOnline(peer) &&
      !log.isolated &&
      !rivalry.isYielding &&
      !this.isAlone &&
      log.pending.length < MAX_PENDING &&
      log.head.member(peer.id) !== undefined
    );
  }

  /** Whether the players' moves would have reached us by now. */
  #isPrompt(): boolean {
    return this.#mayPlay() && this.#quorum.waitedMs <= this.#context.timings.lagMs;
  }

  #advance(): void {
    const { peer, log } = this.#context;
    if (this.#stopped) return;
    this.#quorum.commit();
    for (const [id, request] of this.#waiting) {
      // A move resolves when its player gets it back, which is safe only once that player's seat is committed.
      if (!this.#mayPlay() || log.head.isPlayer(id) !== log.committed.isPlayer(id)) continue;
      this.#waiting.delete(id);
      this.#number(id, request);
      this.#quorum.commit();
    }
    for (const [id, refusal] of this.#refusals) {
      if (!refusal.isOwed || refusal.seq >= (log.pending[0]?.seq ?? Infinity)) continue;
      refusal.isOwed = false;
      // A refusal follows the events that caused it, so that the member can work out the reason.
      if (id === peer.id) this.#onOwnRefused(refusal.number);
      else this.#feed.sendInOrder([id], ['refused', refusal.number]);
    }
    this.#dueTimer.schedule();
  }

  #number(id: string, request: Request): void {
    const { log } = this.#context;
    const number = request[1];
    if (number <= (log.head.member(id)?.request ?? Infinity)) return;
    const isNew = number > (this.#refusals.get(id)?.number ?? 0);
    if (isNew && this.#record((nowMs) => log.head.eventFor(id, request, nowMs))) return;
    this.#refusals.set(id, { number, seq: log.head.seq, isOwed: true });
    this.#feed.hurry();
  }

  /** Numbers an event, unless the ledger refuses it. */
  #record(eventAt: (nowMs: number) => Event): boolean {
    const { log, sharedMs } = this.#context;
    if (this.#stopped) return false;
    let event: Event | undefined;
    try {
      event = eventAt(sharedMs());
      const ledger = log.head.after(event);
      if (event[0] === 'move' || event[0] === 'due') this.#feed.bringPlayersIn();
      log.pending.push(ledger);
    } catch (error) {
      // A stranger's move may well trip the rules up. On any other event, that is a fault in the rules.
      if (!(error instanceof GameError) && event?.[0] !== 'move') throwLater(error);
      return false;
    }
    for (const byId of [this.#waiting, this.#refusals]) {
      for (const id of byId.keys()) if (!log.head.member(id)) byId.delete(id);
    }
    this.#feed.push(event);
    return true;
  }
}
