import { legalMoves, type Move, type Position, pieceAt, placeOf, positionAfter } from './board.ts';

const WIN = 100_000;

/** For the side to move: material, a little for advanced men, and for the side ahead a wish to close in. */
function worth(position: Position): number {
  let total = 0;
  let pieces = 0;
  for (let square = 1; square <= 32; square++) {
    const piece = pieceAt(position, square);
    if (!piece) continue;
    const { row, column } = placeOf(square);
    const advance = piece.side === 'black' ? row : 7 - row;
    const value = piece.king ? 160 - Math.abs(row - 3.5) - Math.abs(column - 3.5) : 100 + advance;
    total += piece.side === position.turn ? value : -value;
    pieces++;
  }
  // A lead counts for more among fewer pieces, so the side ahead trades.
  return Math.round(total * (1 + 2 / pieces));
}

function search(position: Position, depth: number, floor: number, ceiling: number): number {
  const moves = legalMoves(position);
  if (!moves[0]) return -WIN - depth;
  // Stopping half-way through an exchange would misjudge it.
  if (depth <= 0 && moves[0].captures.length === 0) return worth(position);
  let best = -Infinity;
  for (const move of moves) {
    best = Math.max(
      best,
      -search(positionAfter(position, move), depth - 1, -ceiling, -Math.max(floor, best)),
    );
    if (best >= ceiling) break;
  }
  return best;
}

/** The moves that look best, `depth` moves ahead. At depth 0 that is all of them. */
export function bestMoves(position: Position, depth: number): Move[] {
  const moves = legalMoves(position);
  if (depth === 0 || moves.length === 1) return moves;
  let best = -Infinity;
  const scores = moves.map((move) => {
    // Scores are whole numbers, so a bound one under the best still tells an equal move from a worse one.
    const score = -search(positionAfter(position, move), depth - 1, -Infinity, 1 - best);
    best = Math.max(best, score);
    return score;
  });
  return moves.filter((_, index) => scores[index] === best);
}
