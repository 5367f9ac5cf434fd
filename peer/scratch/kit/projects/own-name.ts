import {
  join,
  mathOf,
  not,
  over,
  plus,
  random,
  type Script,
  timer,
  until,
  variable,
  wait,
  when,
  whenReceived,
} from '../language/index.ts';
import { joinAs, myName, USERS_CHANGED, users } from '../sprite/public.ts';

const ending = variable('name ending');

/**
 * For a game that tells its players apart by name, which unlike an id outlives a reload.
 * The game must reset the timer when it joins: after the first green flag, it counts from when the page loaded.
 */
export function keepOwnName(afterJoining?: () => void): Script {
  return whenReceived(
    USERS_CHANGED,
    'If two players are called Sam, the newer one becomes Sam2. The older one waits longer, so this script starts again before it gets that far.',
    () =>
      when(users.contains(myName), () => {
        wait(plus(mathOf('sqrt', timer), over(random(0, 10), 10)));
        ending.set(2);
        until(not(users.contains(join(myName, ending))), () => ending.change(1));
        joinAs(join(myName, ending));
        afterJoining?.();
      }),
  );
}
