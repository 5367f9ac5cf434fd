import * as v from 'valibot';
import { GameError } from './errors.ts';

/** Plain data, to keep in a table's state. Times are on the shared clock. */
export interface Turn {
  readonly seat: number;
  readonly deadlineMs: number;
  /** How long each seat's turns last now. */
  readonly allowancesMs: readonly number[];
  readonly missedInARow: readonly number[];
}

export interface TurnTimerOptions {
  seats: number;
  /** Default: 60 s. A missed turn halves it for that player, down to an eighth. */
  turnMs?: number;
  /** So many missed turns in a row are silence. Default: 3. */
  abandonAfter?: number;
}

export interface NextTurn {
  seat: number;
  nowMs: number;
  /** How long the last move takes to play out on screen. The clock waits for it. Default: 0. */
  effectsMs?: number;
}

/** Pure functions, so that every peer at a table works out the same deadline. */
export interface TurnTimers {
  /** Starts a turn, and judges nobody. Without `previous`, everybody has the full time. */
  start(next: NextTurn, previous?: Turn): Turn;
  /** Ends a turn with a move. `atMs`, the mover's own timestamp, decides whether it was in time. */
  moved(turn: Turn, atMs: number, next: NextTurn): Turn;
  missed(turn: Turn, next: NextTurn): Turn;
  /** When to call `missed`: late enough for a move made just in time to arrive. */
  dueAtMs(turn: Turn, lagMs: number): number;
  /** The seat whose silence makes the game abandoned, if any. */
  silentSeat(turn: Turn): number | undefined;
  /** Checks a turn that came from another peer, and throws if it is malformed. */
  parse(data: unknown): Turn;
}

export function turnTimers({ seats, turnMs = 60_000, abandonAfter = 3 }: TurnTimerOptions): TurnTimers {
  for (const [name, value] of Object.entries({ seats, turnMs, abandonAfter })) {
    if (!(Number.isSafeInteger(value) && value > 0)) {
      throw new GameError('bad-option', `${name} must be a whole number above 0.`);
    }
  }
  const stepMs = Math.ceil(turnMs / 8);
  const fresh = {
    allowancesMs: Array<number>(seats).fill(turnMs),
    missedInARow: Array<number>(seats).fill(0),
  };
  const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
  const eachSeat = v.pipe(v.array(count), v.length(seats));
  const schema = v.object({
    seat: v.pipe(count, v.ltValue(seats)),
    deadlineMs: v.pipe(v.number(), v.finite()),
    allowancesMs: eachSeat,
    missedInARow: eachSeat,
  });

  function start(
    { seat, nowMs, effectsMs = 0 }: NextTurn,
    { allowancesMs, missedInARow } = fresh as Standing,
  ) {
    return {
      seat,
      deadlineMs: nowMs + effectsMs + (allowancesMs[seat] ?? turnMs),
      allowancesMs,
      missedInARow,
    };
  }

  function judge({ seat, allowancesMs, missedInARow }: Turn, timely: boolean, misses: number): Standing {
    const oldMs = allowancesMs[seat] ?? turnMs;
    const newMs = timely ? Math.min(oldMs + stepMs, turnMs) : Math.max(Math.ceil(oldMs / 2), stepMs);
    return { allowancesMs: allowancesMs.with(seat, newMs), missedInARow: missedInARow.with(seat, misses) };
  }

  return {
    start,
    moved: (turn, atMs, next) => start(next, judge(turn, atMs <= turn.deadlineMs, 0)),
    missed: (turn, next) => start(next, judge(turn, false, (turn.missedInARow[turn.seat] ?? 0) + 1)),
    dueAtMs: turnDueAtMs,
    silentSeat({ missedInARow }) {
      const seat = missedInARow.findIndex((misses) => misses >= abandonAfter);
      return seat < 0 ? undefined : seat;
    },
    parse: (data) => v.parse(schema, data),
  };
}

type Standing = Pick<Turn, 'allowancesMs' | 'missedInARow'>;

export function isTurn(value: object): value is Turn {
  const { seat, deadlineMs, allowancesMs } = value as Partial<Turn>;
  return typeof seat === 'number' && typeof deadlineMs === 'number' && Array.isArray(allowancesMs);
}

export function turnDueAtMs({ deadlineMs }: Turn, lagMs: number): number {
  return deadlineMs + 2 * lagMs;
}

/** The same turn, with all its time again. */
export function restarted(turn: Turn, nowMs: number): Turn {
  return { ...turn, deadlineMs: nowMs + (turn.allowancesMs[turn.seat] ?? 0) };
}

/** What a seat's clock shows. It stands still for those who wait, and while the last move plays out. */
export function remainingMs(turn: Turn, nowMs: number, seat = turn.seat): number {
  const allowanceMs = turn.allowancesMs[seat] ?? 0;
  return seat === turn.seat ? Math.min(Math.max(turn.deadlineMs - nowMs, 0), allowanceMs) : allowanceMs;
}
