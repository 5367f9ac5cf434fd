import {
  above,
  broadcast,
  type Column,
  type Costume,
  changeX,
  cloneMyself,
  costumeNumber,
  define,
  deleteClone,
  goTo,
  join,
  length,
  letter,
  list,
  minus,
  over,
  repeat,
  type Script,
  setEffect,
  setSize,
  size,
  times,
  variable,
  wear,
  when,
  whenReceived,
} from '../language/index.ts';
import { ALPHABET } from './alphabet.ts';
import { GOLD, INK } from './art.ts';

/** From one letter's strokes to the next one's. */
const GAP = 4.5;
const LETTERS = Object.entries(ALPHABET).map(([character, [width, path]]) => ({
  character,
  path,
  width: width + GAP,
}));
/** Without it, Scratch would take the letter "7" for costume number 7. */
const SUFFIX = '_';
/** Some strokes reach past their letter's width. */
const MARGIN = 3;

function stroke(path: string, x: number, colour: string): string {
  return `<path transform="translate(${x + GAP / 2} 7.7)" d="${path}" fill="none" stroke="${colour}" stroke-width="2.6" stroke-linecap="round" stroke-linejoin="round"/>`;
}

/** It is never cloned, so its drawing only shows in the editor's list of sprites. */
const SPACE: Costume = {
  name: 'space',
  width: 32,
  height: 28,
  drawing: stroke(ALPHABET.A[1], MARGIN, INK) + stroke(ALPHABET.a[1], MARGIN + ALPHABET.A[0] + GAP, INK),
};
const SPACE_WIDTH = 6;

/** A sprite that writes has these as its first costumes. */
export const LETTER_COSTUMES: Costume[] = [
  SPACE,
  ...LETTERS.map(({ character, path, width }) => ({
    name: character + SUFFIX,
    width: width + 2 * MARGIN,
    height: 28,
    centre: { x: MARGIN, y: 14 },
    drawing: stroke(path, MARGIN, GOLD),
  })),
];

const widths = list('letter widths', 'shared', [SPACE_WIDTH, ...LETTERS.map(({ width }) => width)]);
const place = variable('letter number');
const textWidth = variable('text width');

export const useGold = (): void => setEffect('BRIGHTNESS', 0);
export const useWhite = (): void => setEffect('BRIGHTNESS', 100);

export const write = define(
  'write (text) at x: (x) y: (y) size: (percent) within: (room)',
  'Each letter is a clone. The text has its middle at x and y, and shrinks if it is wider than its room. The letters are gold: a brightness of 100 makes them white.',
  (text, x, y, percent, room) => {
    const eachLetter = (body: () => void): void => {
      place.set(0);
      repeat(length(text), () => {
        place.change(1);
        wear(SPACE.name);
        wear(join(letter(place, text), SUFFIX));
        body();
      });
    };
    textWidth.set(0);
    eachLetter(() => textWidth.change(over(widths.item(costumeNumber), 100)));
    setSize(percent);
    when(above(times(textWidth, size), room), () => setSize(over(room, textWidth)));
    goTo(minus(x, over(times(textWidth, size), 2)), y);
    eachLetter(() => {
      when(above(costumeNumber, 1), cloneMyself);
      changeX(times(widths.item(costumeNumber), over(size, 100)));
    });
  },
);

/** A sprite's writing, which other sprites have drawn afresh with `redraw`. Put `redrawer` in a sprite that has no clones. */
export function writing(what: string): { DRAW: string; redraw(): void; redrawer: Script; column: Column } {
  const [REDRAW, ERASE, DRAW] = [`redraw ${what}`, `erase ${what}`, `draw ${what}`];
  return {
    DRAW,
    redraw: () => broadcast(REDRAW),
    redrawer: whenReceived(
      REDRAW,
      'Only this script erases and draws. If two did so in one frame, the writing would blink.',
      () => {
        broadcast(ERASE);
        broadcast(DRAW);
      },
    ),
    column: {
      heading: 'WRITING ON THE STAGE\nThere is no need to change these.',
      scripts: [write, whenReceived(ERASE, `This comes before each "${DRAW}".`, deleteClone)],
    },
  };
}
