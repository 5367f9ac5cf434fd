import type { SharedClock } from '../clock/types.ts';
import { refuse } from '../errors.ts';
import { View } from '../observable.ts';
import type { Seats, Table } from '../table/types.ts';
import { remainingMs } from '../turn-timers.ts';
import { legalMoves, type Move, notation, OPENING, positionAfter, type Side } from './board.ts';
import { type Action, findMove, type MatchState, seatOf, sideOf } from './table-rules.ts';
import type { CheckersMatch, CheckersPlayer, MatchSnapshot } from './types.ts';

const NO_GAME = {
  mySide: undefined,
  players: undefined,
  position: OPENING,
  moves: [],
  sending: false,
  legalMoves: [],
  deadlineMs: undefined,
  result: undefined,
  round: 1,
};

function playerOf(state: MatchState, seats: Seats, side: Side): CheckersPlayer {
  const seat = seatOf(state, side);
  const heldUntilMs = seats[seat]?.heldUntilMs;
  return {
    user: state.players[seat] ?? refuse('A match has two players.'),
    presence: !seats[seat] ? 'gone' : heldUntilMs === undefined ? 'here' : 'away',
    heldUntilMs,
    allowanceMs: state.turn.allowancesMs[seat] ?? 0,
    missedInARow: state.turn.missedInARow[seat] ?? 0,
    offersDraw: state.drawOffers[seat] ?? false,
    wantsRematch: state.rematchWishes[seat] ?? false,
  };
}

/** A checkers table, in the terms that a screen needs. */
export class Match implements CheckersMatch {
  readonly id: string;
  readonly clock: SharedClock;
  readonly #table: Table<MatchState | null, Action>;
  readonly #view = new View(() => this.#snapshot());
  readonly getSnapshot = this.#view.getSnapshot;
  readonly subscribe = this.#view.subscribe;
  /** Our move that is on its way to the keeper. */
  #sending: { round: number; ply: number; move: Move } | undefined;

  constructor(table: Table<MatchState | null, Action>) {
    this.#table = table;
    this.id = table.getSnapshot().name;
    this.clock = table.clock;
    table.subscribe(this.#view.changed);
  }

  async move(choice: Move | string): Promise<void> {
    const { game, round } = this.#stateForPlayer();
    if (game.result) refuse('That game is over.');
    if (this.getSnapshot().legalMoves.length === 0) refuse('It is not your turn.');
    const move = findMove(game, typeof choice === 'string' ? choice : String(choice?.path));
    const sending = { round, ply: game.moves.length, move };
    const taken = this.#act(notation(move));
    this.#sending = sending;
    this.#view.changed();
    try {
      await taken;
    } finally {
      if (this.#sending === sending) this.#sending = undefined;
      this.#view.changed();
    }
  }

  resign(): Promise<void> {
    return this.#act('resign');
  }

  offerDraw(): Promise<void> {
    return this.#act('draw');
  }

  rematch(): Promise<void> {
    return this.#act('rematch');
  }

  remainingMs(side: Side): number {
    const { state } = this.#table.getSnapshot();
    if (!state) return 0;
    const running = this.getSnapshot().deadlineMs !== undefined;
    return remainingMs(state.turn, running ? this.clock.now() : -Infinity, seatOf(state, side));
  }

  leave(): Promise<void> {
    const { phase, mySide, players } = this.getSnapshot();
    // There is nobody to resign to while the opponent's seat is only being held.
    const contested = players?.black.presence === 'here' && players.white.presence === 'here';
    if (phase === 'playing' && mySide && contested) this.resign().catch(() => {});
    return this.#table.leave();
  }

  #stateForPlayer(): MatchState {
    const { phase, state, mySeat } = this.#table.getSnapshot();
    if (phase === 'joining') refuse('The game has not begun yet.');
    if (!state || phase === 'closed') return refuse('That game is over.');
    return mySeat === undefined ? refuse('A spectator cannot move.') : state;
  }

  async #act(what: string): Promise<void> {
    const { round, game } = this.#stateForPlayer();
    await this.#table.move([round, game.moves.length, what]);
  }

  #snapshot(): MatchSnapshot {
    const { phase, state, seats, mySeat, spectators } = this.#table.getSnapshot();
    if (phase !== 'open' || !state) {
      return { ...NO_GAME, spectators, phase: phase === 'joining' ? 'joining' : 'closed' };
    }
    const { round, game } = state;
    const { result } = game;
    const mySide = mySeat === undefined ? undefined : sideOf(state, mySeat);
    const isCurrent = this.#sending?.round === round && this.#sending.ply === game.moves.length && !result;
    const sent = isCurrent ? this.#sending?.move : undefined;
    const position = sent ? positionAfter(game.position, sent) : game.position;
    const paused = result || sent || seats.some((player) => player?.heldUntilMs !== undefined);
    return {
      phase: result ? 'over' : 'playing',
      mySide,
      players: { black: playerOf(state, seats, 'black'), white: playerOf(state, seats, 'white') },
      spectators,
      position,
      moves: sent ? [...game.moves, sent] : game.moves,
      sending: sent !== undefined,
      legalMoves: !result && position.turn === mySide ? legalMoves(position) : [],
      deadlineMs: paused ? undefined : state.turn.deadlineMs,
      result,
      round,
    };
  }
}
