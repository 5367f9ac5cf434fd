import { GOODBYES } from '../../../../protocol/roster/greeter.ts';
import { PURPOSE } from '../../../../protocol/roster/records.ts';
import { WIDTH } from '../../../../protocol/wire/fields.ts';
import {
  above,
  and,
  below,
  define,
  equals,
  join,
  minus,
  or,
  plus,
  type Reporter,
  repeat,
  stopIf,
  until,
  variable,
  when,
} from '../language/index.ts';
import { addAcks } from './acks.ts';
import { atMost } from './bounds.ts';
import { countLanes } from './crowd.ts';
import { forgetDepartures } from './departures.ts';
import { pickAlias } from './hello.ts';
import { startListening } from './hints.ts';
import { NEVER } from './limits.ts';
import { chooseName } from './names.ts';
import { addToOutbox, emptyOutbox, waitingSends } from './outbox.ts';
import { removePeer } from './pairing.ts';
import { assembly, eachPart, type Order } from './part.ts';
import { eachPeer } from './peers.ts';
import { watched } from './presence.ts';
import { myId, ORDER, orders, sendNumber, sendStatus } from './public.ts';
import { addHello, records } from './records.ts';
import { isJoined, joined, myEpoch, randomDigits } from './self.ts';
import { name, tidyName } from './text.ts';
import { deviceClock, later, now } from './time.ts';
import { PASS } from './window.ts';
import { queuedPlaces, queueFrame, queueOwnVariable } from './writing.ts';

const DRAIN_SECONDS = 3;
/** Scratch interrupts a custom block after half a second, and a tick must never be cut in two. */
const BUDGET_SECONDS = 0.05;
/** Joining again and again must not pile up goodbyes. */
const MAX_QUEUED_WRITES = 8;
/** Nor must it pile up orders. A game gives far fewer while one visit drains. */
const MAX_HELD_ORDER_WORDS = 10_000;

export const leaveBy = variable('leave by', 'sprite', NEVER);
const ordersStartedAt = variable('orders started at');
/** How many items of the orders are known to be this run's. At the green flag, any after them are the next run's. */
export const ownWords = variable('order words of this run');

/** Whether leaving now would drop something that may yet get out. */
export const isDraining: Reporter = () => {
  const unsent = assembly().parts.reduce<Reporter>(
    (sum, part) => (part.unsent ? plus(sum, part.unsent) : sum),
    waitingSends,
  );
  return and(above(unsent, 0), below(now, leaveBy))();
};

export const forgetRoom = define('forget the room', 'Every send that is still waiting fails.', () => {
  eachPeer(() => removePeer('you left'));
  forgetDepartures();
  watched.set('');
  emptyOutbox();
  eachPart('leave');
  joined.set('no');
  leaveBy.set(NEVER);
});

export const sayGoodbye = define(
  'say goodbye',
  'Nobody answers a goodbye, so we say it three times. It carries our last acknowledgements.',
  () => {
    when(and(isJoined, below(queuedPlaces.length, MAX_QUEUED_WRITES)), () => {
      records.set('');
      addHello(PURPOSE.goodbye);
      addAcks(PASS.due);
      repeat(GOODBYES, queueFrame);
    });
    forgetRoom();
  },
);

export const enterRoom = define(
  'enter the room as (typed)',
  'Every visit has a new, random id, so two players with one name never get mixed up.',
  (typed) => {
    when(isJoined, sayGoodbye);
    chooseName(typed);
    myId.set(join(randomDigits(WIDTH.id - 9), randomDigits(9)));
    myEpoch.set(randomDigits(WIDTH.epoch));
    pickAlias();
    countLanes();
    startListening();
    leaveBy.set(NEVER);
    joined.set('yes');
    eachPart('enter');
  },
);

const CORE_ORDERS: Order[] = [
  { name: ORDER.send, inputs: 3, obey: (number, user, text) => addToOutbox(number, user, text) },
  { name: ORDER.set, inputs: 2, obey: (which, value) => queueOwnVariable(which, value) },
  {
    name: ORDER.watch,
    inputs: 1,
    obey: (user) => {
      tidyName(user);
      watched.set(name);
    },
  },
  { name: ORDER.leave, inputs: 0, obey: () => leaveBy.set(later(DRAIN_SECONDS)) },
  {
    name: ORDER.join,
    inputs: 1,
    obey: (typed) => {
      enterRoom(typed);
      when(and(equals(orders.length, 0), equals(waitingSends, 0)), () => {
        sendStatus.clear();
        sendNumber.set(0);
      });
    },
  },
];

export function dropWord(): void {
  orders.delete(1);
  ownWords.change(-1);
}

export const takeOrder = define(
  'take the order (what) (a) (b) (c) (d)',
  'The blocks at the start leave their orders in a list, which is how they can work in any sprite.',
  (what, a, b, c, d) => {
    dropWord();
    const known = [...CORE_ORDERS, ...assembly().parts.flatMap((part) => part.orders ?? [])];
    for (const { name, inputs, obey } of known) {
      when(equals(what, name), () => {
        if (inputs > 0) repeat(inputs, dropWord);
        obey(a, b, c, d);
      });
    }
  },
);

export const takeFirstOrder = (): void =>
  takeOrder(orders.item(1), orders.item(2), orders.item(3), orders.item(4), orders.item(5));

export const takeOrders = define(
  'take orders',
  'If there are very many, the rest wait for the next tick. Joining again means leaving first, so that order and all after it wait for our last messages to get out.',
  () => {
    ownWords.set(orders.length);
    ordersStartedAt.set(deviceClock);
    until(or(equals(orders.length, 0), above(minus(deviceClock, ordersStartedAt), BUDGET_SECONDS)), () => {
      when(and(equals(orders.item(1), ORDER.join), isJoined), () => {
        atMost(leaveBy, later(DRAIN_SECONDS));
        stopIf(and(isDraining, below(orders.length, MAX_HELD_ORDER_WORDS)));
      });
      takeFirstOrder();
    });
  },
);
