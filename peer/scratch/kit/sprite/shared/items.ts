import {
  DIGITS,
  ITEM_TYPE,
  MAX_CLAIM_BYTES,
  MAX_ITEM_DIGITS,
  MAX_NAME_BYTES,
} from '../../../../../protocol/variables/limits.ts';
import { CRC_DIGITS } from '../../../../../protocol/wire/digits.ts';
import { WIDTH } from '../../../../../protocol/wire/fields.ts';
import {
  above,
  and,
  below,
  define,
  differs,
  equals,
  length,
  letter,
  minus,
  not,
  or,
  plus,
  stopIf,
  until,
  variable,
  when,
} from '../../language/index.ts';
import { at, endOfSource, piece, read, readInto, source } from '../digits.ts';
import { frame } from '../records.ts';
import { myAlias } from '../self.ts';
import { asItem, found, isTombstone } from './entry.ts';
import { hearEntry } from './keeping.ts';
import { oweReceipt, queueEntry } from './outgoing.ts';
import { theirHorizon } from './records.ts';
import { promptSummary } from './schedule.ts';
import { findEntry, held, horizon, itemCheck, itemRank, unconfirmed } from './store.ts';
import { takePromise, takeProposal } from './voting.ts';

/** With room for the ballots and the entry's own fields. */
const MAX_CLAIM_DIGITS = 4 * (MAX_NAME_BYTES + MAX_CLAIM_BYTES) + 100;

const theirWitness = variable('their witness');
const nextItemAt = variable('next item at');
const ballot = variable('item ballot');
const before = variable('item base or ballot');
const claimed = variable('item entry', 'sprite', '');

export const readHeader = define(
  'read the header of some items',
  'A writer whose horizon is behind ours needs a summary.',
  () => {
    readInto(theirHorizon, DIGITS.version);
    readInto(theirWitness, WIDTH.alias);
    at.change(1);
    when(below(theirHorizon, horizon), promptSummary);
  },
);

export const takeItem = define(
  'take the item (item) with check (check)',
  'Its first digit says what it is: 1 is an entry, 2 a proposal and 3 a promise. As the witness of an entry, we confirm it, and put its writer right if ours is better.',
  (item, check) => {
    const isType = (type: number) => equals(letter(1, item), type);
    stopIf(above(length(item), MAX_ITEM_DIGITS));
    stopIf(isType(ITEM_TYPE.entry), () => {
      hearEntry(item, check, theirHorizon);
      stopIf(or(differs(theirWitness, myAlias), below(theirHorizon, horizon), equals(found.id, '')));
      oweReceipt(itemCheck);
      when(above(held.rank, itemRank), () => queueEntry(found.id, 1));
    });
    stopIf(or(differs(theirHorizon, horizon), above(length(item), MAX_CLAIM_DIGITS)));
    source.set(item);
    at.set(2);
    readInto(ballot, DIGITS.ballot);
    when(
      isType(ITEM_TYPE.proposal),
      () => readInto(before, DIGITS.version),
      () => readInto(before, DIGITS.ballot),
    );
    readInto(claimed, minus(endOfSource, at));
    findEntry(asItem(claimed));
    stopIf(or(equals(found.id, ''), isTombstone));
    when(and(isType(ITEM_TYPE.proposal), above(found.version, before)), () =>
      takeProposal(ballot, before, claimed),
    );
    when(isType(ITEM_TYPE.promise), () => takePromise(ballot, before, claimed));
  },
);

export const takeItems = define('take items that end at (end)', 'Each starts with its length.', (end) => {
  readHeader();
  until(not(below(at, end)), () => {
    read(DIGITS.length);
    nextItemAt.set(plus(at, piece));
    stopIf(above(nextItemAt, end));
    read(piece);
    takeItem(piece, '');
    source.set(frame);
    at.set(nextItemAt);
  });
});

export const takeReceipts = define('take receipts that end at (end)', 'Most are for other writers.', (end) =>
  until(or(equals(unconfirmed.length, 0), above(plus(at, CRC_DIGITS), end)), () => {
    read(CRC_DIGITS);
    unconfirmed.delete(unconfirmed.indexOf(piece));
  }),
);
