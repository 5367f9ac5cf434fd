import * as v from 'valibot';
import type { User } from '../../../protocol/user.ts';
import { refuse } from '../errors.ts';
import { count, user } from '../table/messages.ts';
import type { MoveContext, Rules } from '../table/types.ts';
import { type Turn, turnTimers } from '../turn-timers.ts';
import { legalMoves, type Move, notation, OPENING, otherSide, positionAfter, type Side } from './board.ts';
import { type Game, gameAfter, newGame, type Result } from './game.ts';

export interface MatchState {
  /** By seat, as are `drawOffers` and `rematchWishes`. */
  readonly players: readonly User[];
  readonly turnMs: number;
  readonly round: number;
  readonly game: Game;
  readonly turn: Turn;
  readonly drawOffers: readonly boolean[];
  readonly rematchWishes: readonly boolean[];
}

/** The round and the number of moves that the player saw, then a move in notation, or a word. */
export type Action = readonly [round: number, ply: number, what: string];

/** The clock waits this long for each hop of a move, which is time for a screen to show it. */
const HOP_MS = 250;
/** The forty-move rule ends every game before this. */
const MAX_MOVES = 16_000;
const FIRST_LETTER = '0'.charCodeAt(0);

export const turnLength = v.pipe(count, v.minValue(1000), v.maxValue(3_600_000));
const side = v.picklist(['black', 'white']);
const bySeat = v.strictTuple([v.boolean(), v.boolean()]);
const action = v.strictTuple([count, count, v.pipe(v.string(), v.maxLength(64))]);
const packedState = v.nullable(
  v.strictTuple([
    v.strictTuple([user, user]),
    turnLength,
    count,
    v.pipe(v.string(), v.maxLength(MAX_MOVES)),
    v.nullable(
      v.variant('kind', [
        v.object({ kind: v.literal('won'), winner: side, reason: v.literal('resigned') }),
        v.object({ kind: v.literal('drawn'), reason: v.literal('agreed') }),
        v.object({
          kind: v.literal('abandoned'),
          absent: side,
          reason: v.picklist(['left', 'missed-turns']),
        }),
      ]),
    ),
    // The turn: its seat, deadline, allowances and misses.
    v.array(v.unknown()),
    bySeat,
    bySeat,
  ]),
);

const timersOf = ({ turnMs }: { turnMs: number }) => turnTimers({ seats: 2, turnMs });

export function sideOf({ round }: MatchState, seat: number): Side {
  return (seat + round) % 2 === 1 ? 'black' : 'white';
}

export function seatOf(state: MatchState, side: Side): number {
  return sideOf(state, 0) === side ? 0 : 1;
}

export function newMatch(players: readonly User[], turnMs: number, nowMs: number, round = 1): MatchState {
  const turn = timersOf({ turnMs }).start({ seat: (round + 1) % 2, nowMs });
  const nobody = [false, false];
  return { players, turnMs, round, game: newGame(), turn, drawOffers: nobody, rematchWishes: nobody };
}

/** Reads notation as people type it: any marks between the numbers, and a jump by its two ends alone. */
export function findMove(game: Game, text: string): Move {
  const squares = text.match(/\d+/g)?.map(Number) ?? [];
  const moves = legalMoves(game.position);
  const exact = moves.find(({ path }) => path.join() === squares.join());
  const [match, another] = exact
    ? [exact]
    : moves.filter(({ path }) => [path[0], path.at(-1)].join() === squares.join());
  if (match && !another) return match;
  if (match) refuse('Two jumps end there. Give every square on the way.');
  const jumps = moves.filter(({ captures }) => captures.length > 0);
  return refuse(
    jumps.length > 0 ? `You must jump: ${jumps.map(notation).join(' or ')}.` : 'That move is not legal.',
  );
}

function ended(state: MatchState, result: Result): MatchState {
  return { ...state, game: { ...state.game, result }, drawOffers: [false, false] };
}

function playOn(state: MatchState, [, ply, what]: Action, { seat, atMs, nowMs }: MoveContext): MatchState {
  const mover = sideOf(state, seat);
  if (what === 'resign') return ended(state, { kind: 'won', winner: otherSide(mover), reason: 'resigned' });
  if (what === 'draw') {
    if (state.drawOffers[seat]) refuse('You have offered a draw already.');
    if (state.drawOffers[1 - seat]) return ended(state, { kind: 'drawn', reason: 'agreed' });
    return { ...state, drawOffers: state.drawOffers.with(seat, true) };
  }
  if (mover !== state.game.position.turn || ply !== state.game.moves.length) refuse('It is not your turn.');
  const move = findMove(state.game, what);
  const next = { seat: 1 - seat, nowMs, effectsMs: HOP_MS * (move.path.length - 1) };
  return {
    ...state,
    game: gameAfter(state.game, move),
    turn: timersOf(state).moved(state.turn, atMs, next),
    drawOffers: state.drawOffers.with(1 - seat, false),
  };
}

function wishRematch(state: MatchState, { seat, seats, nowMs }: MoveContext): MatchState {
  if (!state.game.result) refuse('This game is not over yet.');
  if (!seats[1 - seat]) refuse('Your opponent has left.');
  if (state.rematchWishes[seat]) refuse('You have asked for a rematch already.');
  if (state.rematchWishes[1 - seat]) return newMatch(state.players, state.turnMs, nowMs, state.round + 1);
  return { ...state, rematchWishes: state.rematchWishes.with(seat, true) };
}

/**
 * One letter a move: its place among the legal moves. So a snapshot can only hold a legal game,
 * and the order of `legalMoves` is part of the wire format.
 */
function packMoves(moves: readonly Move[]): string {
  let position = OPENING;
  const letters = moves.map((move) => {
    const index = legalMoves(position).findIndex(({ path }) => path.join() === move.path.join());
    position = positionAfter(position, move);
    return String.fromCharCode(FIRST_LETTER + index);
  });
  return letters.join('');
}

function replay(letters: string): Game {
  return [...letters].reduce((game, letter) => {
    const move = game.result ? undefined : legalMoves(game.position)[letter.charCodeAt(0) - FIRST_LETTER];
    return gameAfter(game, move ?? refuse('The snapshot holds an illegal move.'));
  }, newGame());
}

/** The state is `null` at a table that nobody plays at. */
export const checkersRules: Rules<MatchState | null, Action> = {
  seats: 2,
  initial: () => null,
  parseMove: (data) => v.parse(action, data),
  maySit: (state, { id }, seat) => state?.players[seat]?.id === id,

  play(state, move, context) {
    if (state?.round !== move[0]) return refuse('That game is over.');
    if (move[2] === 'rematch') return wishRematch(state, context);
    return state.game.result ? refuse('That game is over.') : playOn(state, move, context);
  },

  dueAtMs: (state, { lagMs }) =>
    state && !state.game.result ? timersOf(state).dueAtMs(state.turn, lagMs) : undefined,

  // Checkers has no pass, and a move made for a silent player could lose the game. So the turn starts again.
  onDue(state, { nowMs }) {
    if (!state) return state;
    const turn = timersOf(state).missed(state.turn, { seat: state.turn.seat, nowMs });
    const silent = timersOf(state).silentSeat(turn);
    if (silent === undefined) return { ...state, turn };
    return ended(
      { ...state, turn },
      { kind: 'abandoned', absent: sideOf(state, silent), reason: 'missed-turns' },
    );
  },

  onSeatChange(state, change, { seat, seats }) {
    if (!state) return state;
    // A player who has reloaded comes back as another user.
    if (change === 'back') return { ...state, players: state.players.map((it, at) => seats[at]?.user ?? it) };
    if (change !== 'gone') return state;
    if (state.game.result) return { ...state, rematchWishes: [false, false] };
    return ended(state, { kind: 'abandoned', absent: sideOf(state, seat), reason: 'left' });
  },

  packState(state) {
    if (!state) return null;
    const { players, turnMs, round, game, turn, drawOffers, rematchWishes } = state;
    const onTheBoard = ['no-moves', 'repetition', 'forty-moves'].includes(game.result?.reason ?? '');
    const result = onTheBoard ? null : (game.result ?? null);
    const times = [turn.seat, turn.deadlineMs, turn.allowancesMs, turn.missedInARow];
    return [players, turnMs, round, packMoves(game.moves), result, times, drawOffers, rematchWishes];
  },

  parseState(data) {
    const packed = v.parse(packedState, data, { abortEarly: true });
    if (!packed) return null;
    const [players, turnMs, round, letters, result, times, drawOffers, rematchWishes] = packed;
    const [seat, deadlineMs, allowancesMs, missedInARow] = times;
    const played = replay(letters);
    const game = { ...played, result: played.result ?? result ?? undefined };
    return {
      players,
      turnMs,
      round,
      game,
      turn: timersOf({ turnMs }).parse({ seat, deadlineMs, allowancesMs, missedInARow }),
      drawOffers,
      rematchWishes,
    };
  },
};
