import { throwLater } from '../../../common/emitter.ts';
import type { User } from '../../../protocol/user.ts';
import { GameError } from '../errors.ts';
import { isOnline, isPresent, tagOf } from '../per-peer.ts';
import type { TableContext } from './context.ts';
import type { Ledger } from './ledger.ts';
import { type Event, MAX_BATCH, type Message, type Request } from './messages.ts';

/** What one member has yet to be told. One message is on its way at a time, and the rest share the next. */
interface Feed {
  /** `undefined` when the member needs a snapshot. */
  waiting: Event[] | undefined;
  /** When to send, on the peer's own clock. */
  sendAtMs: number;
  sending?: Promise<void>;
  lastRefused: number;
  /** Whether the member has yet to be told of `lastRefused`. */
  owesRefusal: boolean;
}

const NEEDS_SNAPSHOT = { waiting: undefined, sendAtMs: -Infinity };

/** Rules whose `onDue` fails to move the due time on cannot make events faster than this. */
const MIN_DUE_GAP_MS = 10;

/** The role that puts a table's events in order. It has no say in what is legal: every member checks that. */
export class Keeper<State, Move> {
  readonly term: number;
  readonly #context: TableContext<State, Move>;
  readonly #feeds = new Map<string, Feed>();
  #announceAtMs = -Infinity;
  #cancelDue = () => {};
  /** Nothing falls due before this shared time, so that moves made while we could not hear them come first. */
  #noDueBeforeMs = -Infinity;
  #stopped = false;

  constructor(context: TableContext<State, Move>, term: number) {
    this.#context = context;
    this.term = term;
    if (term > 1) this.resetTimeouts();
  }

  resetTimeouts(): void {
    this.#noDueBeforeMs = this.#nowMs() + 2 * this.#context.timings.lagMs;
    this.#awaitDue();
  }

  tick(nowMs: number): void {
    const { peer, router, name, timings } = this.#context;
    this.#checkPresence();
    this.#awaitDue();
    this.#flush();
    if (nowMs < this.#announceAtMs) return;
    this.#announceAtMs = nowMs + timings.announceMs;
    const { ledger } = this.#context;
    const tags = ledger.seats.flatMap((player) => (player ? tagOf(player.user.id) : []));
    router.announce(name, { ...ledger.branch(peer.id, this.term), tags });
  }

  announceSoon(): void {
    this.#announceAtMs = -Infinity;
  }

  welcome(user: User, wantsSeat: boolean): void {
    this.#record(() => ['arrived', this.#nowMs(), { id: user.id, name: user.name }]);
    if (wantsSeat) this.#record(() => ['sat', this.#nowMs(), user.id, 0]);
    const { ledger, router, name } = this.#context;
    if (ledger.member(user.id)) Object.assign(this.#feedOf(user.id), NEEDS_SNAPSHOT);
    else router.sendRefusal(user.id, name, ['refused', 0]);
    this.#flush();
  }

  dismiss(id: string): void {
    this.#record(() => ['gone', this.#nowMs(), id]);
    this.#flush();
  }

  /** Returns whether the request has become an event, now or earlier. */
  take(id: string, request: Request): boolean {
    const number = request[1];
    const member = this.#context.ledger.member(id);
    if (!member) return false;
    if (number <= member.request) return true;
    const feed = this.#feedOf(id);
    const taken =
      number > feed.lastRefused && this.#record((ledger) => ledger.eventFor(id, request, this.#nowMs()));
    if (!taken) Object.assign(feed, { lastRefused: number, owesRefusal: true });
    this.#flush();
    return taken;
  }

  /** Resolves once all that was recorded has been sent, or has failed to be. */
  async drain(): Promise<void> {
    for (const feed of this.#feeds.values()) if (feed.waiting?.length) feed.sendAtMs = -Infinity;
    this.#flush();
    const sending = () => [...this.#feeds.values()].flatMap((feed) => feed.sending ?? []);
    while (sending().length > 0) await Promise.all(sending());
  }

  stop(): void {
    this.#stopped = true;
    this.#cancelDue();
  }

  #nowMs(): number {
    return Math.ceil(this.#context.clock.now());
  }

  /** Numbers an event, unless the ledger refuses it. */
  #record(eventFor: (ledger: Ledger<State, Move>) => Event): boolean {
    const { peer, timings, ledger: before } = this.#context;
    if (this.#stopped) return false;
    let event: Event | undefined;
    let ledger: Ledger<State, Move>;
    try {
      event = eventFor(before);
      ledger = before.after(event);
    } catch (error) {
      // A stranger's move may well trip the rules up. On any other event, that is a fault in the rules.
      if (!(error instanceof GameError) && event?.[0] !== 'move') throwLater(error);
      return false;
    }
    const sendAtMs = peer.clock.now() + (ledger.canWait() ? timings.holdMs : 0);
    for (const [id, feed] of this.#feeds) {
      if (!ledger.member(id)) this.#feeds.delete(id);
      if (feed.waiting && feed.waiting.push(event) > MAX_BATCH) feed.waiting = undefined;
      feed.sendAtMs = Math.min(feed.sendAtMs, sendAtMs);
    }
    if (ledger.news[0]?.kind === 'sat' || ledger.news[0]?.kind === 'gone') this.announceSoon();
    this.#context.commit(ledger);
    this.#awaitDue();
    return true;
  }

  #checkPresence(): void {
    const { peer, router, ledger } = this.#context;
    for (const { user, seat, heldUntilMs } of ledger.members) {
      const change = (kind: 'away' | 'back' | 'gone') => this.#record(() => [kind, this.#nowMs(), user.id]);
      if (isPresent(peer, user.id)) {
        if (heldUntilMs !== undefined) change('back');
      } else if (seat === undefined || router.saidGoodbye(user.id)) change('gone');
      else if (heldUntilMs === undefined) change('away');
      else if (this.#nowMs() >= heldUntilMs) change('gone');
    }
  }

  #awaitDue(): void {
    const { peer, clock, ledger } = this.#context;
    this.#cancelDue();
    const dueAtMs = ledger.dueAtMs();
    if (dueAtMs === undefined || this.#stopped) return;
    this.#cancelDue = clock.at(Math.max(dueAtMs, this.#noDueBeforeMs, clock.now() + MIN_DUE_GAP_MS), () => {
      if (isOnline(peer) && this.#record(() => ['due', this.#nowMs()])) this.#flush();
    });
  }

  #feedOf(id: string): Feed {
    const feed = this.#feeds.get(id) ?? { ...NEEDS_SNAPSHOT, lastRefused: 0, owesRefusal: false };
    this.#feeds.set(id, feed);
    return feed;
  }

  #flush(): void {
    const { peer, timings, ledger } = this.#context;
    if (this.#stopped) return;
    // Players first: on the classic link the order decides who waits.
    const players = ledger.seats.flatMap((player) => player?.user.id ?? []);
    for (const id of new Set([...players, ...ledger.members.map(({ user }) => user.id)])) {
      if (id === peer.id || !isPresent(peer, id)) continue;
      const feed = this.#feedOf(id);
      const message = !feed.sending && this.#nextMessage(feed);
      if (!message) continue;
      feed.sending = this.#context.send(id, message).then((arrived) => {
        feed.sending = undefined;
        if (arrived) return this.#flush();
        feed.waiting = undefined;
        feed.sendAtMs = peer.clock.now() + timings.lagMs;
      });
    }
  }

  #nextMessage(feed: Feed): Message | undefined {
    const { peer, ledger } = this.#context;
    const { waiting } = feed;
    // A refusal follows the events that caused it, so that the member can work out the reason.
    if (peer.clock.now() >= feed.sendAtMs || (feed.owesRefusal && waiting?.length)) {
      feed.waiting = [];
      feed.sendAtMs = Infinity;
      if (!waiting) return ['snapshot', this.term, ledger.pack()];
      return ['events', this.term, ledger.seq - waiting.length + 1, waiting];
    }
    if (!feed.owesRefusal) return undefined;
    feed.owesRefusal = false;
    return ['refused', feed.lastRefused];
  }
}
