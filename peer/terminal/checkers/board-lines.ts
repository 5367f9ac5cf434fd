import chalk from 'chalk';
import { type Piece, type Position, pieceAt, squareAt } from '../../games/index.ts';
import type { Size } from '../ui/screen.ts';
import type { Span, Spans } from '../ui/spans.ts';

/** `option`: a piece that may move, or a square that it may reach. `last`: touched by the last move. */
export type Mark = 'cursor' | 'option' | 'capture' | 'last';

interface Look extends Size {
  /** A row of the square each. `_` is explained in `inkOf`. */
  man: string[];
  king: string[];
}

/** Largest first. */
const LOOKS: Look[] = [
  { width: 7, height: 3, man: ['  ▄▄▄  ', ' █████ ', '  ▀▀▀  '], king: ['  ▲▲▲  ', ' █████ ', '  ▀▀▀  '] },
  { width: 5, height: 2, man: ['▗▆▆▆▖', '▝___▘'], king: [' ▲▲▲ ', ' ▜█▛ '] },
  { width: 3, height: 1, man: [' ● '], king: [' ♛ '] },
];

// Numbers in the 256-colour palette: a board must look the same in light and dark themes.
const LIGHT_SQUARE = 223;
const DARK_SQUARE = 137;
const GOLD = 220;
const MARKS: Record<Mark, number> = { cursor: 38, option: 71, capture: 167, last: 143 };
const SIDES = { black: 16, white: 231 };

const BRACKETS: Partial<Record<Mark, string>> = { cursor: '[]', option: '()', capture: 'xx' };

/** The largest board that fits, or else the smallest. */
export function boardSize(space: Size): Size {
  const { width, height } = lookFor(space);
  return { width: 8 * width, height: 8 * height };
}

export function boardLines(
  position: Position,
  marks: ReadonlyMap<number, Mark>,
  flipped: boolean,
  space: Size,
): Spans[] {
  const look = lookFor(space);
  const turned = (index: number) => (flipped ? 7 - index : index);
  return Array.from({ length: 8 * look.height }, (_, line) =>
    Array.from({ length: 8 }, (_, column) => {
      const square = squareAt(turned(Math.floor(line / look.height)), turned(column));
      if (square === undefined)
        return [{ text: ' '.repeat(look.width), style: chalk.bgAnsi256(LIGHT_SQUARE) }];
      const draw = chalk.level === 0 ? inLetters : inColour;
      return draw({
        square,
        piece: pieceAt(position, square),
        mark: marks.get(square),
        look,
        row: line % look.height,
      });
    }).flat(),
  );
}

function lookFor(space: Size): Look {
  return (
    LOOKS.find(({ width, height }) => 8 * width <= space.width && 8 * height <= space.height) ??
    (LOOKS.at(-1) as Look)
  );
}

interface Cell {
  square: number;
  piece: Piece | undefined;
  mark: Mark | undefined;
  look: Look;
  row: number;
}

function inColour({ square, piece, mark, look, row }: Cell): Span[] {
  const ground = mark ? MARKS[mark] : DARK_SQUARE;
  if (!piece) {
    const text = (row === 0 ? String(square) : '').padEnd(look.width);
    return [{ text, style: chalk.bgAnsi256(ground).ansi256(mark ? SIDES.black : LIGHT_SQUARE) }];
  }
  return [...((piece.king ? look.king : look.man)[row] ?? '')].map((glyph) =>
    inkOf(glyph, SIDES[piece.side], ground),
  );
}

function inkOf(glyph: string, colour: number, ground: number): Span {
  // No character fills the top three quarters of a cell, so this draws the ground in the last quarter.
  if (glyph === '_') return { text: '▂', style: chalk.bgAnsi256(colour).ansi256(ground) };
  return { text: glyph, style: chalk.bgAnsi256(ground).ansi256(glyph === '▲' ? GOLD : colour) };
}

/** For a terminal without colour: b and w are men, B and W are kings. */
function inLetters({ square, piece, mark, look, row }: Cell): Span[] {
  const letter = piece && (piece.king ? piece.side.toUpperCase() : piece.side).charAt(0);
  const [open = ' ', close = ' '] = (mark && BRACKETS[mark]) ?? '';
  const margin = ' '.repeat((look.width - 3) / 2);
  if (row === (look.height - 1) >> 1) return [`${margin}${open}${letter ?? '·'}${close}${margin}`];
  return [(row === look.height - 1 ? `${margin} ${square}` : '').padEnd(look.width)];
}
