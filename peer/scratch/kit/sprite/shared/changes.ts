import {
  above,
  and,
  asText,
  broadcast,
  broadcastAndWait,
  define,
  equals,
  list,
  not,
  until,
  variable,
  when,
  whenReceived,
} from '../../language/index.ts';
import { changedName, changedValue, SHARED_CHANGED, sharedKeys, sharedValues } from './public.ts';

const TELL = 'cloudpost tell changes';

const untoldNames = list('untold names');
const untoldKeys = list('untold keys');
const telling = variable('telling changes', 'sprite', 'no');

export const noteChange = define(
  'note that (name) changed',
  'A variable that changes again before the game has heard is told only once.',
  (name) =>
    when(not(untoldKeys.contains(asText(name))), () => {
      untoldNames.add(name);
      untoldKeys.add(asText(name));
    }),
);

export const tellChanges = whenReceived(
  TELL,
  `Tells one change at a time. The next waits until every "${SHARED_CHANGED}" script has finished.`,
  () => {
    until(equals(untoldKeys.length, 0), () => {
      changedName.set(untoldNames.item(1));
      changedValue.set(sharedValues.item(sharedKeys.indexOf(untoldKeys.item(1))));
      untoldNames.delete(1);
      untoldKeys.delete(1);
      broadcastAndWait(SHARED_CHANGED);
    });
    telling.set('no');
  },
);

export function startTelling(): void {
  when(and(above(untoldKeys.length, 0), equals(telling, 'no')), () => {
    telling.set('yes');
    broadcast(TELL);
  });
}

export function forgetChanges(): void {
  untoldNames.clear();
  untoldKeys.clear();
  telling.set('no');
}
