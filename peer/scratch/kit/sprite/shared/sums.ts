import { DIGITS, GROUPS, LAST_VERSION } from '../../../../../protocol/variables/limits.ts';
import { equals, join, type List, list, repeat, type Value, variable, when } from '../../language/index.ts';
import { pad, piece } from '../digits.ts';
import { isPast, later } from '../time.ts';
import { items } from './records.ts';
import { clock, shortSum } from './store.ts';

export const SUMS_DIGITS = GROUPS * DIGITS.sum;
export const SUMMARY_DIGITS = 2 * DIGITS.version + DIGITS.mark;
/** A change that is this old has reached everyone who did not lose it. */
const SETTLED_SECONDS = 1;

export const theirCut = variable('their cut');
export const theirSums = list('their sums');
export const myCut = variable('my cut');
const sample = variable('version a second ago');
const sampleAt = variable('next cut at');
const sumRow = variable('sum row');

export function keepCut(): void {
  when(isPast(sampleAt), () => {
    sampleAt.set(later(SETTLED_SECONDS));
    when(
      equals(sample, clock),
      () => myCut.set(LAST_VERSION),
      () => {
        pad(sample, DIGITS.version);
        myCut.set(piece);
      },
    );
    sample.set(clock);
  });
}

/** Into `items`, from the item of `sums` after `start`. */
export function joinSums(sums: List, start: Value): void {
  items.set('');
  sumRow.set(start);
  repeat(GROUPS, () => {
    sumRow.change(1);
    pad(shortSum(sums.item(sumRow)), DIGITS.sum);
    items.set(join(items, piece));
  });
}
