import { isTurn, type Turn, turnDueAtMs } from '../turn-timers.ts';
import type { Seats } from './types.ts';

/** How far down in a state a turn is looked for. */
const MAX_DEPTH = 4;

/** A turn of `turnTimers`, where the rules keep it in their state. */
export interface PlacedTurn<State> {
  readonly turn: Turn;
  /** A copy of the state with another turn in that place. */
  replace(turn: Turn): State;
}

/** Finds the turn that a due time stands for, so that no game has to stop and restart its own timers. */
export function findDueTurn<State>(
  state: State,
  dueAtMs: number,
  lagMs: number,
  depth = 0,
): PlacedTurn<State> | undefined {
  if (typeof state !== 'object' || state === null || depth > MAX_DEPTH) return undefined;
  if (isTurn(state) && [state.deadlineMs, turnDueAtMs(state, lagMs)].includes(dueAtMs)) {
    return { turn: state, replace: (turn) => ({ ...state, ...turn }) };
  }
  for (const [key, part] of Object.entries(state)) {
    const found = findDueTurn(part, dueAtMs, lagMs, depth + 1);
    if (!found) continue;
    const blank = () => (Array.isArray(state) ? [] : Object.create(Object.getPrototypeOf(state)));
    return {
      turn: found.turn,
      replace: (turn) => Object.assign(blank(), state, { [key]: found.replace(turn) }),
    };
  }
  return undefined;
}

/** A turn's clock stands while its player is away, and while so many are that no move could resolve. */
export function standsStill({ seat }: Turn, seats: Seats): boolean {
  const players = seats.flatMap((player) => player ?? []);
  const away = players.filter(({ heldUntilMs }) => heldUntilMs !== undefined);
  return away.some((player) => player.seat === seat || players.length - away.length < 2);
}
