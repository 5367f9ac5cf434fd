import { COPIES } from '../../../../../protocol/variables/publisher.ts';
import { NEW_FOR_MS } from '../../../../../protocol/variables/sharers.ts';
import {
  above,
  and,
  below,
  define,
  equals,
  floor,
  type List,
  list,
  not,
  or,
  over,
  plus,
  type Reporter,
  random,
  stopIf,
  variable,
  when,
} from '../../language/index.ts';
import { atLeast } from '../bounds.ts';
import { i } from '../digits.ts';
import { NEVER, seconds } from '../limits.ts';
import { countUp } from '../loops.ts';
import { eachPeer, eachUser, field, isAway, peer, peerCount } from '../peers.ts';
import { users } from '../public.ts';
import { isPast, later, now, since } from '../time.ts';
import { quicken } from './schedule.ts';

/** A little longer than the library listens, since blocks answer greetings more slowly. */
const LISTEN_SECONDS = 1.2;
const LISTEN_FOR_STRANGER_SECONDS = 3;
/** A sharer who vanishes without a goodbye is often soon back. */
const WAIT_FOR_LOST_SECONDS = 10;
const MOMENT_SECONDS = 0.5;
/** A crowded room hides nearly half of all frames. */
const USERS_FOR_A_COPY = 8;

export const sharingSince = field('sharing since', NEVER);
/** It has said that it does not have the room's variables yet. */
export const isLate = field('is late', 'no');
export const sharers = list('sharer aliases');
/** Those who may have all the variables. */
export const sources = list('source aliases');
export const newSharers = variable('new sharers');
const awaySharers = variable('away sharers');
const listeningSince = variable('listening since');
const aloneAt = variable('may act alone at');

export const isSharer = below(sharingSince, NEVER);
export const hasCompany = above(sharers.length, 0);
const hasListened = above(since(listeningSince), LISTEN_SECONDS);
export const mayActAlone = and(hasListened, isPast(aloneAt));
export const maySettle = or(and(hasListened, hasCompany), mayActAlone);
export const copies = plus(COPIES, floor(over(users.length, USERS_FOR_A_COPY)));
export const anyOf = (aliases: List): Reporter => aliases.item(random(1, aliases.length));

export function listen(): void {
  listeningSince.set(now);
}

export const noteSharer = define(
  'note that they share variables',
  'Only users who have these blocks are asked, counted or waited for.',
  () => {
    stopIf(isSharer);
    sharingSince.set(now);
    quicken();
  },
);

export const loseSharer = define(
  'lose a sharer, for now (is away)',
  'Another latecomer may have got everything from them, so each must tell us again that they are late.',
  (isAway) => {
    stopIf(not(isSharer));
    when(equals(isAway, 'yes'), () => aloneAt.set(later(WAIT_FOR_LOST_SECONDS)));
    stopIf(equals(isLate, 'yes'));
    forgetWhoIsLate();
  },
);

export function forgetWhoIsLate(): void {
  countUp(i, peerCount, () => isLate.all.item(i).set('no'));
}

export const listSharers = define(
  'list the sharers',
  'Someone we have only just met counts as new, since others may not know of them yet. We do not act alone while a stranger has yet to answer. Nor do we while a sharer is away and we hear nobody, or while several are, since it may be we who are offline.',
  () => {
    sharers.clear();
    sources.clear();
    newSharers.set(0);
    eachUser(() =>
      when(below(sharingSince.all.item(i), NEVER), () => {
        sharers.add(peer.alias.all.item(i));
        when(equals(isLate.all.item(i), 'no'), () => sources.add(peer.alias.all.item(i)));
        when(below(since(sharingSince.all.item(i)), seconds(NEW_FOR_MS)), () => newSharers.change(1));
      }),
    );
    awaySharers.set(0);
    when(not(hasCompany), () => eachPeer(() => when(and(isAway, isSharer), () => awaySharers.change(1))));
    const hasStranger = and(
      below(since(listeningSince), LISTEN_FOR_STRANGER_SECONDS),
      above(peerCount, users.length),
    );
    const mayBeOffline = or(above(awaySharers, 1), and(above(awaySharers, 0), equals(users.length, 0)));
    when(or(mayBeOffline, hasStranger), () => atLeast(aloneAt, later(MOMENT_SECONDS)));
  },
);

export function forgetSharers(): void {
  aloneAt.set(0);
  listen();
}
