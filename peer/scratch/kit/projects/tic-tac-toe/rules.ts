import {
  define,
  equals,
  join,
  length,
  letter,
  list,
  mod,
  or,
  plus,
  type Reporter,
  repeat,
  startSound,
  stopIf,
  type Value,
  variable,
  when,
} from '../../language/index.ts';
import { writing } from '../lettering.ts';
import { SOUNDS } from '../sounds.ts';

export const SQUARES = 9;
export const EMPTY = '-';
export const STATE = {
  free: 'free',
  inviting: 'inviting',
  invited: 'invited',
  myTurn: 'my turn',
  theirTurn: 'their turn',
  over: 'over',
} as const;

export const screen = writing('the screen');
export const board = list('board', 'shared', Array(SQUARES).fill(EMPTY));
export const headline = variable('game', 'shared', '');
export const state = variable('state', 'shared', STATE.free);
export const opponent = variable('opponent', 'shared', '');
export const opponentId = variable('opponent id', 'shared', '');
export const myMark = variable('my mark', 'shared', 'X');
export const theirMark = variable('their mark', 'shared', 'O');
export const winningLine = variable('winning line', 'shared', '');
export const moves = variable('moves', 'sprite', '');
export const hasPlayed = variable('has played', 'sprite', 'no');
const lines = list('lines', 'sprite', ['123', '456', '789', '147', '258', '369', '159', '357']);
const line = variable('line');

export const isState = (wanted: Value): Reporter => equals(state, wanted);
export const isPlaying = or(isState(STATE.myTurn), isState(STATE.theirTurn));
const nextMark = letter(plus(mod(length(moves), 2), 1), 'XO');

export const become = define(
  'become (new state) and show (words) with sound (sound)',
  'The Screen sprite looks at "state" to decide what to draw.',
  (newState, words, sound) => {
    state.set(newState);
    headline.set(words);
    startSound(sound);
    screen.redraw();
  },
);

const giveTurn = define('give the next turn', 'X has the first move, the third, and so on.', () =>
  when(
    equals(nextMark, myMark),
    () => become(STATE.myTurn, 'Your turn!', SOUNDS.ding.name),
    () => become(STATE.theirTurn, join(opponent, "'s turn"), SOUNDS.pop.name),
  ),
);

export const startAgainst = define(
  'start against (mark)',
  'The squares are numbered 1 to 9, like a phone.',
  (mark) => {
    when(
      equals(mark, 'X'),
      () => {
        theirMark.set('X');
        myMark.set('O');
      },
      () => {
        theirMark.set('O');
        myMark.set('X');
      },
    );
    hasPlayed.set('yes');
    moves.set('');
    winningLine.set('');
    board.clear();
    repeat(SQUARES, () => board.add(EMPTY));
    giveTurn();
  },
);

export const play = define(
  'play on (square)',
  'Both players run this for every move, so their boards stay the same. Change the rules here!',
  (square) => {
    const mark = board.item(square);
    const markAt = (place: number): Reporter => board.item(letter(place, lines.item(line)));
    mark.set(nextMark);
    moves.set(join(moves, square));
    line.set(0);
    repeat(lines.length, () => {
      line.change(1);
      stopIf(equals(join(markAt(1), markAt(2), markAt(3)), join(mark, mark, mark)), () => {
        winningLine.set(lines.item(line));
        when(
          equals(mark, myMark),
          () => become(STATE.over, 'You win!', SOUNDS.fanfare.name),
          () => become(STATE.over, join(opponent, ' wins!'), SOUNDS.oops.name),
        );
      });
    });
    when(board.contains(EMPTY), giveTurn, () => become(STATE.over, 'It is a draw!', SOUNDS.ring.name));
  },
);

export const rules = [startAgainst, play, giveTurn, become];
