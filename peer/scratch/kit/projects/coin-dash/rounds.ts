import {
  equals,
  join,
  letter,
  mod,
  plus,
  type Reporter,
  type Value,
  variable,
} from '../../language/index.ts';
import { writing } from '../lettering.ts';

export const CLEAR_LEVEL = 'clear the level';
export const BUILD_LEVEL = 'build the level';
export const PHASE = {
  joining: 'joining',
  ready: 'ready',
  go: 'go',
  stop: 'stop',
  results: 'results',
} as const;
export const READY_SECONDS = 3;
export const STOP_SECONDS = 3;
export const RESULTS_SECONDS = 9;
const GEM_EVERY = 10;

export const playSeconds = variable('seconds to play', 'shared');
export const coinCount = variable('coins in a round', 'shared');
export const round = variable('round', 'shared');
/** Seconds since "go", so it is below 0 in the countdown. */
export const roundTime = variable('round time', 'shared');
export const phase = variable('phase', 'shared', PHASE.joining);
/** Rounds take turns with two sets of shared variables, so that their number stays small. */
export const thisSet = variable('this set', 'shared', 'a');
export const oldSet = variable('old set', 'shared', 'b');

export const scoreboard = writing('the scoreboard');
export const nameTags = writing('the name tags');

export const isPhase = (wanted: string): Reporter => equals(phase, wanted);
export const setOf = (someRound: Value): Reporter => letter(plus(mod(someRound, 2), 1), 'ab');
export const coinName = (set: Value, number: Value): Reporter => join(set, number);
export const isGem = (number: Value): Reporter => equals(mod(number, GEM_EVERY), 0);
