import { WIDTH } from '../../../../../protocol/wire/fields.ts';
import { above, define, equals, plus, stopIf, until } from '../../language/index.ts';
import { at, piece, read } from '../digits.ts';
import { keepReading, RECORD_HEADER_DIGITS } from '../records.ts';
import { myAlias } from '../self.ts';

export const ENTRY_DIGITS = WIDTH.alias + WIDTH.seqno;
export const EXTENDED_HEADER_DIGITS = RECORD_HEADER_DIGITS + WIDTH.subtype;

export const hasNoEntry = equals(piece, '');

export const findOurEntry = define(
  'find our entry before (end)',
  'Places and receipts are lists of aliases, each with a number. Ours goes in "_piece", which is empty if we have none.',
  (end) => {
    keepReading();
    until(above(plus(at, ENTRY_DIGITS), end), () => {
      read(WIDTH.alias);
      stopIf(equals(piece, myAlias), () => read(WIDTH.seqno));
      at.change(WIDTH.seqno);
    });
    piece.set('');
  },
);
