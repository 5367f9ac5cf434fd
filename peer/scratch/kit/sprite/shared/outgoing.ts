import { DIGITS } from '../../../../../protocol/variables/limits.ts';
import { CRC_DIGITS } from '../../../../../protocol/wire/digits.ts';
import { KIND, WIDTH } from '../../../../../protocol/wire/fields.ts';
import {
  above,
  and,
  below,
  define,
  differs,
  equals,
  join,
  length,
  list,
  minus,
  not,
  or,
  plus,
  repeat,
  stopIf,
  type Value,
  variable,
  when,
} from '../../language/index.ts';
import { atLeast } from '../bounds.ts';
import { i, pad, piece } from '../digits.ts';
import { countUp } from '../loops.ts';
import { isPast, later } from '../time.ts';
import { offerPieces } from './pieces.ts';
import { HEADER_DIGITS, hasRoomFor, isBusy, items, offered, outgoing, witness, write } from './records.ts';
import { anyOf, sharers } from './sharers.ts';
import { entryRow, held, isHeld, unconfirmed } from './store.ts';

/** A longer one would seldom find room in a frame. */
const LONGEST_WHOLE_ITEM = 190;
/** What a run of entries leaves for positions and messages, in every other frame. */
const SPARE_DIGITS = 110;
const RECEIPTS_IN_FRAME = 6;
const MAX_OWED_RECEIPTS = 100;
const REPEAT_SECONDS = 0.5;

const copiesLeft = list('outgoing copies');
export const owedReceipts = list('owed receipts');
export const OUTGOING_LISTS = [outgoing, copiesLeft, owedReceipts];
const repeatAt = variable('repeat changes at');
const spare = variable('digits to spare');
const lengthWith = (item: Value) => plus(length(items), length(item), HEADER_DIGITS + DIGITS.length);
const place = variable('outgoing row');

export const queueEntry = define(
  'write the entry (id) (count) times',
  'Entries take turns. A new change of ours goes to the front.',
  (id, count) => {
    i.set(outgoing.indexOf(id));
    stopIf(above(i, 0), () => atLeast(copiesLeft.item(i), count));
    i.set(1);
    when(equals(count, 1), () => i.change(outgoing.length));
    outgoing.insert(i, id);
    copiesLeft.insert(i, count);
  },
);

export const dropOutgoing = define(
  'do not write (id) if at most (count) copies are left',
  'Everyone reads every lane, so what someone else has just written need not be written again.',
  (id, count) => {
    i.set(outgoing.indexOf(id));
    stopIf(above(copiesLeft.item(i), count));
    outgoing.delete(i);
    copiesLeft.delete(i);
  },
);

export const offer = define(
  'offer the item (item) with check (check)',
  'An item is an entry, or a step in a claim. "item taken" says whether there was room for it.',
  (item, check) => {
    stopIf(above(length(item), LONGEST_WHOLE_ITEM), () => offerPieces(item, check));
    offered.set('no');
    stopIf(not(hasRoomFor(lengthWith(item))));
    pad(length(item), DIGITS.length);
    items.set(join(items, piece, item));
    offered.set('yes');
  },
);

export const offerEntries = define(
  'offer our entries',
  'One that has copies left goes to the back of the line.',
  () => {
    spare.set(minus(SPARE_DIGITS, spare));
    repeat(outgoing.length, () => {
      entryRow.set(held.id.all.indexOf(outgoing.item(1)));
      when(isHeld, () => {
        stopIf(and(differs(items, ''), not(hasRoomFor(plus(lengthWith(held.item), spare)))));
        offer(held.item, held.check);
        stopIf(equals(offered, 'no'));
        when(above(copiesLeft.item(1), 1), () => {
          outgoing.add(outgoing.item(1));
          copiesLeft.add(minus(copiesLeft.item(1), 1));
        });
      });
      outgoing.delete(1);
      copiesLeft.delete(1);
    });
  },
);

export const seekReceipts = define(
  'seek receipts',
  'While a change of ours is unconfirmed, we keep writing it, and name any sharer as the witness who must confirm it.',
  () => {
    witness.set('0'.repeat(WIDTH.alias));
    stopIf(equals(unconfirmed.length, 0));
    witness.set(anyOf(sharers));
    stopIf(or(isBusy, not(isPast(repeatAt))));
    repeatAt.set(later(REPEAT_SECONDS));
    countUp(place, unconfirmed.length, () => {
      queueEntry(held.id.all.item(held.check.all.indexOf(unconfirmed.item(place))), 1);
      stopIf(isBusy);
    });
  },
);

export function oweReceipt(check: Value): void {
  when(and(below(owedReceipts.length, MAX_OWED_RECEIPTS), not(owedReceipts.contains(check))), () =>
    owedReceipts.add(check),
  );
}

export const addReceipts = define(
  'add receipts',
  'A receipt is the check of an entry that we now have.',
  () => {
    items.set('');
    repeat(RECEIPTS_IN_FRAME, () =>
      when(and(above(owedReceipts.length, 0), hasRoomFor(plus(length(items), CRC_DIGITS))), () => {
        pad(owedReceipts.item(1), CRC_DIGITS);
        items.set(join(items, piece));
        owedReceipts.delete(1);
      }),
    );
    when(differs(items, ''), () => write(KIND.variableReceipts, items));
  },
);
