import { BUCKETS_IN_GROUP, DIGITS, GROUPS } from '../../../../../protocol/variables/limits.ts';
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
  plus,
  repeat,
  stopIf,
  times,
  type Value,
  variable,
  when,
} from '../../language/index.ts';
import { atMost } from '../bounds.ts';
import { at, piece, read, readInto } from '../digits.ts';
import { NEVER } from '../limits.ts';
import { countUp } from '../loops.ts';
import { peer } from '../peers.ts';
import { myAlias } from '../self.ts';
import { table } from '../table.ts';
import { later, now } from '../time.ts';
import { queueEntry } from './outgoing.ts';
import { sharedReady } from './public.ts';
import { hasRoomFor, items, theirHorizon, write } from './records.ts';
import { hurrySummaries, owedSummaryAt, promptSummary, putOffSummary, quicken, spread } from './schedule.ts';
import { bucketOfHeld, bucketSums, eachEntry, groupSums, held, horizon, shortSum, sumUp } from './store.ts';
import { joinSums, myCut, SUMS_DIGITS, theirCut, theirSums } from './sums.ts';

const ASK_DIGITS = WIDTH.alias + 2 * DIGITS.version + 3;
/** What made the sums differ may be about to arrive. */
const PATIENCE_SECONDS = 0.2;

export const isReady = equals(sharedReady, 'yes');
/** The groups, from 0, whose sums have not matched. */
export const openGroups = list('open groups');
export const askAt = variable('ask for groups at', 'sprite', NEVER);
export const sumsHeardAt = variable('sums heard at');
const summer = variable('summary writer');

const askRow = variable('group ask row');
export const asks = table('group ask', askRow, ['group', 'to', 'offers']);
const ask = asks.fields;

const heard = {
  to: variable('asked alias'),
  cut: variable('asked cut'),
  group: variable('asked group'),
  offers: variable('asker offers'),
  isLate: variable('asker is late'),
};
const bucket = variable('_bucket');
const wantedBuckets = list('wanted buckets');
const groupRow = variable('group row');

export function openAllGroups(): void {
  openGroups.clear();
  repeat(GROUPS, () => openGroups.add(openGroups.length));
}

export const closeGroup = define(
  'stop asking for group (group)',
  'It matches, or someone else has asked.',
  (group) => {
    openGroups.delete(openGroups.indexOf(group));
    askRow.set(ask.group.all.indexOf(group));
    when(above(askRow, 0), asks.deleteRow);
  },
);

export const compareSums = define(
  'compare our sums with theirs',
  'Those are from the latest summary.',
  () => {
    sumUp(theirCut);
    countUp(groupRow, theirSums.length, () =>
      when(equals(groupSums.item(groupRow), theirSums.item(groupRow)), () => closeGroup(minus(groupRow, 1))),
    );
  },
);

export const hearSums = define(
  'hear their sums',
  'If some differ from ours, we wait a little and then ask. Everyone waits a different time, so that one ask may do for all.',
  () => {
    sumsHeardAt.set(now);
    stopIf(not(isReady), compareSums);
    summer.set(peer.alias);
    openAllGroups();
    compareSums();
    when(above(openGroups.length, 0), () => {
      hurrySummaries();
      when(equals(askAt, NEVER), () => askAt.set(later(plus(PATIENCE_SECONDS, spread))));
    });
    putOffSummary();
  },
);

export const planAsk = define(
  'plan to ask (alias) for group (group), offering (offers)',
  'To offer is to say that we may have something that they lack.',
  (alias, group, offers) => {
    stopIf(ask.group.all.contains(group));
    askRow.set(plus(asks.size, 1));
    asks.insert({ group, to: alias, offers });
  },
);

export function eachOpenGroup(body: (group: Value) => void): void {
  countUp(groupRow, openGroups.length, () => body(openGroups.item(groupRow)));
}

export const askAboutDifferences = define(
  'ask about the differences',
  'We ask whoever wrote the latest summary.',
  () => {
    askAt.set(NEVER);
    compareSums();
    eachOpenGroup((group) => planAsk(summer, group, 1));
    openGroups.clear();
  },
);

export const addAsk = define(
  'add an ask',
  'It has our sums for the ten buckets of one group, unless they are all 0.',
  () => {
    stopIf(equals(asks.size, 0));
    askRow.set(1);
    sumUp(myCut);
    joinSums(bucketSums, times(ask.group, BUCKETS_IN_GROUP));
    when(equals(items, 0), () => items.set(''));
    stopIf(not(hasRoomFor(plus(length(items), ASK_DIGITS))));
    write(
      KIND.variableAsk,
      join(ask.to, horizon, myCut, ask.group, ask.offers, plus(not(isReady), 0), items),
    );
    asks.deleteRow();
  },
);

export const takeAsk = define(
  'take an ask that ends at (end)',
  'If it is for us, we write all that we have in the buckets that differ. If they offer something in one of those, we ask for it in return.',
  (end) => {
    stopIf(and(differs(minus(end, at), ASK_DIGITS), differs(minus(end, at), ASK_DIGITS + SUMS_DIGITS)));
    readInto(heard.to, WIDTH.alias);
    readInto(theirHorizon, DIGITS.version);
    readInto(heard.cut, DIGITS.version);
    for (const digit of [heard.group, heard.offers, heard.isLate]) readInto(digit, 1);
    stopIf(differs(theirHorizon, horizon), promptSummary);
    stopIf(differs(heard.to, myAlias), () =>
      when(and(isReady, equals(heard.to, summer), equals(heard.isLate, 0)), () =>
        openGroups.delete(openGroups.indexOf(heard.group)),
      ),
    );
    sumUp(heard.cut);
    wantedBuckets.clear();
    bucket.set(times(heard.group, BUCKETS_IN_GROUP));
    repeat(BUCKETS_IN_GROUP, () => {
      when(
        below(at, end),
        () => read(DIGITS.sum),
        () => piece.set(0),
      );
      when(differs(piece, shortSum(bucketSums.item(plus(bucket, 1)))), () => {
        wantedBuckets.add(bucket);
        when(and(above(piece, 0), above(heard.offers, 0)), () => planAsk(peer.alias, heard.group, 0));
      });
      bucket.change(1);
    });
    when(above(wantedBuckets.length, 0), () =>
      eachEntry(() => when(wantedBuckets.contains(bucketOfHeld), () => queueEntry(held.id, 1))),
    );
    when(equals(heard.isLate, 0), quicken, () => atMost(owedSummaryAt, later(PATIENCE_SECONDS)));
  },
);
