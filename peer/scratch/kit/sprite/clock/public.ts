import { define, equals, variable, when } from '../../language/index.ts';
import { ORDER, order, orders } from '../public.ts';

export const sharedClock = variable('shared clock', 'shared');
export const CLOCK_ORDER = 'clock';

export const startClock = define(
  'start the shared clock',
  'Use this once, after "join as". "shared clock" is 0 for a few seconds. From then on it counts seconds, is the same for everyone, and never goes back.',
  () => {
    // The game may look before the cloudpost sprite has cleared what was saved with the project.
    when(equals(orders.item(1), ORDER.join), () => sharedClock.set(0));
    order(CLOCK_ORDER);
  },
);
