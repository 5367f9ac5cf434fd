import { WIDTH } from '../wire/fields.ts';
import type { Copy, Piece } from './addressee.ts';
import type { ParityRecord, PieceRecord } from './records.ts';

/** The levels of the capability `readsPieces`. */
export const READS_PIECES = { plain: 1, parity: 2 } as const;

/** How many pieces after its first a parity record can name. */
export const PARITY_SPAN = 3 * WIDTH.mask;
/** A reader may have let go of the other pieces, so in the end it gets the piece itself. */
const MOST_PARITY_WRITES = 3;

/** Digit by digit, modulo 10: `start`, with each of the others added or taken away. */
function combine(start: string, others: string[], sign: 1 | -1): string {
  const digitAt = (digits: string, at: number): number => digits.charCodeAt(at) - 48;
  const sumAt = (at: number): number =>
    others.reduce((sum, other) => sum + 10 + sign * digitAt(other, at), digitAt(start, at));
  return Array.from({ length: start.length }, (_, at) => sumAt(at) % 10).join('');
}

/** One record that repairs the first of these pieces and some later ones, since no reader lacks two of them. */
export function planParity(owed: Map<Piece, Copy[]>): { record: ParityRecord; pieces: Piece[] } | undefined {
  const pieces: Piece[] = [];
  const lacks = (needed: Piece, other: Piece): boolean =>
    (owed.get(needed) as Copy[]).some(({ addressee }) => addressee.lacks(other));
  for (const [piece, copies] of owed) {
    const { run, index, digits, starts } = piece.record;
    const first = (pieces[0] ?? piece).record;
    const isAlike =
      run === first.run && digits.length === first.digits.length && index - first.index <= PARITY_SPAN;
    const canRead = ({ addressee, writes }: Copy): boolean =>
      addressee.readsParity && addressee.hasPlace(run) && writes > 0 && writes <= MOST_PARITY_WRITES;
    const suits = !starts && isAlike && copies.every(canRead);
    if (suits && !pieces.some((other) => lacks(piece, other) || lacks(other, piece))) pieces.push(piece);
    if (pieces.length === 0) return undefined;
  }
  const [first, ...others] = pieces.map(({ record }) => record);
  if (!first || others.length === 0) return undefined;
  const digits = combine(
    first.digits,
    others.map((other) => other.digits),
    1,
  );
  return {
    record: { type: 'parity', run: first.run, indexes: pieces.map(({ record }) => record.index), digits },
    pieces,
  };
}

/** The one piece of a parity record that is not among those known, if just one is not. */
export function recover(
  { run, indexes, digits }: ParityRecord,
  known: PieceRecord[],
): PieceRecord | undefined {
  const found = indexes.map((index) => known.find((piece) => piece.index === index)?.digits);
  const others = found.filter((other) => other?.length === digits.length) as string[];
  const index = indexes[found.indexOf(undefined)];
  if (index === undefined || others.length < indexes.length - 1) return undefined;
  return { type: 'piece', run, index, starts: false, digits: combine(digits, others, -1) };
}
