import {
  broadcast,
  define,
  equals,
  join,
  letter,
  list,
  type Reporter,
  repeat,
  stopIf,
  variable,
  when,
} from '../../language/index.ts';

export const SQUARES = 9;
export const EMPTY = '-';
export const DRAW_BOARD = 'draw the board';
export const STATE = {
  free: 'free',
  inviting: 'inviting',
  invited: 'invited',
  myTurn: 'my turn',
  theirTurn: 'their turn',
} as const;

export const board = list('board', 'shared', Array(SQUARES).fill(EMPTY));
export const news = variable('game', 'shared', '');
export const state = variable('state', 'sprite', STATE.free);
export const opponent = variable('opponent', 'sprite', '');
export const opponentId = variable('opponent id', 'sprite', '');
export const myMark = variable('my mark', 'sprite', 'X');
export const theirMark = variable('their mark', 'sprite', 'O');
const lines = list('lines', 'sprite', ['123', '456', '789', '147', '258', '369', '159', '357']);
const line = variable('line');

export const isState = (wanted: string): Reporter => equals(state, wanted);

export const finish = define(
  'finish with (words)',
  'After this we are free to play someone else.',
  (words) => {
    state.set(STATE.free);
    opponentId.set('');
    news.set(words);
  },
);

export const clearBoard = define('clear the board', 'The squares are numbered 1 to 9, like a phone.', () => {
  board.clear();
  repeat(SQUARES, () => board.add(EMPTY));
  broadcast(DRAW_BOARD);
});

const giveTurn = define('give the turn to (mark)', 'Only the player whose turn it is can move.', (mark) =>
  when(
    equals(mark, myMark),
    () => {
      state.set(STATE.myTurn);
      news.set(join('Your turn. You are ', myMark));
    },
    () => {
      state.set(STATE.theirTurn);
      news.set(join('Waiting for ', opponent, ' to move'));
    },
  ),
);

export const startGame = define(
  'start as (mine) against (theirs)',
  'X always goes first.',
  (mine, theirs) => {
    myMark.set(mine);
    theirMark.set(theirs);
    clearBoard();
    giveTurn('X');
  },
);

export const play = define(
  'play (mark) on (square) and then (next)',
  'Both players run this for every move, so their boards stay the same. Change the rules here!',
  (mark, square, next) => {
    board.item(square).set(mark);
    broadcast(DRAW_BOARD);
    line.set(0);
    repeat(lines.length, () => {
      const markAt = (place: number): Reporter => board.item(letter(place, lines.item(line)));
      line.change(1);
      stopIf(equals(join(markAt(1), markAt(2), markAt(3)), join(mark, mark, mark)), () =>
        when(
          equals(mark, myMark),
          () => finish('You win!'),
          () => finish(join(opponent, ' wins!')),
        ),
      );
    });
    when(
      board.contains(EMPTY),
      () => giveTurn(next),
      () => finish('It is a draw!'),
    );
  },
);

export const rules = [startGame, play, giveTurn, clearBoard, finish];
