import {
  above,
  below,
  changeEffect,
  changeY,
  cloneMyself,
  define,
  deleteClone,
  differs,
  distanceTo,
  equals,
  forever,
  goTo,
  mathOf,
  minus,
  mod,
  not,
  or,
  over,
  plus,
  pointIn,
  repeat,
  type Sprite,
  show,
  startSound,
  times,
  until,
  variable,
  wear,
  when,
  whenCloned,
  whenReceived,
} from '../../language/index.ts';
import { copiedBlocks, myName } from '../../sprite/public.ts';
import { claim, deleteShared, readShared, sharedValue } from '../../sprite/shared/public.ts';
import { SOUNDS } from '../sounds.ts';
import { COIN, GEM } from './art.ts';
import { platformX, platformY } from './level.ts';
import { PLAYER } from './player.ts';
import {
  BUILD_LEVEL,
  CLEAR_LEVEL,
  coinCount,
  coinName,
  isGem,
  isPhase,
  oldSet,
  PHASE,
  playSeconds,
  round,
  roundTime,
  thisSet,
} from './rounds.ts';

const COIN_SECONDS = 9;
const FADE_SECONDS = 1.5;
const REACH = 22;

const number = variable('number');
const name = variable('name', 'sprite', '');
const vanishAt = variable('vanish at');
const dice = variable('dice');

const dueAt = times(number, over(minus(playSeconds, 3), coinCount));

const makeCoins = define(
  'make the coins that are due',
  'Each coin has a shared variable, such as "a7", which holds the name of whoever got it. Rounds take turns with set a and set b, so we hand back our coins from the old set.',
  () =>
    until(or(below(roundTime, dueAt), not(below(number, coinCount))), () => {
      vanishAt.set(plus(dueAt, COIN_SECONDS));
      number.change(1);
      name.set(coinName(thisSet, number));
      when(below(roundTime, vanishAt), cloneMyself);
      readShared(coinName(oldSet, number));
      when(equals(sharedValue, myName), () => deleteShared(coinName(oldSet, number)));
    }),
);

const keepMaking = whenReceived(
  BUILD_LEVEL,
  'Coins come by the shared clock, so everyone sees the same coin at the same moment.',
  () => {
    number.set(0);
    forever(() => when(isPhase(PHASE.go), makeCoins));
  },
);

const findPlace = define(
  'find my place',
  '"pick random" would be different on each computer. This sum looks random, but is the same for everyone.',
  () => {
    const platform = plus(mod(dice, platformX.length), 1);
    dice.set(plus(times(mod(round, 50), 100), number));
    dice.set(mod(times(dice, dice, 7919), 10_007));
    goTo(
      plus(platformX.item(platform), times(minus(mod(dice, 7), 3), 12)),
      plus(platformY.item(platform), 2, times(mod(dice, 13), 2)),
    );
  },
);

const shine = define('shine for a frame', 'A coin goes when someone has it, or when its time is up.', () => {
  readShared(name);
  when(or(differs(sharedValue, ''), above(roundTime, vanishAt), not(isPhase(PHASE.go))), deleteClone);
  pointIn(plus(90, times(15, mathOf('sin', times(300, roundTime)))));
  when(above(roundTime, minus(vanishAt, FADE_SECONDS)), () => changeEffect('GHOST', 2));
  show();
});

const live = whenCloned(
  'Two players may touch a coin at the same moment. Both claim it, and "claim" gives it to just one.',
  () => {
    when(
      isGem(number),
      () => wear(GEM.name),
      () => wear(COIN.name),
    );
    findPlace();
    shine();
    until(below(distanceTo(PLAYER), REACH), shine);
    claim(name, myName);
    startSound(SOUNDS.pop.name);
    repeat(10, () => {
      changeY(4);
      changeEffect('GHOST', 10);
    });
    deleteClone();
  },
);

export const coins: Sprite = {
  name: 'Coin',
  costumes: [COIN, GEM],
  sounds: [SOUNDS.pop],
  x: 0,
  y: 0,
  hidden: true,
  columns: [
    { heading: 'THE LIFE OF A COIN', scripts: [live, shine, findPlace] },
    {
      heading: 'MAKING COINS',
      scripts: [
        keepMaking,
        makeCoins,
        whenReceived(CLEAR_LEVEL, 'This comes before each new round.', deleteClone),
      ],
    },
    copiedBlocks(claim, readShared, deleteShared),
  ],
};
