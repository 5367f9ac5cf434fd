/** Black starts on squares 1 to 12, in rows 0 to 2, and moves first. */
export type Side = 'black' | 'white';

export interface Piece {
  readonly side: Side;
  readonly king: boolean;
}

export interface Position {
  /** Squares 1 to 32: `b` and `w` for men, `B` and `W` for kings, `.` for none. */
  readonly board: string;
  readonly turn: Side;
}

export interface Move {
  /** The square it starts on, then each that it lands on. */
  readonly path: readonly number[];
  readonly captures: readonly number[];
}

export const OPENING: Position = { board: 'b'.repeat(12) + '.'.repeat(8) + 'w'.repeat(12), turn: 'black' };

const PIECES = new Map<string, Piece>(
  Object.entries({
    b: { side: 'black', king: false },
    B: { side: 'black', king: true },
    w: { side: 'white', king: false },
    W: { side: 'white', king: true },
  } as const),
);

export function otherSide(side: Side): Side {
  return side === 'black' ? 'white' : 'black';
}

/** The square's number, or `undefined` for a light square or one off the board. Rows and columns are 0 to 7. */
export function squareAt(row: number, column: number): number | undefined {
  const onBoard = row >= 0 && row < 8 && column >= 0 && column < 8;
  return onBoard && (row + column) % 2 === 1 ? row * 4 + (column >> 1) + 1 : undefined;
}

export function placeOf(square: number): { row: number; column: number } {
  const row = (square - 1) >> 2;
  return { row, column: ((square - 1) % 4) * 2 + ((row + 1) % 2) };
}

export function pieceAt({ board }: Position, square: number): Piece | undefined {
  return PIECES.get(board.charAt(square - 1));
}

/** Standard notation: `11-15`, or `22x15x8` for jumps. */
export function notation({ path, captures }: Move): string {
  return path.join(captures.length > 0 ? 'x' : '-');
}

function diagonalsFrom(square: number, rowSteps: number[]) {
  const { row, column } = placeOf(square);
  return rowSteps.flatMap((down) =>
    [-1, 1].map((right) => ({
      next: squareAt(row + down, column + right),
      beyond: squareAt(row + 2 * down, column + 2 * right),
    })),
  );
}

const DIAGONALS = Array.from({ length: 33 }, (_, square) => ({
  black: diagonalsFrom(square, [1]),
  white: diagonalsFrom(square, [-1]),
  king: diagonalsFrom(square, [1, -1]),
}));

function diagonals(square: number, { side, king }: Piece) {
  return DIAGONALS[square]?.[king ? 'king' : side] ?? [];
}

/** A man that reaches the far row is still a man here, so it has no way on: crowning ends the move. */
function finishJumps(position: Position, piece: Piece, square: number, sofar: Move): Move[] {
  const longer: Move[] = [];
  for (const { next, beyond } of diagonals(square, piece)) {
    if (next === undefined || beyond === undefined || sofar.captures.includes(next)) continue;
    if (pieceAt(position, next)?.side !== otherSide(piece.side)) continue;
    // A king may circle back over the square that it has left.
    if (pieceAt(position, beyond) && beyond !== sofar.path[0]) continue;
    const jumped = { path: [...sofar.path, beyond], captures: [...sofar.captures, next] };
    longer.push(...finishJumps(position, piece, beyond, jumped));
  }
  return longer.length === 0 && sofar.captures.length > 0 ? [sofar] : longer;
}

/** Jumps are forced and must be finished, but the player chooses among them. */
export function legalMoves(position: Position): Move[] {
  const jumps: Move[] = [];
  const steps: Move[] = [];
  for (let square = 1; square <= 32; square++) {
    const piece = pieceAt(position, square);
    if (piece?.side !== position.turn) continue;
    jumps.push(...finishJumps(position, piece, square, { path: [square], captures: [] }));
    for (const { next } of diagonals(square, piece)) {
      if (next !== undefined && !pieceAt(position, next)) steps.push({ path: [square, next], captures: [] });
    }
  }
  return jumps.length > 0 ? jumps : steps;
}

/** The move must be one of `legalMoves(position)`. */
export function positionAfter({ board, turn }: Position, { path, captures }: Move): Position {
  const from = path[0] ?? 0;
  const to = path.at(-1) ?? 0;
  const letter = board.charAt(from - 1);
  const crowned = turn === 'black' ? to > 28 : to < 5;
  const squares = board.split('');
  for (const square of [from, ...captures]) squares[square - 1] = '.';
  squares[to - 1] = crowned ? letter.toUpperCase() : letter;
  return { board: squares.join(''), turn: otherSide(turn) };
}
