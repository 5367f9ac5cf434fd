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
  setEffect,
  setSize,
  size,
  times,
  variable,
  wear,
  when,
  whenReceived,
} from '../language/index.ts';
import { GOLD, words } from './art.ts';

/** How far each letter of Scratch's Sans Serif font reaches, at 20 pixels. */
const LETTERS_BY_WIDTH = {
  5: "!',.:ijl",
  6: '-J',
  7: 'If',
  8: 'rt',
  9: '?_',
  10: 'csz',
  11: '+0123456789EFLSTZaekvxy',
  12: 'PVXYbdgopq',
  13: 'ABCKRhnu',
  15: 'DGHU',
  16: 'NOQw',
  18: 'M',
  19: 'Wm',
};
const LETTERS = Object.entries(LETTERS_BY_WIDTH).flatMap(([width, all]) =>
  [...all].map((character) => ({ character, width: Number(width) + 0.5 })),
);
/** Without it, Scratch would take the letter "7" for costume number 7. */
const SUFFIX = '_';

/** It is never cloned, so its drawing only shows in the editor's list of sprites. */
const SPACE: Costume = { name: 'space', width: 32, height: 28, drawing: words('Aa', 3, 21, 20) };
const SPACE_WIDTH = 6;

/** A sprite that writes has these as its first costumes. */
export const LETTER_COSTUMES: Costume[] = [
  SPACE,
  ...LETTERS.map(({ character, width }) => ({
    name: character + SUFFIX,
    width: width + 5.5,
    height: 28,
    centre: { x: 3, y: 14 },
    drawing: `<g stroke="${GOLD}" stroke-width="0.7" stroke-linejoin="round">${words(character, 3, 21, 20, GOLD)}</g>`,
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

/** A sprite's writing, which other sprites have drawn afresh with `redraw`. */
export function writing(what: string): { DRAW: string; redraw(): void; column: Column } {
  const [ERASE, DRAW] = [`erase ${what}`, `draw ${what}`];
  return {
    DRAW,
    redraw: () => {
      broadcast(ERASE);
      broadcast(DRAW);
    },
    column: {
      heading: 'WRITING ON THE STAGE\nThere is no need to change these.',
      scripts: [write, whenReceived(ERASE, `This comes before each "${DRAW}".`, deleteClone)],
    },
  };
}
