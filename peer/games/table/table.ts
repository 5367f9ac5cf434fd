import { Listeners } from '../../../common/emitter.ts';
import type { User } from '../../../protocol/user.ts';
import type { Peer } from '../../index.ts';
import { sharedClock } from '../clock/shared-clock.ts';
import type { SharedClock } from '../clock/types.ts';
import { GameError, refuse } from '../errors.ts';
import { View } from '../observable.ts';
import { repeat, whenClosed } from '../per-peer.ts';
import { Absences } from './absences.ts';
import type { TableContext } from './context.ts';
import { emptyLedger, type Ledger } from './ledger.ts';
import { LocalHolds } from './local-holds.ts';
import { Log } from './log.ts';
import { SEAT_COLOURS } from './members.ts';
import { Membership } from './membership.ts';
import { Rivalry } from './rivalry.ts';
import { routerOf } from './router.ts';
import { TICK_MS, TIMINGS } from './timings.ts';
import type { Rules, Table, TableEvent, TableOptions, TableSnapshot } from './types.ts';

const REQUIRED_RULES = ['initial', 'parseMove', 'parseState', 'play'] as const;

/** The application's side of a table. */
class JoinedTable<State, Move> implements Table<State, Move> {
  readonly clock: SharedClock;
  readonly ready: Promise<void>;
  readonly membership: Membership<State, Move>;
  readonly context: TableContext<State, Move>;
  readonly #holds: LocalHolds<State, Move>;
  readonly #view = new View(() => this.#snapshot());
  readonly getSnapshot = this.#view.getSnapshot;
  readonly subscribe = this.#view.subscribe;
  readonly #events = new Listeners<TableEvent<Move>>();
  readonly #cleanUps: (() => void)[];
  #settleReady: (error?: GameError) => void = () => {};
  #left: Promise<void> | undefined;
  /** Shown until we have both a snapshot and the shared time, without which we could not move. */
  #standIn: Ledger<State, Move> | undefined;
  #closedBy: GameError | undefined;

  constructor(peer: Peer, name: string, rules: Rules<State, Move>, wantsSeat: boolean) {
    if (!(Number.isInteger(rules.seats) && rules.seats >= 1 && rules.seats <= SEAT_COLOURS.length)) {
      throw new GameError('bad-option', `A table has 1 to ${SEAT_COLOURS.length} seats.`);
    }
    const missing = REQUIRED_RULES.find((rule) => typeof rules[rule] !== 'function');
    if (missing) throw new GameError('bad-option', `The rules need a function called ${missing}.`);
    const router = routerOf(peer);
    const timings = TIMINGS[peer.link];
    this.clock = sharedClock(peer);
    this.#standIn = emptyLedger(rules, timings.lagMs);
    this.context = {
      peer,
      router,
      timings,
      name,
      clock: this.clock,
      presence: router.presence,
      log: new Log(this.#standIn, (ledger) => this.#showCommit(ledger)),
      absences: new Absences(peer),
      rivalry: new Rivalry(peer),
      sharedMs: () => Math.ceil(this.clock.now()),
      close: (error) => this.#close(error),
      send: (id, message, onWritten) => router.send(id, name, message, onWritten),
    };
    this.#holds = new LocalHolds(this.context);
    this.membership = new Membership(this.context, wantsSeat);
    this.ready = new Promise((resolve, reject) => {
      this.#settleReady = (error) => (error ? reject(error) : resolve());
    });
    // An application that never awaits `ready` must not crash on it.
    this.ready.catch(() => {});
    this.#cleanUps = [
      router.attach(name, this.membership),
      repeat(
        peer,
        () => TICK_MS,
        () => this.#tick(),
      ),
      peer.on('join', () => this.#tick()),
      peer.on('leave', () => this.#tick()),
      peer.on('gone', () => this.#tick()),
      whenClosed(peer, () => this.#close()),
      this.clock.at(-Infinity, () => this.#show([])),
    ];
  }

  async changed(): Promise<void> {
    if (this.#closedBy) throw this.#closedBy;
    await new Promise<void>((resolve) => {
      const unsubscribe = this.subscribe(() => {
        unsubscribe();
        resolve();
      });
    });
  }

  async move(move: Move): Promise<void> {
    const atMs = Math.round(this.clock.now());
    this.#checkOpen();
    // As the others will get it, so that the keeper's own moves are checked no differently.
    const data = asJson(move);
    await this.membership.requests.add(['move', this.context.router.nextRequestNumber(), atMs, data]);
  }

  async sit(): Promise<void> {
    this.#checkOpen();
    await this.membership.requests.add(['sit', this.context.router.nextRequestNumber()]);
    this.membership.seeker.wantsSeat = true;
  }

  on(_name: 'event', listener: (event: TableEvent<Move>) => void): () => void {
    return this.#events.add(listener);
  }

  leave(): Promise<void> {
    if (this.#closedBy) return Promise.resolve();
    this.#left ??= new Promise<void>((resolve) => {
      this.#cleanUps.push(
        resolve,
        this.context.peer.clock.after(2 * this.context.timings.lagMs, () => this.#close()),
      );
      void this.membership.sayGoodbye().then(() => this.#close());
    });
    return this.#left;
  }

  get #phase(): TableSnapshot<State>['phase'] {
    if (this.#closedBy) return 'closed';
    return this.#standIn ? 'joining' : 'open';
  }

  #checkOpen(): void {
    if (this.#left || this.#closedBy) throw this.#closedBy ?? leftTable();
    if (this.#phase === 'joining') refuse('The table has not opened yet.');
  }

  #tick(): void {
    this.membership.tick();
    const news = this.#holds.update(this.membership.isStalled);
    if (news.length > 0) this.#show(news);
  }

  #showCommit({ news }: Ledger<State, Move>): void {
    this.#show(this.#holds.withoutRepeats(news));
    this.membership.requests.advance();
  }

  #show(news: readonly TableEvent<Move>[]): void {
    const { committed } = this.context.log;
    if (this.#closedBy || committed === this.#standIn || !this.clock.isReady) return;
    const events: typeof news = this.#standIn ? [{ kind: 'snapshot', seq: committed.seq }] : news;
    this.#standIn = undefined;
    this.#settleReady();
    this.#view.changed();
    for (const event of events) this.#events.emit(event);
  }

  #close(error = leftTable()): void {
    if (this.#closedBy) return;
    this.#closedBy = error;
    this.membership.stop();
    this.membership.requests.rejectAll(error);
    this.#settleReady(error);
    for (const cleanUp of this.#cleanUps) cleanUp();
    this.#view.changed();
  }

  #snapshot(): TableSnapshot<State> {
    const { peer, name, log } = this.context;
    const ballot = this.#standIn ? undefined : log.ballot;
    const ledger = this.#standIn ?? log.committed;
    return {
      name,
      ownId: peer.id,
      phase: this.#phase,
      seats: this.#standIn?.seats ?? this.#holds.seats,
      mySeat: ledger.member(peer.id)?.seat,
      spectators: ledger.members.flatMap(({ user, seat }) => (seat === undefined ? user : [])),
      state: ledger.state,
      keeper: ballot && ledger.member(ballot.keeperId)?.user,
      term: ballot?.term ?? 0,
      seq: ledger.seq,
    };
  }
}

function leftTable(): GameError {
  return new GameError('closed', 'You have left this table.');
}

function asJson(move: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(move));
  } catch {
    return refuse('A move must be a JSON value.');
  }
}

/** Joins the table of that name, or opens it if nobody has. Takes a free seat, or else watches. */
export function joinTable<State, Move>(
  peer: Peer,
  name: string,
  rules: Rules<State, Move>,
  { spectate = false }: TableOptions = {},
): Table<State, Move> {
  return new JoinedTable(peer, name, rules, !spectate);
}

/** Opens a table under a fresh name, with its players seated. The shared clock must be ready. */
export function hostTable<State, Move>(
  peer: Peer,
  name: string,
  rules: Rules<State, Move>,
  { players, state }: { players: readonly User[]; state: State },
): Table<State, Move> {
  const table = new JoinedTable(peer, name, rules, true);
  table.membership.open(table.context.log.head.opened(players, state));
  return table;
}

/** Waits for the table that `host` opens with `hostTable`. */
export function awaitTable<State, Move>(
  peer: Peer,
  name: string,
  rules: Rules<State, Move>,
  host: User,
): Table<State, Move> {
  const table = new JoinedTable(peer, name, rules, true);
  table.membership.seeker.expectSnapshotFrom(host.id);
  return table;
}
