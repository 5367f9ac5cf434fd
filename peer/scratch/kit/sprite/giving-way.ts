import { PROFILES } from '../../../../protocol/limits.ts';
import { below, define, differs, join, not, stopIf, type Value, variable, when } from '../language/index.ts';
import { LONG_AGO, seconds } from './limits.ts';
import { assembly } from './part.ts';
import { isPast, later, now, since } from './time.ts';

/** The throttle's own timer may be a frame late. */
const PAUSE_SECONDS = seconds(PROFILES.scratch.writeIntervalMs + 30);
/** Other players' changes look just like ours, and must not silence us. */
const LONGEST_WAIT_SECONDS = 1;

const seen = variable('own variables seen', 'sprite', '');
const waitUntil = variable('give way until', 'sprite', LONG_AGO);
const turnAt = variable('had a turn at', 'sprite', LONG_AGO);

export const watchOwnVariables = define(
  'watch my cloud variables',
  'If the game has just set one, that change may still be waiting to go. A frame written now would take its place.',
  () => {
    const values = assembly().ownVariables.reduce<Value>(
      (all, name) => join(all, join('#', variable(name, 'cloud'))),
      '',
    );
    when(differs(values, seen), () => {
      seen.set(values);
      when(below(since(turnAt), LONGEST_WAIT_SECONDS), () => waitUntil.set(later(PAUSE_SECONDS)));
    });
  },
);

/** Ends the script that was about to write, if the game's own cloud variables need the turn. */
export function giveWay(): void {
  if (assembly().ownVariables.length === 0) return;
  watchOwnVariables();
  stopIf(not(isPast(waitUntil)));
  turnAt.set(now);
}
