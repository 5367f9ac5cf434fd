import { toPayload } from '../../../protocol/payload.ts';
import type { User } from '../../../protocol/user.ts';
import { GameError, refuse } from '../errors.ts';
import { restarted } from '../turn-timers.ts';
import type { Ballot } from './ballot.ts';
import type { Branch } from './branch.ts';
import { findDueTurn, type PlacedTurn, standsStill } from './held-turn.ts';
import { type Member, packMembers, seatsOf, unpackMembers } from './members.ts';
import { type Event, MAX_MEMBERS, MAX_MOVE_CHARACTERS, type PackedLedger, type Request } from './messages.ts';
import type { Rules, SeatChange, Seats, TableEvent } from './types.ts';

interface Contents<State> {
  readonly seq: number;
  readonly moves: number;
  readonly wasShared: boolean;
  readonly members: readonly Member[];
  readonly state: State;
}

/** A table after some number of events. It never changes: `after` checks an event and returns the next ledger. */
export class Ledger<State, Move> implements Contents<State> {
  readonly seq: number;
  readonly moves: number;
  readonly wasShared: boolean;
  readonly members: readonly Member[];
  readonly state: State;
  readonly seats: Seats;
  /** In seat order. */
  readonly playerIds: readonly string[];
  /** What the last event did, for the application. */
  readonly news: readonly TableEvent<Move>[];
  readonly #rules: Rules<State, Move>;
  readonly #lagMs: number;

  constructor(rules: Rules<State, Move>, lagMs: number, contents: Contents<State>, news: TableEvent<Move>[]) {
    this.#rules = rules;
    this.#lagMs = lagMs;
    this.seq = contents.seq;
    this.moves = contents.moves;
    this.members = contents.members;
    this.state = contents.state;
    this.seats = seatsOf(contents.members, rules.seats);
    this.playerIds = this.seats.flatMap((player) => player?.user.id ?? []);
    this.wasShared = contents.wasShared || this.playerIds.length > 1;
    this.news = news;
  }

  /** A table at its start, with these players in its first seats. */
  opened(players: readonly User[], state: State): Ledger<State, Move> {
    const members = players.map((user, seat) => ({ user, seat, satAtSeq: 0, request: 0 }));
    return this.#with({ seq: 0, moves: 0, members, state }, [{ kind: 'snapshot', seq: 0 }]);
  }

  /** The same table, without the news that has been told already. */
  unchanged(): Ledger<State, Move> {
    return this.#with({}, []);
  }

  pack(): PackedLedger {
    const [players, spectators] = packMembers(this.members);
    return [
      this.seq,
      this.moves,
      this.wasShared,
      players,
      spectators,
      this.#rules.packState?.(this.state) ?? this.state,
    ];
  }

  /** `undefined` if the snapshot is malformed. */
  unpack([seq, moves, wasShared, players, spectators, packedState]: PackedLedger):
    | Ledger<State, Move>
    | undefined {
    const members = unpackMembers(players, spectators);
    let state: State;
    try {
      state = this.#rules.parseState(packedState);
    } catch {
      return undefined;
    }
    const ledger = this.#with({ seq, moves, wasShared, members, state }, [{ kind: 'snapshot', seq }]);
    const isEachOnce = new Set(members.map(({ user }) => user.id)).size === members.length;
    return isEachOnce && ledger.playerIds.length === players.length ? ledger : undefined;
  }

  member(id: string): Member | undefined {
    return this.members.find(({ user }) => user.id === id);
  }

  isPlayer(id: string): boolean {
    return this.playerIds.includes(id);
  }

  /** Whether that member of a later ledger sat here already, perhaps as the peer that it has replaced. */
  hasSeating(later: Member | undefined): boolean {
    return this.members.some(({ seat, satAtSeq }) => seat === later?.seat && satAtSeq === later?.satAtSeq);
  }

  /** Those who may hold a resolved move: the players, and their keeper even if it only watches. */
  voterIds(keeperId: string): readonly string[] {
    const keeperWatches = this.playerIds.length > 0 && this.member(keeperId) && !this.isPlayer(keeperId);
    return keeperWatches ? [...this.playerIds, keeperId] : this.playerIds;
  }

  branch({ epoch, term, keeperId }: Ballot, moves: number, isolated: boolean): Branch {
    const seated = this.isPlayer(keeperId) ? this.playerIds.length : 0;
    return { epoch, term, keeperId, moves, wasShared: this.wasShared, seated, isolated };
  }

  seatFor(user: User): number | undefined {
    const free = this.seats.findIndex(
      (taken, seat) => !taken && (this.#rules.maySit?.(this.state, user, seat) ?? true),
    );
    return free < 0 ? undefined : free;
  }

  dueAtMs(): number | undefined {
    return this.#stoppedTurn() ? undefined : this.#dueAtMsByRules();
  }

  /** The turn that runs out next, if that is what the rules wait for. */
  dueTurn(): PlacedTurn<State> | undefined {
    const dueAtMs = this.#dueAtMsByRules();
    return dueAtMs === undefined ? undefined : findDueTurn(this.state, dueAtMs, this.#lagMs);
  }

  /** Whether nobody's play depends on hearing of the last event at once. */
  canWait(): boolean {
    return this.news.every((news) =>
      news.kind === 'move' ? this.#rules.canWait?.(this.state, news.move) : news.kind === 'arrived',
    );
  }

  /** The event that a member's request would become. */
  eventFor(id: string, request: Request, nowMs: number): Event {
    if (request[0] === 'sit') return ['sat', nowMs, id, request[1]];
    const [, number, atMs, move] = request;
    return ['move', nowMs, this.member(id)?.seat ?? refuse('A spectator cannot move.'), number, atMs, move];
  }

  /** Throws if the event is not allowed. */
  after(event: Event): Ledger<State, Move> {
    const seq = this.seq + 1;
    const context = { nowMs: event[1], seats: this.seats, lagMs: this.#lagMs };
    switch (event[0]) {
      case 'move': {
        const [, , seat, request, atMs, data] = event;
        const { user } = this.seats[seat] ?? refuse('A spectator cannot move.');
        const move = this.#parseMove(data);
        const state = this.#rules.play(this.state, move, { ...context, seat, atMs });
        const members = this.#membersWith(user.id, { request });
        return this.#with({ seq, moves: this.moves + 1, members, state }, [
          { kind: 'move', seq, user, seat, move },
        ]);
      }
      case 'due': {
        if (!(context.nowMs >= (this.dueAtMs() ?? Infinity))) refuse('Nothing is due yet.');
        const state = this.#rules.onDue?.(this.state, context) ?? this.state;
        return this.#with({ seq, state }, [{ kind: 'due', seq }]);
      }
      case 'arrived': {
        const user = { id: event[2], name: event[3] };
        if (this.member(user.id) || this.members.length >= MAX_MEMBERS) refuse('The table is full.');
        const members = [...this.members, { user, request: 0 }];
        return this.#with({ seq, members }, [{ kind: 'arrived', seq, user }]);
      }
      default:
        return this.#afterSeatChange(event);
    }
  }

  #afterSeatChange(event: Extract<Event, { 0: SeatChange }>): Ledger<State, Move> {
    const [kind, nowMs, id] = event;
    const seq = this.seq + 1;
    const before = this.member(id) ?? refuse('That person is not at the table.');
    const changes = this.#changesBy(event, before);
    const { user, seat } = { ...before, ...changes };
    const members = changes
      ? this.#membersWith(id, changes)
      : this.members.filter((other) => other !== before);

    const news = { kind, seq, user };
    if (seat === undefined) return this.#with({ seq, members }, [news]);
    const seats = seatsOf(members, this.#rules.seats);
    if (!seats.some(Boolean)) {
      return this.#with({ seq, members, state: this.#rules.initial() }, [news, { kind: 'reset', seq }]);
    }
    const stopped = this.#stoppedTurn();
    const runsAgain = stopped && seats[stopped.turn.seat] && !standsStill(stopped.turn, seats);
    const resumed = runsAgain ? stopped.replace(restarted(stopped.turn, nowMs)) : this.state;
    const state = this.#rules.onSeatChange?.(resumed, kind, { nowMs, seats, seat, lagMs: this.#lagMs });
    return this.#with({ seq, members, state: state ?? resumed }, [news]);
  }

  /** `undefined` for a member who is one no more. */
  #changesBy(event: Extract<Event, { 0: SeatChange }>, member: Member): Partial<Member> | undefined {
    switch (event[0]) {
      case 'sat': {
        if (member.seat !== undefined) refuse('You have a seat already.');
        const seat = this.seatFor(member.user) ?? refuse('No seat is free.');
        return { seat, satAtSeq: this.seq + 1, request: event[3] };
      }
      case 'away':
        return { heldUntilMs: event[3] };
      case 'back': {
        const [, , formerId, id, name] = event;
        if (id === formerId) return { heldUntilMs: undefined };
        if (this.member(id)) refuse('That person is at the table already.');
        // A new peer numbers its requests from the start.
        return { user: { id, name }, heldUntilMs: undefined, request: 0 };
      }
      case 'gone':
        return undefined;
    }
  }

  #dueAtMsByRules(): number | undefined {
    return this.#rules.dueAtMs?.(this.state, { seats: this.seats, lagMs: this.#lagMs });
  }

  #stoppedTurn(): PlacedTurn<State> | undefined {
    const placed = this.seats.some((player) => player?.heldUntilMs !== undefined)
      ? this.dueTurn()
      : undefined;
    return placed && standsStill(placed.turn, this.seats) ? placed : undefined;
  }

  #parseMove(data: unknown): Move {
    try {
      if (JSON.stringify(data).length > MAX_MOVE_CHARACTERS) {
        refuse(`A move may hold at most ${MAX_MOVE_CHARACTERS} characters of JSON.`);
      }
      // JSON can spell numbers, such as 1e999, that a keeper could not pass on.
      toPayload(data);
      return this.#rules.parseMove(data);
    } catch (error) {
      throw error instanceof GameError ? error : new GameError('refused', 'That is not a move in this game.');
    }
  }

  #membersWith(id: string, changes: Partial<Member>): Member[] {
    return this.members.map((member) => (member.user.id === id ? { ...member, ...changes } : member));
  }

  #with(changes: Partial<Contents<State>>, news: TableEvent<Move>[]): Ledger<State, Move> {
    const { seq, moves, wasShared, members, state } = this;
    return new Ledger(this.#rules, this.#lagMs, { seq, moves, wasShared, members, state, ...changes }, news);
  }
}

export function emptyLedger<State, Move>(rules: Rules<State, Move>, lagMs: number): Ledger<State, Move> {
  return new Ledger(
    rules,
    lagMs,
    { seq: 0, moves: 0, wasShared: false, members: [], state: rules.initial() },
    [],
  );
}
