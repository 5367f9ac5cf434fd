import {
  broadcast,
  type Column,
  define,
  equals,
  list,
  mod,
  plus,
  type Value,
  variable,
  when,
} from '../language/index.ts';

export const users = list('users', 'shared');
export const userIds = list('user ids', 'shared');
export const awayUsers = list('away users', 'shared');
export const awayUserIds = list('away user ids', 'shared');
export const goneUser = variable('gone user', 'shared', '');
export const goneUserId = variable('gone user id', 'shared', '');
export const myName = variable('my name', 'shared', '');
export const myId = variable('my id', 'shared', '');
export const message = variable('message', 'shared', '');
export const sender = variable('sender', 'shared', '');
export const senderId = variable('sender id', 'shared', '');
export const sendNumber = variable('send number', 'shared');
export const sendStatus = list('send status', 'shared');
export const hint = variable('hint', 'shared', '');

export const NEW_MESSAGE = 'new message';
export const USERS_CHANGED = 'users changed';
export const USER_GONE = 'user gone';
export const WAITING = 'waiting';
export const DELIVERED = 'delivered';

/** Custom blocks belong to one sprite. These only leave orders, so that a copy works in any sprite. */
export const orders = list('cloudpost orders', 'shared');
export const ORDER = { join: 'join', send: 'send', leave: 'leave', set: 'set', watch: 'watch' } as const;
export const TICK = 'cloudpost tick';
/** Scratch cuts a slow custom block in two. A broadcast in between would restart it, and lose its work. */
export const busy = variable('cloudpost busy', 'shared', 'no');

/** After this many sends, their numbers start again from 1. */
const STATUS_SLOTS = 10_000;

export function order(...words: Value[]): void {
  for (const word of words) orders.add(word);
  when(equals(busy, 'no'), () => broadcast(TICK));
}

export function numberTheSend(): void {
  sendNumber.set(plus(mod(sendNumber, STATUS_SLOTS), 1));
  sendStatus.delete(sendNumber);
  sendStatus.insert(sendNumber, WAITING);
}

export const joinAs = define(
  'join as (name)',
  `Do this first. Everyone else who is here appears in "users", and "${USERS_CHANGED}" is broadcast. With an empty name you get one like BraveOtter7.`,
  (name) => order(ORDER.join, name),
);

export const send = define(
  'send (text) to (user)',
  `The user is a name from "users" or an id from "user ids". Over there, "${NEW_MESSAGE}" is broadcast, with "message", "sender" and "sender id" set.\nItem (send number) of "send status" says "${WAITING}", and then "${DELIVERED}" or what went wrong.`,
  (text, user) => {
    numberTheSend();
    order(ORDER.send, sendNumber, user, text);
  },
);

export const keepAnEyeOn = define(
  'keep an eye on (user)',
  `Someone who stops answering moves from "users" to "away users", and your sends wait for them. If they are not back in a minute, "${USER_GONE}" is broadcast, with "gone user" and "gone user id" set.\nIn a big, quiet room it can take another minute to notice. For this one user, such as your opponent, it takes about 11 seconds. Leave it empty to stop.`,
  (user) => order(ORDER.watch, user),
);

export const leave = define(
  'leave',
  'Gives your last messages a moment to arrive, and says goodbye. The stop sign says goodbye too.',
  () => order(ORDER.leave),
);

export const setCloudVariable = define(
  'set my cloud variable (which) to (value)',
  'Use this instead of "set" for your own cloud variables. Number 1 starts out as ☁ high score, and 2 as ☁ spare. Scratch throws away changes that come too close together, so they must wait their turn.',
  (which, value) => order(ORDER.set, which, value),
);

/** For a game's sprite, which needs its own copy of each block that it uses. */
export function copiedBlocks(...scripts: Column['scripts']): Column {
  return {
    heading:
      'COPIED FROM THE CLOUDPOST SPRITE\nThere is no need to change these. To use one in another sprite, drag its "define" script onto that sprite.\nThe cloudpost sprite itself is very big. If you click it, Scratch can freeze for half a minute.',
    scripts,
  };
}
