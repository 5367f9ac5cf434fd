import {
  broadcast,
  type Costume,
  cloneMyself,
  contains,
  define,
  floor,
  goTo,
  hide,
  minus,
  mod,
  not,
  or,
  over,
  repeat,
  type Sprite,
  setEffect,
  show,
  times,
  variable,
  wear,
  when,
  whenClicked,
  whenFlagClicked,
  whenReceived,
} from '../../language/index.ts';
import { slab } from '../art.ts';
import { ACTION, clicked } from './clicks.ts';
import { board, EMPTY, isPlaying, isState, SQUARES, STATE, screen, winningLine } from './rules.ts';

const TILE = 68;
const PITCH = 74;
const TOP = 64;

const mark = (name: string, shape: string): Costume => ({
  name,
  width: TILE,
  height: TILE,
  drawing: `<g fill="none" stroke-width="9" stroke-linecap="round">${shape}</g>`,
});

export const MARKS = [
  mark('X', '<path d="M18 16l32 32m0-32L18 48" stroke="#ff7a3d"/>'),
  mark('O', '<circle cx="34" cy="32" r="18" stroke="#22b8e6"/>'),
];

const blank = slab(EMPTY, TILE, TILE, '#f6f4ff');
const square = variable('square');

const layOut = define('lay out the squares', 'Eight clones, and this sprite is the ninth.', () => {
  const index = minus(square, 1);
  const goToSquare = (): void =>
    goTo(times(PITCH, minus(mod(index, 3), 1)), minus(TOP, times(PITCH, floor(over(index, 3)))));
  square.set(1);
  goToSquare();
  repeat(SQUARES - 1, () => {
    cloneMyself();
    square.change(1);
    goToSquare();
  });
});

const draw = whenReceived(
  screen.DRAW,
  'Each costume is named after its mark. At the end, only the winning line stays bright.',
  () => {
    wear(board.item(square));
    setEffect('GHOST', 0);
    when(isState(STATE.over), () => when(not(contains(winningLine, square)), () => setEffect('GHOST', 65)));
    when(or(isPlaying, isState(STATE.over)), show, hide);
  },
);

export const squares: Sprite = {
  name: 'Square',
  costumes: [blank, ...MARKS.map((one) => ({ ...one, drawing: blank.drawing + one.drawing }))],
  x: -PITCH,
  y: TOP,
  hidden: true,
  columns: [
    {
      heading: 'THE NINE SQUARES',
      scripts: [
        whenFlagClicked('They stay hidden until a game starts.', () => {
          hide();
          layOut();
        }),
        layOut,
        draw,
        whenClicked('The Game sprite decides whether this is a move.', () => {
          clicked.set(square);
          broadcast(ACTION.move);
        }),
      ],
    },
  ],
};
