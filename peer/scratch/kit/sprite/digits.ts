import {
  define,
  join,
  length,
  letter,
  minus,
  plus,
  type Reporter,
  repeat,
  type Value,
  variable,
} from '../language/index.ts';

export const source = variable('_source', 'sprite', '');
export const at = variable('_at');
export const endOfSource = plus(length(source), 1);
export const piece = variable('_piece', 'sprite', '');
/** The counter of loops that call no other custom block. */
export const i = variable('_i');

export const read = define(
  'read (count) digits',
  'Copies the next digits of "_source" into "_piece", and moves "_at" past them.',
  (count) => {
    piece.set('');
    repeat(count, () => {
      piece.set(join(piece, letter(at, source)));
      at.change(1);
    });
  },
);

export const pad = define(
  'pad (number) to (width) digits',
  'Puts the number in "_piece", with zeros in front: 7 becomes 007.',
  (number, width) => {
    piece.set(number);
    repeat(minus(width, length(number)), () => piece.set(join(0, piece)));
  },
);

function after(place: Value, count: number): Value {
  if (typeof place === 'number') return place + count;
  return count === 0 ? place : plus(place, count);
}

/** Several times as fast as `read`, for a few digits of a fixed width. They start `offset` after `from`. */
export function digitsAt(text: Value, from: Value, count: number, offset = 0): Reporter {
  const digit = (index: number): Reporter => letter(after(from, offset + index), text);
  return Array.from({ length: count }, (_, index) => digit(index)).reduce((all, one) => join(all, one));
}

export function readInto(place: { set(value: Value): void }, count: Value): void {
  read(count);
  place.set(piece);
}
