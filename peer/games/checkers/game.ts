import {
  legalMoves,
  type Move,
  OPENING,
  otherSide,
  type Position,
  pieceAt,
  positionAfter,
  type Side,
} from './board.ts';

export type Result =
  | { readonly kind: 'won'; readonly winner: Side; readonly reason: 'no-moves' | 'resigned' }
  | { readonly kind: 'drawn'; readonly reason: 'repetition' | 'forty-moves' | 'agreed' }
  /** Nobody wins: each side of a broken link sees the other as the absent one. */
  | { readonly kind: 'abandoned'; readonly absent: Side; readonly reason: 'left' | 'missed-turns' };

export interface Game {
  readonly position: Position;
  readonly moves: readonly Move[];
  /** The positions since the last capture or move of a man, without the present one. */
  readonly quiet: readonly Position[];
  readonly result: Result | undefined;
}

/** Forty moves by each side. */
const QUIET_LIMIT = 80;

export function newGame(position: Position = OPENING): Game {
  return { position, moves: [], quiet: [], result: undefined };
}

function resultOf(position: Position, quiet: readonly Position[]): Result | undefined {
  if (legalMoves(position).length === 0) {
    return { kind: 'won', winner: otherSide(position.turn), reason: 'no-moves' };
  }
  const repeats = quiet.filter(({ board, turn }) => board === position.board && turn === position.turn);
  if (repeats.length >= 2) return { kind: 'drawn', reason: 'repetition' };
  return quiet.length >= QUIET_LIMIT ? { kind: 'drawn', reason: 'forty-moves' } : undefined;
}

/** The move must be one of `legalMoves(game.position)`. */
export function gameAfter(game: Game, move: Move): Game {
  const reversible = move.captures.length === 0 && pieceAt(game.position, move.path[0] ?? 0)?.king;
  const quiet = reversible ? [...game.quiet, game.position] : [];
  const position = positionAfter(game.position, move);
  return { position, moves: [...game.moves, move], quiet, result: resultOf(position, quiet) };
}
