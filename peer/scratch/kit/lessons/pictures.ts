import type { Script } from '../language/index.ts';
import { STEPS } from './first-game.ts';
import { askScorekeeper } from './leaderboard.ts';

/** By file name, the scripts in each picture of docs/images/blocks. */
export const PICTURES: Record<string, Script[]> = {
  ...Object.fromEntries(Object.entries(STEPS).map(([name, { script }]) => [name, [script]])),
  'ask-scorekeeper': askScorekeeper,
};
