import { MOST_PIECES_REPEATED } from '../../../../../protocol/variables/item-writer.ts';
import { DIGITS } from '../../../../../protocol/variables/limits.ts';
import { CRC_DIGITS } from '../../../../../protocol/wire/digits.ts';
import { KIND, WIDTH } from '../../../../../protocol/wire/fields.ts';
import {
  above,
  and,
  asText,
  below,
  define,
  differs,
  equals,
  floor,
  join,
  length,
  mathOf,
  minus,
  mod,
  not,
  or,
  over,
  plus,
  repeat,
  stopIf,
  times,
  until,
  variable,
  when,
} from '../../language/index.ts';
import { computeCrc, crc } from '../crc.ts';
import { at, i, pad, piece, read, source } from '../digits.ts';
import { myAlias } from '../self.ts';
import { table } from '../table.ts';
import { HEADER_DIGITS, hasRoomFor, header, items, offered, owedPieces, write } from './records.ts';

const PIECE_DIGITS = 150;
const INDEXES = 10 ** DIGITS.index;
const KEPT_ITEMS = 16;
/** With more pieces than this waiting, the next long item waits too. */
const MOST_OWED = 10;
const longRow = variable('long item row');
const longItems = table('long item', longRow, ['key', 'digits', 'check']);
const long = longItems.fields;
export const PIECE_LISTS = [...longItems.lists, owedPieces];

const index = variable('piece index');

const countOfLong = mathOf('ceiling', over(length(long.digits), PIECE_DIGITS));
export const owePiece = define('owe piece (index)', 'This is for the current long item.', (which) => {
  i.set(plus(times(long.check, INDEXES), which));
  when(and(below(which, countOfLong), not(owedPieces.contains(i))), () => owedPieces.add(i));
});

export const offerPieces = define(
  'offer (item) in pieces with check (check)',
  'A very long item is repeated by its last piece alone, which makes readers say what they lack.',
  (item, known) => {
    offered.set('yes');
    longRow.set(long.key.all.indexOf(asText(item)));
    stopIf(and(above(longRow, 0), above(countOfLong, MOST_PIECES_REPEATED)), () =>
      owePiece(minus(countOfLong, 1)),
    );
    when(equals(longRow, 0), () => {
      stopIf(above(owedPieces.length, MOST_OWED), () => offered.set('no'));
      longRow.set(KEPT_ITEMS);
      longItems.deleteRow();
      longRow.set(1);
      longItems.insert({ key: asText(item), digits: item, check: known });
      when(equals(known, ''), () => {
        computeCrc(length(item), item, 0);
        long.check.set(crc);
      });
    });
    index.set(0);
    repeat(countOfLong, () => {
      owePiece(index);
      index.change(1);
    });
  },
);

export const addPiece = define('add a piece', 'One piece takes most of a frame.', () => {
  stopIf(
    or(
      equals(owedPieces.length, 0),
      not(hasRoomFor(HEADER_DIGITS + CRC_DIGITS + 2 * DIGITS.index + PIECE_DIGITS)),
    ),
  );
  longRow.set(long.check.all.indexOf(floor(over(owedPieces.item(1), INDEXES))));
  index.set(mod(owedPieces.item(1), INDEXES));
  owedPieces.delete(1);
  stopIf(equals(longRow, 0));
  items.set(header);
  for (const [number, width] of [
    [long.check, CRC_DIGITS],
    [index, DIGITS.index],
    [countOfLong, DIGITS.index],
  ] as const) {
    pad(number, width);
    items.set(join(items, piece));
  }
  source.set(long.digits);
  at.set(plus(times(index, PIECE_DIGITS), 1));
  read(PIECE_DIGITS);
  write(KIND.variablePiece, join(items, piece));
});

export const takeMissing = define(
  'take a list of missing pieces that ends at (end)',
  'If it is for us, we write those again.',
  (end) => {
    read(WIDTH.alias);
    stopIf(differs(piece, myAlias));
    read(CRC_DIGITS);
    longRow.set(long.check.all.indexOf(piece));
    until(or(equals(longRow, 0), above(plus(at, DIGITS.index), end)), () => {
      read(DIGITS.index);
      owePiece(piece);
    });
  },
);
