import { DIGITS, ITEM_TYPE } from '../../../../../protocol/variables/limits.ts';
import { CRC_DIGITS } from '../../../../../protocol/wire/digits.ts';
import { KIND, WIDTH } from '../../../../../protocol/wire/fields.ts';
import {
  above,
  and,
  asText,
  below,
  define,
  equals,
  join,
  length,
  letter,
  list,
  minus,
  not,
  or,
  plus,
  repeat,
  stopIf,
  times,
  until,
  type Value,
  variable,
  when,
} from '../../language/index.ts';
import { at, pad, piece, readInto } from '../digits.ts';
import { NEVER } from '../limits.ts';
import { countUp } from '../loops.ts';
import { peer } from '../peers.ts';
import { table } from '../table.ts';
import { isPast, later } from '../time.ts';
import { takeItem } from './items.ts';
import { hasRoomFor, items, write } from './records.ts';

const MAX_HEAPS = 16;
const MAX_SLOTS = 4000;
const INDEXES_IN_REQUEST = 30;
const MOST_REQUESTS = 5;
const SILENCE_SECONDS = 0.4;

const heapRow = variable('heap row');
/** The long items that we are reading. Each has a run of `slots`, one for each piece. */
const heaps = table('heap', heapRow, [
  'key',
  'writer',
  'check',
  'count',
  'start',
  'lacking',
  'askAt',
  'asks',
]);
const heap = heaps.fields;
const slots = list('heap slots');
export const gapsAt = variable('look for gaps at', 'sprite', NEVER);
export const HEAP_LISTS = [...heaps.lists, slots];

const index = variable('heap index');
const whole = variable('whole item', 'sprite', '');
const check = variable('piece check');
const count = variable('piece count');
const slotOf = (which: Value) => slots.item(plus(heap.start, which));

export const takePiece = define(
  'take a piece that ends at (end)',
  'Pieces may come in any order. Each long item has a heap, with a slot for every piece.',
  (end) => {
    const key = asText(join(peer.alias, check, count));
    readInto(check, CRC_DIGITS);
    readInto(index, DIGITS.index);
    readInto(count, DIGITS.index);
    stopIf(not(and(below(at, end), below(index, count))));
    heapRow.set(heap.key.all.indexOf(key));
    when(equals(heapRow, 0), () => {
      when(or(above(heaps.size, MAX_HEAPS), above(slots.length, MAX_SLOTS)), () => {
        for (const one of HEAP_LISTS) one.clear();
      });
      heapRow.set(1);
      heaps.insert({
        key,
        writer: peer.alias,
        check,
        count,
        start: plus(slots.length, 1),
        lacking: count,
        askAt: NEVER,
        asks: 0,
      });
      repeat(count, () => slots.add(''));
    });
    when(
      equals(slotOf(index), ''),
      () => {
        readInto(slotOf(index), minus(end, at));
        heap.lacking.change(-1);
      },
      () => stopIf(below(index, minus(count, 1))),
    );
    stopIf(above(heap.lacking, 0), () => {
      heap.asks.set(MOST_REQUESTS);
      heap.askAt.set(later(times(SILENCE_SECONDS, below(index, minus(count, 1)))));
      gapsAt.set(0);
    });
    heap.asks.set(0);
    whole.set('');
    index.set(0);
    repeat(count, () => {
      whole.set(join(whole, slotOf(index)));
      index.change(1);
    });
    takeItem(whole, check);
  },
);

export const askForPieces = define(
  'ask for the pieces that this heap lacks',
  'We leave a compressed item alone. Blocks cannot read it, and get its entries another way.',
  () => {
    stopIf(equals(letter(1, slotOf(0)), ITEM_TYPE.batch), () => heap.asks.set(0));
    items.set('');
    index.set(0);
    until(or(equals(index, heap.count), equals(length(items), INDEXES_IN_REQUEST * DIGITS.index)), () => {
      when(equals(slotOf(index), ''), () => {
        pad(index, DIGITS.index);
        items.set(join(items, piece));
      });
      index.change(1);
    });
    stopIf(not(hasRoomFor(plus(length(items), WIDTH.alias + CRC_DIGITS))));
    write(KIND.variableMissing, join(heap.writer, heap.check, items));
    heap.asks.change(-1);
    heap.askAt.set(later(SILENCE_SECONDS));
  },
);

export const lookForGaps = define(
  'look for gaps',
  'We ask after the last piece, or when no more come.',
  () => {
    gapsAt.set(NEVER);
    countUp(heapRow, heaps.size, () => {
      when(above(heap.asks, 0), () => {
        gapsAt.set(0);
        when(isPast(heap.askAt), askForPieces);
      });
    });
  },
);
