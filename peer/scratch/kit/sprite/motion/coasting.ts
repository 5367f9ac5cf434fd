import { FADE_MS, REACH } from '../../../../../protocol/motion/coast.ts';
import {
  above,
  below,
  define,
  equals,
  minus,
  or,
  over,
  plus,
  type Reporter,
  stopIf,
  times,
  variable,
  when,
} from '../../language/index.ts';
import { keepBetween } from '../bounds.ts';

export const reach = {
  x: variable('reach x', 'sprite', REACH.firstMs),
  y: variable('reach y', 'sprite', REACH.firstMs),
};
export const coasted = variable('_coasted');

export const coast = define(
  'coast at (speed) for (ms) with (reach)',
  'While we wait for news, we guess that a player goes on, more and more slowly. After a long wait they are back where we last saw them.',
  (speed, ms, reachMs) => {
    stopIf(or(equals(speed, 0), or(below(ms, 0), above(ms, FADE_MS))), () => coasted.set(0));
    coasted.set(over(times(speed, ms), plus(1, over(ms, reachMs))));
    coasted.set(times(coasted, minus(1, over(times(ms, ms), FADE_MS ** 2))));
  },
);

/** Steers towards guessing too far as often as too short. */
export function learnReach(axis: 'x' | 'y', speed: Reporter, ms: Reporter, truePx: Reporter): void {
  coast(speed, ms, reach[axis]);
  const shortfall = times(speed, minus(truePx, coasted));
  when(above(shortfall, 0), () => reach[axis].set(times(reach[axis], REACH.factor)));
  when(below(shortfall, 0), () => reach[axis].set(over(reach[axis], REACH.factor)));
  keepBetween(reach[axis], REACH.leastMs, REACH.mostMs);
}
