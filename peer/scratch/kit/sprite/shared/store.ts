import {
  BUCKETS_IN_GROUP,
  DIGITS,
  GROUPS,
  HIGHEST_FOLLOWED_VERSION,
} from '../../../../../protocol/variables/limits.ts';
import { CRC_DIGITS } from '../../../../../protocol/wire/digits.ts';
import {
  above,
  and,
  asText,
  define,
  equals,
  join,
  length,
  list,
  minus,
  mod,
  not,
  or,
  plus,
  repeat,
  stopIf,
  until,
  type Value,
  variable,
  when,
} from '../../language/index.ts';
import { computeCrc, crc } from '../crc.ts';
import { at, i, pad, piece } from '../digits.ts';
import { countDown } from '../loops.ts';
import { table } from '../table.ts';
import { now } from '../time.ts';
import { noteChange } from './changes.ts';
import { decodeAny, found, isTombstone, shownText, takeApart } from './entry.ts';
import { isDrafted } from './pending.ts';
import { hideValue, showValue } from './public.ts';

const BUCKETS = GROUPS * BUCKETS_IN_GROUP;
const NO_CUT = -1;

export const entryRow = variable('entry row');
/** `id` is exact. `key` ignores capitals, as the game's blocks must, and is empty for a deleted variable. */
export const entries = table('entry', entryRow, [
  'id',
  'key',
  'name',
  'value',
  'item',
  'version',
  'rank',
  'check',
  'nameCheck',
  'heldSince',
]);
export const held = entries.fields;
export const isHeld = above(entryRow, 0);
export const isHeldLive = above(length(held.key), 0);
export const isSet = (key: Value) => held.key.all.contains(key);
export const bucketOfHeld = mod(held.nameCheck, BUCKETS);

/** The highest version seen. */
export const clock = variable('highest version');
export const horizon = variable('_horizon', 'sprite', '0'.repeat(DIGITS.version));
/** From the check of the deletion at the horizon. */
export const mark = variable('horizon mark', 'sprite', '0'.repeat(DIGITS.mark));
export const itemCheck = variable('its check');
export const itemRank = variable('its rank', 'sprite', '');
/** The checks of our changes that nobody else is known to have. */
export const unconfirmed = list('unconfirmed checks');
export const bucketSums = list('bucket sums');
export const groupSums = list('group sums');
const fullSums = list('full bucket sums', 'sprite', Array(BUCKETS).fill(0));
const summedAt = variable('summed at cut', 'sprite', NO_CUT);
const nameCheck = variable('its name check');
const name = variable('its name', 'sprite', '');
const valueAt = variable('its value at');
const oldKey = variable('its old key', 'sprite', '');

export const findEntry = define(
  'look up the entry (item)',
  'Takes it apart, and sets "entry row" to the row that we have for its name, or to 0. The "entry" lists make a table, with a row for each variable, even a deleted one.',
  (item) => {
    takeApart(item);
    entryRow.set(held.id.all.indexOf(found.id));
  },
);

export const rankEntry = define(
  'rank the entry (item) with check (check)',
  'Of two entries for one name, everyone keeps the one of higher rank. Its check is its CRC, which we work out if it is not given.',
  (item, check) => {
    itemCheck.set(check);
    when(equals(check, ''), () => {
      computeCrc(length(item), item, 0);
      itemCheck.set(crc);
    });
    pad(itemCheck, CRC_DIGITS);
    itemRank.set(asText(join(found.version, found.author, piece)));
  },
);

export const showHeld = define(
  'show the game (name)',
  'Brings "shared names" and "shared values" up to date, unless a change of ours is about to replace the value.',
  (wanted) => {
    stopIf(isDrafted(asText(wanted)));
    i.set(held.key.all.indexOf(asText(wanted)));
    when(
      above(i, 0),
      () => showValue(held.name.all.item(i), held.value.all.item(i)),
      () => hideValue(wanted),
    );
  },
);

export const dropEntry = define(
  'drop the entry',
  'Takes the current row out of the table and out of the sums.',
  () => {
    fullSums.item(plus(bucketOfHeld, 1)).change(minus(0, held.check));
    summedAt.set(NO_CUT);
    unconfirmed.delete(unconfirmed.indexOf(held.check));
    entries.deleteRow();
  },
);

export const storeEntry = define(
  'store the entry (item)',
  'It has just been looked up and ranked. If programs have made both "Door" and "door", their rows are kept in order, so that all projects show the same one.',
  (item) => {
    valueAt.set(at);
    oldKey.set(held.key);
    when(
      isHeld,
      () => {
        name.set(held.name);
        nameCheck.set(held.nameCheck);
        dropEntry();
      },
      () => {
        decodeAny(found.name, 1);
        name.set(shownText);
        computeCrc(length(found.name), found.name, 0);
        nameCheck.set(crc);
      },
    );
    decodeAny(item, valueAt);
    entryRow.set(held.key.all.indexOf(asText(name)));
    when(equals(entryRow, 0), () => entryRow.set(plus(entries.size, 1)));
    until(
      or(above(entryRow, entries.size), and(equals(held.key, asText(name)), above(held.id, found.id))),
      () => entryRow.change(1),
    );
    entries.insert({
      id: found.id,
      key: asText(name),
      name,
      value: shownText,
      item,
      version: found.version,
      rank: itemRank,
      check: itemCheck,
      nameCheck,
      heldSince: now,
    });
    when(isTombstone, () => held.key.set(''));
    fullSums.item(plus(bucketOfHeld, 1)).change(itemCheck);
    summedAt.set(NO_CUT);
    when(and(above(found.version, clock), not(above(found.version, HIGHEST_FOLLOWED_VERSION))), () =>
      clock.set(plus(found.version, 0)),
    );
    stopIf(and(isTombstone, equals(oldKey, '')));
    showHeld(name);
    noteChange(name);
  },
);

export const eachEntry = (body: () => void): void => countDown(entryRow, entries.size, body);

export const sumUp = define(
  'sum up our entries with the cut at (cut)',
  'Names fall into 100 buckets, in 10 groups. If two players have the same sum for one, they have the same entries in it. An entry newer than the cut may still be on its way, so only its name counts.',
  (cut) => {
    stopIf(equals(cut, summedAt));
    summedAt.set(cut);
    bucketSums.clear();
    repeat(BUCKETS, () => bucketSums.add(fullSums.item(plus(bucketSums.length, 1))));
    when(not(and(above(cut, clock), above(cut, HIGHEST_FOLLOWED_VERSION))), () =>
      eachEntry(() =>
        when(above(held.version, cut), () =>
          bucketSums.item(plus(bucketOfHeld, 1)).change(minus(held.nameCheck, held.check)),
        ),
      ),
    );
    groupSums.clear();
    i.set(0);
    repeat(GROUPS, () => {
      piece.set(0);
      repeat(BUCKETS_IN_GROUP, () => {
        i.change(1);
        piece.change(bucketSums.item(i));
      });
      groupSums.add(shortSum(piece));
    });
  },
);

export const shortSum = (sum: Value) => mod(sum, 10 ** DIGITS.sum);

export function emptyStore(): void {
  for (const one of [...entries.lists, unconfirmed, fullSums]) one.clear();
  repeat(BUCKETS, () => fullSums.add(0));
  summedAt.set(NO_CUT);
  clock.set(0);
  for (const digits of [horizon, mark]) digits.set(digits.declaration.initial as string);
}
