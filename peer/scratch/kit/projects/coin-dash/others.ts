import {
  below,
  cloneMyself,
  define,
  equals,
  floor,
  forever,
  goTo,
  hide,
  join,
  length,
  letter,
  not,
  over,
  plus,
  pointIn,
  repeat,
  type Sprite,
  show,
  variable,
  wear,
  when,
  whenCloned,
  whenFlagClicked,
  whenReceived,
  xPosition,
} from '../../language/index.ts';
import { userCostume, userDirection, userX, userY } from '../../sprite/motion/public.ts';
import { users } from '../../sprite/public.ts';
import { LETTER_COSTUMES, useWhite, write } from '../lettering.ts';
import { CRITTERS, GROUND_Y } from './art.ts';
import { isPhase, nameTags, PHASE } from './rounds.ts';

/** Of Scratch's 300 clones. */
const TAG_LETTERS = 150;
const TAG_HEIGHT = 41;

const row = variable('row');
const offset = variable('offset');
const shortName = variable('short name', 'sprite', '');

const follow = (body: () => void): void =>
  forever(() =>
    when(equals(userX.item(row), ''), hide, () => {
      body();
      show();
    }),
  );

export const others: Sprite = {
  name: 'Others',
  costumes: CRITTERS,
  x: 0,
  y: GROUND_Y,
  hidden: true,
  columns: [
    {
      heading: 'THE OTHER PLAYERS',
      scripts: [
        whenFlagClicked('Make one clone for each row of "users". Each clone remembers its own "row".', () => {
          row.set(0);
          forever(() =>
            when(below(row, users.length), () => {
              row.change(1);
              cloneMyself();
            }),
          );
        }),
        whenCloned('The cloudpost sprite keeps these lists gliding, even when the Wi-Fi is bad.', () =>
          follow(() => {
            goTo(userX.item(row), userY.item(row));
            pointIn(userDirection.item(row));
            wear(userCostume.item(row));
          }),
        ),
      ],
    },
  ],
};

const writeTags = define(
  'write the name tags',
  `Scratch allows only 300 clones, so the names share ${TAG_LETTERS} letters. In a big class they get shorter.`,
  () => {
    useWhite();
    row.set(0);
    repeat(users.length, () => {
      row.change(1);
      shortName.set('');
      repeat(floor(over(TAG_LETTERS, users.length)), () =>
        shortName.set(join(shortName, letter(plus(length(shortName), 1), users.item(row)))),
      );
      write(shortName, 0, 0, 52, 90);
    });
  },
);

export const tags: Sprite = {
  name: 'Name tags',
  costumes: LETTER_COSTUMES,
  x: 0,
  y: 0,
  hidden: true,
  columns: [
    {
      heading: "THE OTHER PLAYERS' NAMES",
      scripts: [
        whenReceived(nameTags.DRAW, 'The results need the clones.', () =>
          when(not(isPhase(PHASE.results)), writeTags),
        ),
        writeTags,
        whenCloned('Each letter follows its player.', () => {
          offset.set(xPosition);
          follow(() => goTo(plus(userX.item(row), offset), plus(userY.item(row), TAG_HEIGHT)));
        }),
      ],
    },
    nameTags.column,
  ],
};
