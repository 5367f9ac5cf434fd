import { WIDTH } from '../wire/fields.ts';
import type { ParityRecord, PieceRecord } from './records.ts';

/** How many pieces after its first a parity record can name. */
export const PARITY_SPAN = 3 * WIDTH.mask;

/** Digit by digit, modulo 10: `start`, with each of the others added or taken away. */
export function combine(start: string, others: string[], sign: 1 | -1): string {
  const digitAt = (digits: string, at: number): number => digits.charCodeAt(at) - 48;
  const sumAt = (at: number): number =>
    others.reduce((sum, other) => sum + 10 + sign * digitAt(other, at), digitAt(start, at));
  return Array.from({ length: start.length }, (_, at) => sumAt(at) % 10).join('');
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
