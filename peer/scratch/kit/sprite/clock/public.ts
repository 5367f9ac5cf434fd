import { define, variable } from '../../language/index.ts';
import { order } from '../public.ts';

export const sharedClock = variable('shared clock', 'shared');
export const CLOCK_ORDER = 'clock';

export const startClock = define(
  'start the shared clock',
  'Use this once, after "join as". "shared clock" is 0 for a few seconds. From then on it counts seconds, is the same for everyone, and never goes back.',
  () => order(CLOCK_ORDER),
);
