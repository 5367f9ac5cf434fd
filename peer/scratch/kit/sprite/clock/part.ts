import type { Part } from '../part.ts';
import { CLOCK_ORDER, sharedClock, startClock } from './public.ts';

export const clockPart: Part = {
  name: 'clock',
  blocks: [startClock],
  columns: [],
  orders: [{ name: CLOCK_ORDER, inputs: 0, obey: () => sharedClock.set(0) }],
};
