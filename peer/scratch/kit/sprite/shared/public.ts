import {
  above,
  and,
  asText,
  define,
  equals,
  list,
  not,
  sameText,
  type Value,
  variable,
  wait,
  waitUntil,
  when,
} from '../../language/index.ts';
import { ORDER, order, orders } from '../public.ts';

export const sharedNames = list('shared names', 'shared');
export const sharedValues = list('shared values', 'shared');
export const sharedValue = variable('shared value', 'shared', '');
export const sharedReady = variable('shared ready', 'shared', 'no');
export const changedName = variable('changed name', 'shared', '');
export const changedValue = variable('changed value', 'shared', '');
export const claimWon = variable('claim won', 'shared', 'no');

export const SHARED_CHANGED = 'shared variable changed';
export const SHARED_ORDER = { set: 'set shared', delete: 'delete shared', claim: 'claim' } as const;

/** A key is a name made into text, since Scratch would find "7" when asked for "007". */
export const sharedKeys = list('cloudpost shared keys', 'shared');
export const awaitedKeys = list('cloudpost claims awaited', 'shared');
export const wonKeys = list('cloudpost claims won', 'shared');
export const SHOWN_LISTS = [sharedNames, sharedValues, sharedKeys];

const rowOf = (name: Value) => sharedKeys.indexOf(asText(name));

/** These two place blocks rather than call them, so that each public block can be copied by itself. */
export function showValue(name: Value, value: Value): void {
  when(not(sharedKeys.contains(asText(name))), () => {
    sharedNames.add(name);
    sharedValues.add('');
    sharedKeys.add(asText(name));
  });
  sharedValues.item(rowOf(name)).set(value);
}

export function hideValue(name: Value): void {
  for (const one of SHOWN_LISTS) one.delete(rowOf(name));
}

export const setShared = define(
  'set shared (name) to (value)',
  `Everyone has the same shared variables, in "shared names" and "shared values". When one changes, "${SHARED_CHANGED}" is broadcast, with "changed name" and "changed value" set.\nIf two players set one at once, only one value is kept. So give each player their own score.`,
  (name, value) => {
    showValue(name, value);
    order(SHARED_ORDER.set, name, value);
  },
);

export const readShared = define(
  'read shared (name)',
  'Puts its value in "shared value". That is empty if nobody has set it.',
  (name) => sharedValue.set(sharedValues.item(rowOf(name))),
);

export const deleteShared = define(
  'delete shared (name)',
  'Takes it away for everyone. After that it can be claimed again.',
  (name) => {
    hideValue(name);
    order(SHARED_ORDER.delete, name);
  },
);

export const claim = define(
  'claim (name) with (value)',
  'Sets a shared variable only if nobody has yet. If several players try at once, one wins, and everyone gets that value. Claim with "my name" or "my id" to see who won.',
  (name, value) => order(SHARED_ORDER.claim, name, value),
);

export const claimAndWait = define(
  'claim (name) with (value) and wait',
  'Afterwards "claim won" is "yes" for just one script in the whole room, and "shared value" is what the winner set. Look at them straight away: other clones use them too.',
  (name, value) => {
    const key = asText(name);
    when(not(awaitedKeys.contains(key)), () => awaitedKeys.add(key));
    order(SHARED_ORDER.claim, name, value);
    waitUntil(not(awaitedKeys.contains(key)));
    sharedValue.set(sharedValues.item(rowOf(name)));
    claimWon.set('no');
    when(and(above(wonKeys.indexOf(key), 0), sameText(sharedValue, value)), () => {
      wonKeys.delete(wonKeys.indexOf(key));
      claimWon.set('yes');
    });
  },
  { refresh: true },
);

export const waitForShared = define(
  'wait for the shared variables',
  'Use this after "join as". It waits until we have all that the others have. "shared ready" is then "yes".\nJust after the green flag, the cloudpost sprite needs a frame to clear what is left from last time.',
  () => {
    wait(0);
    waitUntil(and(not(orders.contains(ORDER.join)), equals(sharedReady, 'yes')));
  },
  { refresh: true },
);
