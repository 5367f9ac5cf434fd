import {
  and,
  define,
  equals,
  hide,
  join,
  list,
  not,
  or,
  random,
  repeat,
  resetTimer,
  type Script,
  username,
  variable,
  when,
  whenFlagClicked,
  whenReceived,
} from '../../language/index.ts';
import { awayUserIds, joinAs, USERS_CHANGED, userIds, users } from '../../sprite/public.ts';
import { SOUNDS } from '../sounds.ts';
import {
  become,
  board,
  EMPTY,
  hasPlayed,
  isState,
  opponent,
  opponentId,
  play,
  STATE,
  screen,
  startAgainst,
} from './rules.ts';
import { goBack, pairUp, remindAt, SAY, tell } from './talk.ts';

export const ACTION = {
  invite: 'invite',
  accept: 'accept',
  quit: 'quit',
  move: 'move',
  more: 'more',
} as const;
export const TITLE = 'Tic-tac-toe';
export const SEATS_ON_A_PAGE = 12;

/** The friend's id, or the square's number. */
export const clicked = variable('clicked', 'shared', '');
export const seats = list('seats', 'shared');
export const seatsSkipped = variable('seats skipped', 'shared');
const row = variable('row');

const begin = whenFlagClicked('Open this project in two windows to play yourself.', () => {
  hide();
  resetTimer();
  joinAs(username);
  hasPlayed.set('no');
  seats.clear();
  seatsSkipped.set(0);
  goBack(TITLE, SOUNDS.pop.name);
});

const invite = whenReceived(ACTION.invite, 'A rematch is an invitation too. Whoever invites plays X.', () =>
  when(and(or(isState(STATE.free), isState(STATE.over)), userIds.contains(clicked)), () => {
    pairUp(users.item(userIds.indexOf(clicked)), clicked, random(1, 999_999));
    tell(SAY.invite);
    become(STATE.inviting, join('Asking ', opponent, '...'), SOUNDS.pop.name);
  }),
);

const accept = whenReceived(ACTION.accept, 'Saying "play" with no moves yet means yes.', () =>
  when(isState(STATE.invited), () => {
    startAgainst('X');
    tell(SAY.play);
  }),
);

const move = whenReceived(ACTION.move, 'Only on our turn, and only on an empty square.', () =>
  when(and(isState(STATE.myTurn), equals(board.item(clicked), EMPTY)), () => {
    play(clicked);
    tell(SAY.play);
  }),
);

const quit = whenReceived(ACTION.quit, 'This also says no to an invitation, or takes ours back.', () => {
  when(not(or(isState(STATE.free), isState(STATE.over))), () => tell(SAY.quit));
  goBack(TITLE, SOUNDS.pop.name);
});

const more = whenReceived(ACTION.more, 'Turns to the next page of friends, or back to the first.', () => {
  seatsSkipped.change(SEATS_ON_A_PAGE);
  screen.redraw();
});

const seatEveryone = define(
  'give everyone a seat',
  '"users" shifts when someone leaves. Seats stay put, so a friend never slides out from under your mouse.',
  () => {
    row.set(0);
    repeat(seats.length, () => {
      row.change(1);
      when(not(or(userIds.contains(seats.item(row)), awayUserIds.contains(seats.item(row)))), () =>
        seats.item(row).set(''),
      );
    });
    row.set(0);
    repeat(userIds.length, () => {
      row.change(1);
      when(not(seats.contains(userIds.item(row))), () => {
        when(not(seats.contains('')), () => seats.add(''));
        seats.item(seats.indexOf('')).set(userIds.item(row));
      });
    });
  },
);

const noticeUsers = whenReceived(USERS_CHANGED, 'If our opponent is missing, look for them now.', () => {
  seatEveryone();
  when(not(userIds.contains(opponentId)), () => remindAt.set(0));
  screen.redraw();
});

export const clicks: Script[] = [begin, invite, accept, move, quit, more];
export const seating: Script[] = [noticeUsers, seatEveryone];
