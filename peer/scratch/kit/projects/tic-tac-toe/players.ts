import {
  and,
  answer,
  ask,
  below,
  broadcast,
  define,
  differs,
  equals,
  join,
  length,
  not,
  plus,
  stopIf,
  until,
  username,
  variable,
  wait,
  when,
  whenFlagClicked,
  whenReceived,
} from '../../language/index.ts';
import {
  DELIVERED,
  joinAs,
  message,
  myId,
  NEW_MESSAGE,
  send,
  sender,
  senderId,
  sendNumber,
  sendStatus,
  USERS_CHANGED,
  userIds,
  users,
  WAITING,
} from '../../sprite/public.ts';

import {
  board,
  clearBoard,
  EMPTY,
  finish,
  isState,
  myMark,
  news,
  opponent,
  opponentId,
  play,
  STATE,
  startGame,
  state,
  theirMark,
} from './rules.ts';

/** A move is sent as its square's number. */
const SAY = { invite: 'invite', accept: 'accept', quit: 'quit' } as const;
export const CLICKED = { invite: 'Invite', accept: 'Accept', quit: 'Quit', square: 'square' } as const;
export const clickOn = (what: string): string => `${what} clicked`;
const WATCH = 'watch the last send';

export const clickedSquare = variable('clicked square', 'shared');
const lastSend = variable('last send');
const choice = variable('choice');

const isFromOpponent = equals(senderId, opponentId);

const tell = define(
  'tell our opponent (text)',
  'Messages go to one user, so many pairs can play at once.',
  (text) => {
    send(text, opponentId);
    lastSend.set(sendNumber);
    broadcast(WATCH);
  },
);

const watch = whenReceived(WATCH, 'If a message cannot get through, the game cannot go on.', () => {
  until(differs(sendStatus.item(lastSend), WAITING), () => wait(0.2));
  when(and(differs(sendStatus.item(lastSend), DELIVERED), not(isState(STATE.free))), () => {
    send(SAY.quit, opponentId);
    finish(join('Lost touch with ', opponent));
  });
});

const begin = whenFlagClicked('Open this project in two tabs to play yourself.', () => {
  joinAs(username);
  clearBoard();
  finish('Click Invite to play someone');
});

const invite = whenReceived(
  clickOn(CLICKED.invite),
  'Pick a user by their number in the list, or by name.',
  () => {
    stopIf(not(isState(STATE.free)));
    ask('Who do you want to play? Type their number in the list.');
    stopIf(not(isState(STATE.free)));
    choice.set(users.indexOf(answer));
    when(equals(choice, 0), () => choice.set(plus(answer, 0)));
    stopIf(equals(users.item(choice), ''), () => news.set('That is not in the list of users'));
    opponent.set(users.item(choice));
    opponentId.set(userIds.item(choice));
    state.set(STATE.inviting);
    news.set(join('Waiting for ', opponent, ' to accept'));
    tell(SAY.invite);
  },
);

const accept = whenReceived(clickOn(CLICKED.accept), 'The one who was invited plays O.', () =>
  when(isState(STATE.invited), () => {
    tell(SAY.accept);
    startGame('O', 'X');
  }),
);

const quit = whenReceived(
  clickOn(CLICKED.quit),
  'This also says no to an invitation, or takes ours back.',
  () =>
    when(not(isState(STATE.free)), () => {
      send(SAY.quit, opponentId);
      finish('Click Invite to play someone');
    }),
);

const move = whenReceived(clickOn(CLICKED.square), 'A move is just the number of its square.', () =>
  when(and(isState(STATE.myTurn), equals(board.item(clickedSquare), EMPTY)), () => {
    tell(clickedSquare);
    play(myMark, clickedSquare, theirMark);
  }),
);

const takeInvitation = define(
  'take an invitation',
  'If we invited each other at the same moment, the lower id plays X. If we are busy, we say no.',
  () => {
    stopIf(isState(STATE.free), () => {
      opponent.set(sender);
      opponentId.set(senderId);
      state.set(STATE.invited);
      news.set(join(opponent, ' wants to play. Accept?'));
    });
    stopIf(and(isFromOpponent, isState(STATE.inviting)), () =>
      when(
        below(myId, senderId),
        () => startGame('X', 'O'),
        () => startGame('O', 'X'),
      ),
    );
    send(SAY.quit, senderId);
  },
);

const receive = whenReceived(
  NEW_MESSAGE,
  'Never trust a message: check who it is from, and that it makes sense now.',
  () => {
    stopIf(equals(message, SAY.invite), takeInvitation);
    stopIf(not(isFromOpponent));
    stopIf(equals(message, SAY.quit), () => finish(join(opponent, ' is not playing')));
    stopIf(and(equals(message, SAY.accept), isState(STATE.inviting)), () => startGame('X', 'O'));
    when(and(isState(STATE.theirTurn), equals(length(message), 1), equals(board.item(message), EMPTY)), () =>
      play(theirMark, message, myMark),
    );
  },
);

const noticeLeaving = whenReceived(USERS_CHANGED, 'The game is over if our opponent has gone.', () =>
  when(and(not(isState(STATE.free)), not(userIds.contains(opponentId))), () =>
    finish(join(opponent, ' left')),
  ),
);

export const clicks = [begin, invite, accept, quit, move];
export const talk = [receive, takeInvitation, noticeLeaving, tell, watch];
