import { BASE_LANES, PROFILES } from '../../../../../protocol/limits.ts';
import { SPACING, STEPS } from '../../../../../protocol/motion/own-motion.ts';
import {
  above,
  below,
  define,
  over,
  plus,
  random,
  round,
  times,
  variable,
  when,
} from '../../language/index.ts';
import { atLeast, keepBetween } from '../bounds.ts';
import { eachPeer, peer } from '../peers.ts';
import { nowMs, since } from '../time.ts';
import { meanPause } from './trail.ts';

const { writeIntervalMs, writersPerVariable } = PROFILES.scratch;
const RECENT_SECONDS = 1;
/** Two frames wide. It is centred half a frame early, since a turn waits for the next frame. */
const UNEVEN_MS = { least: -50, most: 17 };
/** Every reader checks every digit, so while turns come this often we write fewer and longer steps. */
const QUICK = { intervalMs: 150, steps: 4, spacingPerInterval: 0.5 };

export const turnAt = variable('motion turn at');
export const stepsWanted = variable('steps wanted');
export const spacing = variable('own spacing');
const interval = variable('motion interval', 'sprite', writeIntervalMs);
const writers = variable('motion writers');

export const planSteps = define(
  'plan the steps',
  'The steps must reach as far back as the others are showing us.',
  () => {
    when(
      above(interval, QUICK.intervalMs),
      () => {
        stepsWanted.set(STEPS);
        spacing.set(times(SPACING.perWriteInterval, interval));
      },
      () => {
        stepsWanted.set(QUICK.steps);
        spacing.set(times(QUICK.spacingPerInterval, interval));
      },
    );
    atLeast(spacing, meanPause);
    spacing.set(round(spacing));
    keepBetween(spacing, SPACING.leastMs, SPACING.mostMs);
  },
);

export const planTurn = define(
  'plan our next motion turn',
  'In a crowd everyone waits longer, or our frames would hide each other. The wait is uneven, so that players who set off together do not stay in step.',
  () => {
    writers.set(1);
    eachPeer(() => when(below(since(peer.heardAt), RECENT_SECONDS), () => writers.change(1)));
    interval.set(over(times(writeIntervalMs, writers), BASE_LANES * writersPerVariable));
    atLeast(interval, writeIntervalMs);
    when(above(writers, BASE_LANES), () =>
      turnAt.set(plus(nowMs, interval, random(UNEVEN_MS.least, UNEVEN_MS.most))),
    );
  },
);
