import {
  BUFFER_LINES,
  GAPS_AVERAGED,
  JITTER_MS,
  LONGEST_GAP_IN_MEANS,
  LONGEST_GAP_MS,
  MOST_ABOVE_QUICKEST_MS,
  MOST_RISE_MS,
  SHIFT_MS,
  SLACK_MS,
  TRANSITS_AVERAGED,
  USUAL_GAP_MS,
} from '../../../../../protocol/motion/delay.ts';
import {
  above,
  abs,
  below,
  define,
  minus,
  over,
  type Place,
  plus,
  times,
  type Value,
  variable,
  when,
} from '../../language/index.ts';
import { atLeast, atMost, keepBetween } from '../bounds.ts';
import { field } from '../peers.ts';
import { users } from '../public.ts';

/** Each of these times includes the difference between their clock and ours. */
export const timing = {
  transit: field('transit', 0),
  recentTransit: field('recent transit', 0),
  transits: field('transits', 0),
  target: field('target delay', 0),
  delay: field('delay', 0),
};

const meanGap = variable('mean gap', 'sprite', USUAL_GAP_MS);
const gaps = variable('_gaps');
const sample = variable('delay sample');
const wanted = variable('wanted delay');

export function forgetGaps(): void {
  meanGap.set(USUAL_GAP_MS);
  gaps.set(0);
}

export const noteGap = define(
  'note a gap of (ms)',
  'The busier the room, the more frames we miss, and the longer we wait between two records from one player.',
  (ms) => {
    gaps.change(1);
    atMost(gaps, times(GAPS_AVERAGED.forEachPlayer, users.length));
    atMost(gaps, GAPS_AVERAGED.most);
    sample.set(ms);
    atMost(sample, times(LONGEST_GAP_IN_MEANS, meanGap));
    atMost(sample, LONGEST_GAP_MS);
    meanGap.change(over(minus(sample, meanGap), gaps));
  },
);

export const chooseDelay = define(
  'choose their delay from (transit) and (spacing)',
  'We show a player as they were a moment ago, so that the next waypoint has usually come by the time that we need it. The transit is the time on our clock when a record came, less its time on theirs.',
  (transit, spacing) => {
    const average = (mean: Place, count: Value): void => {
      sample.set(minus(transit, mean));
      atMost(sample, MOST_RISE_MS);
      mean.change(over(sample, count));
    };
    when(below(timing.transits, TRANSITS_AVERAGED.most), () => timing.transits.change(1));
    average(timing.transit, timing.transits);
    average(timing.recentTransit, TRANSITS_AVERAGED.recent);
    atMost(timing.recentTransit, plus(transit, MOST_ABOVE_QUICKEST_MS));
    when(above(abs(minus(timing.recentTransit, timing.transit)), SHIFT_MS), () => {
      timing.transit.set(timing.recentTransit);
      timing.transits.set(TRANSITS_AVERAGED.recent);
    });
    BUFFER_LINES.forEach(({ ms, perGap }, index) => {
      const buffer = plus(ms, times(perGap, meanGap));
      if (index === 0) wanted.set(buffer);
      else atMost(wanted, buffer);
    });
    atLeast(wanted, plus(spacing, JITTER_MS));
    wanted.change(timing.transit);
    when(
      below(timing.transits, TRANSITS_AVERAGED.settled),
      () => timing.target.set(wanted),
      () => keepBetween(timing.target, minus(wanted, SLACK_MS), plus(wanted, SLACK_MS)),
    );
  },
);
