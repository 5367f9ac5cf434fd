import type { Copy, Piece } from './addressee.ts';
import { combine, PARITY_SPAN } from './parity.ts';
import type { ParityRecord } from './records.ts';

/** A reader may have let go of the other pieces, so in the end it gets the piece itself. */
const MOST_PARITY_WRITES = 3;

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
