import {
  cloneMyself,
  define,
  deleteClone,
  equals,
  goTo,
  list,
  mod,
  type Sprite,
  show,
  wear,
  when,
  whenCloned,
  whenReceived,
} from '../../language/index.ts';
import { PLATFORM, TRAMPOLINE } from './art.ts';
import { BUILD_LEVEL, CLEAR_LEVEL, round } from './rounds.ts';

export const platformX = list('platform x', 'shared');
export const platformY = list('platform y', 'shared');
export const platformKinds = list('platform kinds', 'shared');

/** Where the platforms are on each floor from the lowest up, and where the trampolines are on the ground. */
const LEVELS = [
  { floors: [[-70, 70], [-170, 0, 170], [-90, 90], [0]], trampolines: [-195, 195] },
  {
    floors: [
      [-190, 190],
      [-110, 110],
      [-190, 190],
      [-100, 100],
    ],
    trampolines: [0],
  },
  {
    floors: [
      [-180, 60],
      [-90, 150],
      [0, -190],
      [90, -100],
    ],
    trampolines: [190],
  },
];
const floorY = (floor: number): number => -92 + 58 * floor;
const TRAMPOLINE_Y = -135;

const put = define(
  'put a (kind) at x: (x) y: (y)',
  `The kind is a costume: ${PLATFORM.name} or ${TRAMPOLINE.name}. The players and the coins find it in these lists.`,
  (kind, x, y) => {
    platformKinds.add(kind);
    platformX.add(x);
    platformY.add(y);
    wear(kind);
    goTo(x, y);
    cloneMyself();
  },
);

const levels = LEVELS.map(({ floors, trampolines }, index) =>
  define(`level ${index + 1}`, 'Move these, or add more. A player can jump about 65 steps up.', () => {
    for (const x of trampolines) put(TRAMPOLINE.name, x, TRAMPOLINE_Y);
    for (const [floor, places] of floors.entries())
      for (const x of places) put(PLATFORM.name, x, floorY(floor));
  }),
);

const build = whenReceived(
  BUILD_LEVEL,
  'Everyone is in the same round, so everyone builds the same level.',
  () => {
    for (const one of [platformKinds, platformX, platformY]) one.clear();
    for (const [index, level] of levels.entries()) when(equals(mod(round, levels.length), index), level);
  },
);

export const platforms: Sprite = {
  name: 'Platforms',
  costumes: [PLATFORM, TRAMPOLINE],
  x: 0,
  y: 0,
  hidden: true,
  columns: [
    { heading: 'THE LEVELS\nMake your own!', scripts: levels },
    {
      heading: 'BUILDING THEM',
      scripts: [
        build,
        put,
        whenCloned('The sprite itself stays hidden.', show),
        whenReceived(CLEAR_LEVEL, 'The old level goes first.', deleteClone),
      ],
    },
  ],
};
