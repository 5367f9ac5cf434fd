import {
  above,
  and,
  below,
  broadcast,
  define,
  differs,
  equals,
  join,
  length,
  letter,
  list,
  not,
  or,
  plus,
  repeat,
  stopIf,
  timer,
  until,
  type Value,
  variable,
  wait,
  when,
  whenReceived,
} from '../../language/index.ts';
import {
  DELIVERED,
  goneUserId,
  keepAnEyeOn,
  message,
  myId,
  NEW_MESSAGE,
  send,
  sender,
  senderId,
  sendNumber,
  sendStatus,
  USER_GONE,
  userIds,
  users,
  WAITING,
} from '../../sprite/public.ts';
import { SOUNDS } from '../sounds.ts';
import {
  become,
  board,
  EMPTY,
  hasPlayed,
  isPlaying,
  isState,
  moves,
  myMark,
  opponent,
  opponentId,
  play,
  STATE,
  screen,
  startAgainst,
} from './rules.ts';

export const SAY = {
  invite: 'invite',
  wait: 'wait',
  play: 'play',
  resume: 'resume',
  busy: 'busy',
  quit: 'quit',
} as const;
const KEEP_IN_TOUCH = 'keep in touch';
const REMINDER_SECONDS = 5;

const gameNumber = variable('game number');
const lastSend = variable('last send');
export const remindAt = variable('remind at');
const words = list('words');
const place = variable('place');

const [what, whichGame, senderMark, senderMoves] = [
  words.item(1),
  words.item(2),
  words.item(3),
  words.item(4),
];
const lastStatus = sendStatus.item(lastSend);
const isWaitingToStart = or(isState(STATE.inviting), isState(STATE.invited));
const isIdle = or(isState(STATE.free), isState(STATE.over));
const sentence = (word: Value): Value => join(word, ' ', gameNumber, ' ', myMark, ' ', moves);
const turnDown = (word: string): void => send(join(`${word} `, whichGame), senderId);

export const tell = define(
  'tell our opponent (word)',
  'A message such as "play 4821 X 513" has a word, the game\'s number, our mark and every move so far. It tells the whole story, so it never matters if an earlier one failed.',
  (word) => {
    send(sentence(word), opponentId);
    lastSend.set(sendNumber);
    remindAt.set(plus(timer, REMINDER_SECONDS));
  },
);

export const pairUp = define(
  'pair up with (name) (id) for game (number)',
  'Each game has its own number, so a late message about an old game cannot spoil a new one.',
  (name, id, number) => {
    opponent.set(name);
    opponentId.set(id);
    gameNumber.set(number);
    keepAnEyeOn(id);
    remindAt.set(plus(timer, REMINDER_SECONDS));
    broadcast(KEEP_IN_TOUCH);
  },
);

export const goBack = define(
  'go back to the friends and show (news) with sound (sound)',
  'After this we are free to play someone else.',
  (news, sound) => {
    keepAnEyeOn('');
    become(STATE.free, news, sound);
  },
);

const keepInTouch = whenReceived(
  KEEP_IN_TOUCH,
  'Every few seconds we say where we have got to. If our opponent has given up on us, they answer "quit", so nobody waits for ever. If they have reloaded, they have the same name and a new id.',
  () =>
    until(or(isState(STATE.free), and(isState(STATE.over), equals(lastStatus, DELIVERED))), () => {
      wait(0);
      when(above(timer, remindAt), () => {
        remindAt.set(plus(timer, REMINDER_SECONDS));
        when(and(isPlaying, not(userIds.contains(opponentId)), users.contains(opponent)), () =>
          send(sentence(SAY.resume), userIds.item(users.indexOf(opponent))),
        );
        when(differs(lastStatus, WAITING), () =>
          when(
            isWaitingToStart,
            () => tell(SAY.wait),
            () => tell(SAY.play),
          ),
        );
      });
    }),
);

const split = define('split the message into words', 'Each space starts a new item of "words".', () => {
  const last = words.item(words.length);
  words.clear();
  words.add('');
  place.set(0);
  repeat(length(message), () => {
    place.change(1);
    when(
      equals(letter(place, message), ' '),
      () => words.add(''),
      () => last.set(join(last, letter(place, message))),
    );
  });
});

const takeMove = define(
  'take their next move',
  'A move is the number of a square, which must be empty.',
  () => {
    const square = letter(plus(length(moves), 1), senderMoves);
    when(and(isPlaying, equals(board.item(square), EMPTY)), () => play(square));
  },
);

const takeInvitation = define(
  'take an invitation',
  'If we invited each other at the same moment, the one with the higher id accepts. If we are busy, we say so.',
  () => {
    stopIf(and(isState(STATE.inviting), equals(senderId, opponentId)), () =>
      when(below(senderId, myId), () => {
        pairUp(sender, senderId, whichGame);
        startAgainst('X');
        tell(SAY.play);
      }),
    );
    when(
      or(isIdle, equals(senderId, opponentId)),
      () => {
        pairUp(sender, senderId, whichGame);
        become(STATE.invited, join(sender, ' wants to play!'), SOUNDS.ring.name);
      },
      () => turnDown(SAY.busy),
    );
  },
);

const resume = define(
  'resume the game',
  'We have reloaded, and our opponent has sent us all the moves.',
  () => {
    pairUp(sender, senderId, whichGame);
    startAgainst(senderMark);
    repeat(length(senderMoves), takeMove);
    tell(SAY.play);
  },
);

const noticeQuitting = define('notice that they quit', 'What we show depends on how far we had got.', () => {
  const news = (words: string): void => goBack(join(opponent, words), SOUNDS.oops.name);
  when(isState(STATE.inviting), () => news(' said no thanks'));
  when(isState(STATE.invited), () => news(' stopped waiting'));
  when(isPlaying, () => news(' left the game'));
});

const receive = whenReceived(
  NEW_MESSAGE,
  'Never trust a message: check who it is from, and that it makes sense now.',
  () => {
    split();
    stopIf(equals(what, SAY.invite), takeInvitation);
    stopIf(and(equals(what, SAY.resume), isState(STATE.free), equals(hasPlayed, 'no')), resume);
    stopIf(or(isState(STATE.free), differs(sender, opponent), differs(whichGame, gameNumber)), () =>
      when(or(equals(what, SAY.wait), equals(what, SAY.play)), () => turnDown(SAY.quit)),
    );
    when(differs(senderId, opponentId), () => {
      pairUp(sender, senderId, whichGame);
      tell(SAY.play);
      screen.redraw();
    });
    when(and(equals(what, SAY.busy), isState(STATE.inviting)), () =>
      goBack(join(opponent, ' is busy with another game'), SOUNDS.oops.name),
    );
    when(equals(what, SAY.quit), noticeQuitting);
    when(equals(what, SAY.play), () => {
      when(isState(STATE.inviting), () => startAgainst('O'));
      when(isState(STATE.theirTurn), takeMove);
    });
  },
);

const noticeLeaving = whenReceived(
  USER_GONE,
  'Someone who drops out of "users" is only away, and the game waits. This comes if they do not return, or if we were the one who was away and they gave up.',
  () =>
    when(and(equals(goneUserId, opponentId), not(isIdle)), () =>
      when(
        userIds.contains(opponentId),
        () => goBack('You were away too long', SOUNDS.oops.name),
        () => goBack(join(opponent, ' left the game'), SOUNDS.oops.name),
      ),
    ),
);

export const telling = [tell, pairUp, keepInTouch, goBack, noticeLeaving];
export const listening = [receive, split, takeInvitation, takeMove, resume, noticeQuitting];
