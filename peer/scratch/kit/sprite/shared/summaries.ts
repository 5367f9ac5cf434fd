import { DIGITS, GROUPS, HIGHEST_FOLLOWED_VERSION } from '../../../../../protocol/variables/limits.ts';
import { KIND } from '../../../../../protocol/wire/fields.ts';
import {
  above,
  and,
  below,
  define,
  differs,
  join,
  minus,
  not,
  or,
  plus,
  repeat,
  stopIf,
  variable,
  when,
} from '../../language/index.ts';
import { at, piece, read, readInto } from '../digits.ts';
import { NEVER } from '../limits.ts';
import { isPast } from '../time.ts';
import { hearSums } from './asks.ts';
import { followHorizon } from './horizon.ts';
import { hasRoomFor, isBusy, items, theirHorizon, write } from './records.ts';
import { owedSummaryAt, promptSummary, putOffSummary, summaryAt } from './schedule.ts';
import { isLate } from './sharers.ts';
import { groupSums, horizon, mark, sumUp } from './store.ts';
import { joinSums, myCut, SUMMARY_DIGITS, SUMS_DIGITS, theirCut, theirSums } from './sums.ts';

/** While we are busy, a summary would only set others asking for what is on its way. */
const LONGEST_DELAY_SECONDS = 10;
const theirMark = variable('their mark');
export const addSummary = define(
  'add a summary',
  'Whoever has other sums will ask us for those groups.',
  () => {
    const isOverdue = or(
      isPast(plus(summaryAt, LONGEST_DELAY_SECONDS)),
      isPast(plus(owedSummaryAt, LONGEST_DELAY_SECONDS)),
    );
    stopIf(or(and(isBusy, not(isOverdue)), not(hasRoomFor(SUMMARY_DIGITS + SUMS_DIGITS))));
    sumUp(myCut);
    joinSums(groupSums, 0);
    write(KIND.variableSummary, join(horizon, myCut, mark, items));
    owedSummaryAt.set(NEVER);
    putOffSummary();
  },
);

export const takeSummary = define(
  'take a summary that ends at (end)',
  'One without sums comes from a latecomer, who needs one with them.',
  (end) => {
    readInto(theirHorizon, DIGITS.version);
    stopIf(above(theirHorizon, HIGHEST_FOLLOWED_VERSION));
    stopIf(
      or(
        differs(minus(end, at), SUMMARY_DIGITS - DIGITS.version + SUMS_DIGITS),
        below(theirHorizon, horizon),
      ),
      () => {
        isLate.set('yes');
        promptSummary();
      },
    );
    isLate.set('no');
    readInto(theirCut, DIGITS.version);
    readInto(theirMark, DIGITS.mark);
    theirSums.clear();
    repeat(GROUPS, () => {
      read(DIGITS.sum);
      theirSums.add(piece);
    });
    when(above(theirHorizon, horizon), () => followHorizon(theirHorizon, theirMark));
    hearSums();
  },
);
