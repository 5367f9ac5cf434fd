import {
  broadcast,
  cloneMyself,
  floor,
  goTo,
  minus,
  mod,
  over,
  type Project,
  plus,
  repeat,
  type Sprite,
  times,
  variable,
  wear,
  whenClicked,
  whenFlagClicked,
  whenReceived,
} from '../../language/index.ts';
import { copiedBlocks, joinAs, myName, send, users } from '../../sprite/public.ts';
import { cloudpostSprite } from '../../sprite/sprite.ts';
import { backdrop, button, INK } from '../art.ts';
import { CLICKED, clickedSquare, clickOn, clicks, talk } from './players.ts';
import { board, DRAW_BOARD, EMPTY, news, rules, SQUARES } from './rules.ts';

const TILE = 70;
const PITCH = 76;
const TOP_LEFT = { x: -30, y: 76 };

const square = variable('square');

const blankTile = (x: number, y: number): string =>
  `<rect x="${x}" y="${y}" width="${TILE}" height="${TILE}" rx="10" fill="#fff"/>`;

const tile = (name: string, mark = '') => ({
  name,
  width: TILE,
  height: TILE,
  drawing: `${blankTile(0, 0)}<g fill="none" stroke-width="8" stroke-linecap="round">${mark}</g>`,
});

const goToSquare = (): void => {
  const index = minus(square, 1);
  goTo(plus(TOP_LEFT.x, times(PITCH, mod(index, 3))), minus(TOP_LEFT.y, times(PITCH, floor(over(index, 3)))));
};

const squares: Sprite = {
  name: 'Square',
  costumes: [
    tile(EMPTY),
    tile('X', '<path d="M18 18l34 34m0-34L18 52" stroke="#ff661a"/>'),
    tile('O', `<circle cx="35" cy="35" r="19" stroke="${INK}"/>`),
  ],
  ...TOP_LEFT,
  columns: [
    {
      heading: 'THE NINE SQUARES',
      scripts: [
        whenFlagClicked('Eight clones, and this sprite is the ninth.', () => {
          wear(EMPTY);
          square.set(1);
          goToSquare();
          repeat(SQUARES - 1, () => {
            cloneMyself();
            square.change(1);
            goToSquare();
          });
        }),
        whenReceived(DRAW_BOARD, 'Each costume is named after its mark.', () => wear(board.item(square))),
        whenClicked('The Game sprite decides whether this is a move.', () => {
          clickedSquare.set(square);
          broadcast(clickOn(CLICKED.square));
        }),
      ],
    },
  ],
};

function buttonSprite(name: string, colour: string, x: number): Sprite {
  const script = whenClicked('The Game sprite does the rest.', () => broadcast(clickOn(name)));
  return {
    name,
    costumes: [button(name, colour)],
    x,
    y: -148,
    columns: [{ heading: 'A BUTTON', scripts: [script] }],
  };
}

/** Clones vanish when the project stops, so the backdrop shows where they go. */
const emptyBoard = Array.from({ length: SQUARES }, (_, index) => {
  const x = 240 + TOP_LEFT.x + PITCH * (index % 3) - TILE / 2;
  const y = 180 - TOP_LEFT.y + PITCH * Math.floor(index / 3) - TILE / 2;
  return blankTile(x, y);
}).join('');

export const ticTacToe: Project = {
  backdrop: backdrop(emptyBoard),
  sprites: [
    {
      name: 'Game',
      costumes: [button('Game', INK)],
      x: 0,
      y: 0,
      hidden: true,
      columns: [
        { heading: 'TIC-TAC-TOE\nWhat happens when you click things.', scripts: clicks },
        { heading: 'TALKING TO THE OTHER PLAYER', scripts: talk },
        { heading: 'THE RULES', scripts: rules },
        copiedBlocks(joinAs, send),
      ],
    },
    squares,
    buttonSprite(CLICKED.invite, INK, -58),
    buttonSprite(CLICKED.accept, '#389438', 46),
    buttonSprite(CLICKED.quit, '#cf5a16', 150),
    cloudpostSprite({ parts: [] }),
  ],
  monitors: [
    { of: myName, x: 8, y: 8 },
    { of: news, x: 172, y: 34 },
    { of: users, x: 8, y: 68, width: 150, height: 222 },
  ],
};
