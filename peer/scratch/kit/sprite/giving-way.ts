import { PROFILES } from '../../../../protocol/limits.ts';
import {
  above,
  and,
  below,
  define,
  equals,
  join,
  stopIf,
  type Value,
  variable,
  when,
} from '../language/index.ts';
import { warn } from './hints.ts';
import { LONG_AGO, seconds } from './limits.ts';
import { assembly } from './part.ts';
import { now, since } from './time.ts';

/** The throttle's own timer may be a frame late. */
const PAUSE_SECONDS = seconds(PROFILES.scratch.writeIntervalMs + 30);
/** Other players' changes look just like ours, and must not silence us. */
const LONGEST_WAIT_SECONDS = 1;
/** Longer than a score takes to count up. */
const NONSTOP_SECONDS = 3;

const seen = variable('own variables seen', 'sprite', '');
const changedAt = variable('own variable changed at', 'sprite', LONG_AGO);
const changingSince = variable('own variables changing since');
const turnAt = variable('had a turn at', 'sprite', LONG_AGO);

export const watchOwnVariables = define(
  'watch my cloud variables',
  'If the game has just set one, that change may still be waiting to go. A frame written now would take its place.',
  () => {
    const values = assembly().ownVariables.reduce<Value>(
      (all, name) => join(all, join('#', variable(name, 'cloud'))),
      '',
    );
    stopIf(equals(values, seen));
    seen.set(values);
    when(above(since(changedAt), PAUSE_SECONDS), () => changingSince.set(now));
    changedAt.set(now);
    when(above(since(changingSince), NONSTOP_SECONDS), () =>
      warn(
        'A cloud variable of this game changes all the time, so I hardly get a turn to send. Set it less often.',
      ),
    );
  },
);

/** Ends the script that was about to write, if the game's own cloud variables need the turn. */
export function giveWay(): void {
  if (assembly().ownVariables.length === 0) return;
  watchOwnVariables();
  stopIf(and(below(since(changedAt), PAUSE_SECONDS), below(since(turnAt), LONGEST_WAIT_SECONDS)));
  turnAt.set(now);
}
