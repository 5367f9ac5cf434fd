import type { User } from '../../../protocol/user.ts';
import { GameError, refuse } from '../errors.ts';
import type { Branch } from './branch.ts';
import { type Event, MAX_MEMBERS, MAX_MOVE_CHARACTERS, type PackedLedger, type Request } from './messages.ts';
import { SEAT_HOLD_MS } from './timings.ts';
import type { Rules, SeatChange, Seats, TableEvent } from './types.ts';

/** By seat. Terminals and CSS both know these names. */
export const SEAT_COLOURS = ['red', 'blue', 'green', 'yellow', 'magenta', 'cyan', 'white', 'gray'] as const;

interface Member {
  readonly user: User;
  readonly seat?: number;
  readonly heldUntilMs?: number;
  /** The number of the member's last request that became an event, so that none is played twice. */
  readonly request: number;
}

interface Contents<State> {
  readonly seq: number;
  readonly moves: number;
  readonly members: readonly Member[];
  readonly state: State;
}

/** A table after some number of events. It never changes: `after` checks an event and returns the next ledger. */
export class Ledger<State, Move> implements Contents<State> {
  readonly seq: number;
  readonly moves: number;
  readonly members: readonly Member[];
  readonly state: State;
  readonly seats: Seats;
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
    this.news = news;
  }

  /** A table at its start, with these players in its first seats. */
  opened(players: readonly User[], state: State): Ledger<State, Move> {
    const members = players.map((user, seat) => ({ user, seat, request: 0 }));
    return this.#with({ seq: 0, moves: 0, members, state }, [{ kind: 'snapshot', seq: 0 }]);
  }

  /** The same table, without the news that has been told already. */
  unchanged(): Ledger<State, Move> {
    return this.#with({}, []);
  }

  pack(): PackedLedger {
    const { seq, moves, members, state } = this;
    return [
      seq,
      moves,
      members.map(({ user, seat, heldUntilMs, request }) => [
        user,
        seat ?? null,
        heldUntilMs ?? null,
        request,
      ]),
      this.#rules.packState?.(state) ?? state,
    ];
  }

  /** Throws if the snapshot is malformed. */
  unpack([seq, moves, packedMembers, state]: PackedLedger): Ledger<State, Move> {
    const members = packedMembers.map(([user, seat, heldUntilMs, request]) => ({
      user,
      seat: seat ?? undefined,
      heldUntilMs: heldUntilMs ?? undefined,
      request,
    }));
    const contents = { seq, moves, members, state: this.#rules.parseState(state) };
    const ledger = this.#with(contents, [{ kind: 'snapshot', seq }]);
    const ids = new Set(members.map(({ user }) => user.id));
    const seated = members.filter(({ seat }) => seat !== undefined);
    if (ids.size < members.length || seated.length > ledger.seats.filter(Boolean).length) {
      refuse('The snapshot lists a person or a seat twice.');
    }
    return ledger;
  }

  member(id: string): Member | undefined {
    return this.members.find(({ user }) => user.id === id);
  }

  branch(keeperId: string, term: number): Branch {
    const seated = this.member(keeperId)?.seat === undefined ? 0 : this.seats.filter(Boolean).length;
    return { keeperId, term, seq: this.seq, moves: this.moves, seated };
  }

  seatFor(user: User): number | undefined {
    const free = this.seats.findIndex(
      (taken, seat) => !taken && (this.#rules.maySit?.(this.state, user, seat) ?? true),
    );
    return free < 0 ? undefined : free;
  }

  dueAtMs(): number | undefined {
    return this.#rules.dueAtMs?.(this.state, { seats: this.seats, lagMs: this.#lagMs });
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
        const user = event[2];
        if (this.member(user.id) || this.members.length >= MAX_MEMBERS) refuse('The table is full.');
        const members = [...this.members, { user, request: 0 }];
        return this.#with({ seq, members }, [{ kind: 'arrived', seq, user }]);
      }
      default:
        return this.#afterSeatChange(event[0], event[1], event[2], event[3]);
    }
  }

  #afterSeatChange(kind: SeatChange, nowMs: number, id: string, request = 0): Ledger<State, Move> {
    const { user, ...member } = this.member(id) ?? refuse('That person is not at the table.');
    let { seat } = member;
    let members: readonly Member[];
    if (kind === 'gone') {
      members = this.members.filter((other) => other.user.id !== id);
    } else if (kind === 'sat') {
      if (seat !== undefined) refuse('You have a seat already.');
      seat = this.seatFor(user) ?? refuse('No seat is free.');
      members = this.#membersWith(id, { seat, request: Math.max(request, member.request) });
    } else {
      members = this.#membersWith(id, { heldUntilMs: kind === 'away' ? nowMs + SEAT_HOLD_MS : undefined });
    }

    const seq = this.seq + 1;
    const news = { kind, seq, user };
    if (seat === undefined) return this.#with({ seq, members }, [news]);
    const seats = seatsOf(members, this.#rules.seats);
    if (!seats.some(Boolean)) {
      return this.#with({ seq, members, state: this.#rules.initial() }, [news, { kind: 'reset', seq }]);
    }
    const context = { nowMs, seats, seat, lagMs: this.#lagMs };
    const state = this.#rules.onSeatChange?.(this.state, kind, context) ?? this.state;
    return this.#with({ seq, members, state }, [news]);
  }

  #parseMove(data: unknown): Move {
    try {
      if (JSON.stringify(data).length > MAX_MOVE_CHARACTERS) {
        refuse(`A move may hold at most ${MAX_MOVE_CHARACTERS} characters of JSON.`);
      }
      return this.#rules.parseMove(data);
    } catch (error) {
      throw error instanceof GameError ? error : new GameError('refused', 'That is not a move in this game.');
    }
  }

  #membersWith(id: string, changes: Partial<Member>): Member[] {
    return this.members.map((member) => (member.user.id === id ? { ...member, ...changes } : member));
  }

  #with(changes: Partial<Contents<State>>, news: TableEvent<Move>[]): Ledger<State, Move> {
    const { seq, moves, members, state } = this;
    return new Ledger(this.#rules, this.#lagMs, { seq, moves, members, state, ...changes }, news);
  }
}

function seatsOf(members: readonly Member[], seatCount: number): Seats {
  return SEAT_COLOURS.slice(0, seatCount).map((colour, seat) => {
    const member = members.find((other) => other.seat === seat);
    return member && { user: member.user, seat, colour, heldUntilMs: member.heldUntilMs };
  });
}

export function emptyLedger<State, Move>(rules: Rules<State, Move>, lagMs: number): Ledger<State, Move> {
  return new Ledger(rules, lagMs, { seq: 0, moves: 0, members: [], state: rules.initial() }, []);
}
