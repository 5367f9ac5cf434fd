import {
  above,
  and,
  broadcast,
  broadcastAndWait,
  define,
  equals,
  type List,
  list,
  not,
  stopIf,
  variable,
  when,
  whenReceived,
} from '../language/index.ts';
import { peer } from './peers.ts';
import { goneUser, goneUserId, USER_GONE } from './public.ts';

const TELL = 'cloudpost tell who has gone';

const names = list('departed names');
const ids = list('departed ids');
const telling = variable('telling who has gone', 'sprite', 'no');

export const noteDeparture = define(
  'note that this user has gone',
  'Several may go at once, so they wait in line to be announced.',
  () => {
    names.add(peer.name);
    ids.add(peer.id);
  },
);

export function forgetDepartures(): void {
  names.clear();
  ids.clear();
  telling.set('no');
}

export function tellNextDeparture(inboxSenderIds: List): void {
  when(above(ids.length, 0), () =>
    when(and(equals(telling, 'no'), not(inboxSenderIds.contains(ids.item(1)))), () => {
      telling.set('yes');
      broadcast(TELL);
    }),
  );
}

export const tellDeparture = whenReceived(
  TELL,
  `Announces one user, after their last message. The next waits until every "${USER_GONE}" script has finished.`,
  () => {
    stopIf(equals(ids.length, 0));
    goneUser.set(names.item(1));
    goneUserId.set(ids.item(1));
    names.delete(1);
    ids.delete(1);
    broadcastAndWait(USER_GONE);
    telling.set('no');
  },
);
