import {
  LONGEST_PAUSE_MS,
  PAUSE_GROWTH,
  SHORTEST_PAUSE_MS,
} from '../../../../../protocol/variables/summaries.ts';
import {
  and,
  below,
  define,
  equals,
  or,
  plus,
  random,
  stopIf,
  times,
  variable,
} from '../../language/index.ts';
import { atMost } from '../bounds.ts';
import { NEVER, seconds } from '../limits.ts';
import { users } from '../public.ts';
import { isPast, later } from '../time.ts';

const SHORTEST_PAUSE = seconds(SHORTEST_PAUSE_MS);
const LONGEST_PAUSE = seconds(LONGEST_PAUSE_MS);
export const summaryAt = variable('summary at', 'sprite', NEVER);
/** Nobody else's summary will do instead. */
export const owedSummaryAt = variable('summary owed at', 'sprite', NEVER);
const pause = variable('summary pause');
/** Long enough that the first to write is usually heard before the second or third does. */
export const spread = times(users.length, random(0.001, 0.05));
const drawnTurn = later(plus(times(pause, random(1.001, 2)), times(2, spread)));
export const isSummaryDue = or(isPast(summaryAt), isPast(owedSummaryAt));

export const planSummary = define('plan a summary by (time)', 'An earlier plan stands.', (time) =>
  atMost(summaryAt, time),
);

export const promptSummary = (): void => planSummary(later(spread));

export const quicken = define(
  'expect differences',
  'The room takes turns to write a summary: often after a change, and seldom once all agree.',
  () => {
    stopIf(and(equals(pause, SHORTEST_PAUSE), below(summaryAt, NEVER)));
    pause.set(SHORTEST_PAUSE);
    planSummary(drawnTurn);
  },
);

export const putOffSummary = define('put off our summary', 'Each pause is longer than the last.', () => {
  pause.set(times(pause, PAUSE_GROWTH));
  atMost(pause, LONGEST_PAUSE);
  summaryAt.set(drawnTurn);
});

export function hurrySummaries(): void {
  pause.set(SHORTEST_PAUSE / PAUSE_GROWTH);
}

export function cancelSummaries(): void {
  for (const time of [summaryAt, owedSummaryAt]) time.set(NEVER);
}
