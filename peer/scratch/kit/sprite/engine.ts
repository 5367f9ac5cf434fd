import {
  above,
  and,
  below,
  broadcast,
  define,
  differs,
  equals,
  minus,
  not,
  or,
  plus,
  type Reporter,
  repeat,
  stopIf,
  timer,
  until,
  variable,
  wait,
  when,
  whenFlagClicked,
  whenReceived,
  whenTimerAbove,
} from '../language/index.ts';
import { countLanes } from './crowd.ts';
import { tellNextDeparture } from './departures.ts';
import { clearHint, updateHint } from './hints.ts';
import { DELIVER, delivering, INBOX_LISTS, inbox, inboxSenderIds } from './inbox.ts';
import { lookAtLanes } from './lanes.ts';
import { NEVER } from './limits.ts';
import {
  dropWord,
  forgetRoom,
  isDraining,
  leaveBy,
  ownWords,
  sayGoodbye,
  takeFirstOrder,
  takeOrders,
} from './orders.ts';
import { addressJobs, waitingSends } from './outbox.ts';
import { removePeer } from './pairing.ts';
import { assembly, eachPart } from './part.ts';
import { eachPeer, isPaired, usersChanged } from './peers.ts';
import { busy, orders, TICK, USERS_CHANGED } from './public.ts';
import { followReloads } from './reloads.ts';
import { announce, isJoined, nextEpoch } from './self.ts';
import { hasSlept, keepTime, lastTickAt, sinceLastTick } from './time.ts';
import { queuedPlaces, queuedValues, takeTurnToWrite } from './writing.ts';

/** Scratch may run a script many times in one frame, but nothing arrives within a frame. */
const SHORTEST_TICK_SECONDS = 0.01;
const STOP_ALARM_SECONDS = 0.25;
/** State older than this was saved with the project, and may be that of its author, who is still playing. */
const FRESH_SECONDS = 5;

/** How long a tick that Scratch has cut into pieces may take. */
const LONGEST_TICK_FRAMES = 30;
const WINDING_DOWN = 'winding down';

const tickSeen = variable('tick seen');

const hasWork: Reporter = () => {
  const isQueued = above(plus(orders.length, waitingSends, queuedPlaces.length), 0);
  return or(isJoined, isQueued, ...assembly().parts.flatMap(({ isBusy }) => isBusy ?? []))();
};

export const catchUp = define(
  'catch up after a gap',
  'The computer slept, or its clock jumped. What is in the lanes now could be very old, so nobody new is believed until they answer again.',
  () => {
    eachPeer(() => when(not(isPaired), () => removePeer('')));
    nextEpoch();
    announce();
  },
);

export const tick = define('tick', 'Everything that the sprite does in one frame.', () => {
  keepTime();
  when(hasSlept, catchUp);
  when(above(orders.length, 0), takeOrders);
  when(isJoined, lookAtLanes);
  followReloads();
  addressJobs();
  eachPart('tick');
  when(below(leaveBy, NEVER), () => when(not(isDraining), sayGoodbye));
  takeTurnToWrite();
  updateHint();
  when(equals(usersChanged, 'yes'), () => {
    usersChanged.set('no');
    countLanes();
    broadcast(USERS_CHANGED);
  });
  when(and(above(inbox.length, 0), equals(delivering, 'no')), () => {
    delivering.set('yes');
    broadcast(DELIVER);
  });
  tellNextDeparture(inboxSenderIds);
});

export const loop = whenReceived(
  TICK,
  'This script starts itself again in every frame, for as long as there is work. Unlike "forever", that lets the computer rest in between.',
  () => {
    stopIf(equals(busy, WINDING_DOWN));
    busy.set('yes');
    when(or(above(sinceLastTick, SHORTEST_TICK_SECONDS), above(orders.length, 0)), tick);
    busy.set('no');
    when(hasWork, () => broadcast(TICK));
  },
);

export const windDown = define(
  'wind down',
  "The project was stopped. We only take its last orders and say goodbye if that was just now: otherwise our variables were saved with the project, and belong to someone else's visit.",
  () => {
    busy.set(WINDING_DOWN);
    when(
      below(sinceLastTick, FRESH_SECONDS),
      () => {
        until(below(ownWords, 1), takeFirstOrder);
        sayGoodbye();
      },
      () => {
        repeat(ownWords, dropWord);
        forgetRoom();
        queuedPlaces.clear();
        queuedValues.clear();
      },
    );
    for (const one of INBOX_LISTS) one.clear();
    delivering.set('no');
    eachPart('stop');
    usersChanged.set('no');
    clearHint();
    busy.set('no');
    broadcast(TICK);
  },
);

export const restart = whenFlagClicked('The green flag stops the project before it starts it.', windDown);

export const noticeStop = whenTimerAbove(
  plus(timer, minus(STOP_ALARM_SECONDS, sinceLastTick)),
  'This kind of script still starts after the stop sign. It goes off when the ticks stop, and then makes sure that they were not just late. The timer is on both sides, so "reset timer" cannot upset it.',
  () => {
    stopIf(not(hasWork));
    tickSeen.set(lastTickAt);
    wait(0.1);
    when(differs(busy, 'no'), () => repeat(LONGEST_TICK_FRAMES, () => wait(0)));
    stopIf(not(equals(tickSeen, lastTickAt)));
    when(below(sinceLastTick, FRESH_SECONDS), () => ownWords.set(orders.length));
    windDown();
  },
);
