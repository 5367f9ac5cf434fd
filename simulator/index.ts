import type { SimulateOptions, World } from './types.ts';
import { SimulatedWorld } from './world.ts';

export type * from './types.ts';

/** Real peers and the real cloud server, on simulated time. The same seed always gives the same run. */
export function simulate(options?: SimulateOptions): World {
  return new SimulatedWorld(options);
}
