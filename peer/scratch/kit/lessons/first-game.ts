import {
  and,
  below,
  broadcast,
  type Column,
  type Costume,
  cloneMyself,
  costumeNumber,
  direction,
  distanceTo,
  equals,
  forever,
  goTo,
  goToSprite,
  hide,
  join,
  minus,
  mod,
  or,
  type Project,
  plus,
  repeat,
  type Script,
  type Sprite,
  say,
  show,
  times,
  turnRight,
  username,
  type Value,
  variable,
  waitUntil,
  when,
  whenCloned,
  whenFlagClicked,
  whenKeyPressed,
  whenReceived,
  xPosition,
  yPosition,
} from '../language/index.ts';
import { backdrop, INK } from '../projects/art.ts';
import { pinkBlocks } from '../projects/pink-blocks.ts';
import { sendToEveryone } from '../sprite/everyone/public.ts';
import { sharePosition, userX, userY } from '../sprite/motion/public.ts';
import {
  copiedBlocks,
  joinAs,
  message,
  myName,
  NEW_MESSAGE,
  senderId,
  userIds,
  users,
} from '../sprite/public.ts';
import {
  claimAndWait,
  claimWon,
  readShared,
  setShared,
  sharedNames,
  sharedValue,
  waitForShared,
} from '../sprite/shared/public.ts';
import { cloudpostSprite } from '../sprite/sprite.ts';

interface Step {
  sprite: 'Player' | 'Friend' | 'Coin';
  script: Script;
}

const JOINED = 'joined';
const COIN_WON = 'coin won';
const SPIN = 'spin';

const row = variable('row');
const coin = variable('coin');

const coinName = join('coin', coin);
const scoreOf = (name: Value) => join('score', name);

const spin = (): void => repeat(10, () => turnRight(36));

function sayScore(name: Value): void {
  readShared(scoreOf(name));
  say(join(name, join(': ', plus(sharedValue, 0))));
}

/** By the name of its picture, each step of docs/scratch.md. A step only adds a script to a sprite. */
export const STEPS = {
  join: {
    sprite: 'Player',
    script: whenFlagClicked('Go into the room, and then start the rest of the game.', () => {
      joinAs(username);
      broadcast(JOINED);
    }),
  },
  move: {
    sprite: 'Player',
    script: whenReceived(JOINED, 'Follow the mouse, and tell everyone where we are.', () =>
      forever(() => {
        goToSprite('_mouse_');
        sharePosition(xPosition, yPosition, direction, costumeNumber);
      }),
    ),
  },
  'make-friends': {
    sprite: 'Friend',
    script: whenFlagClicked('Make one clone for each row of "users".', () => {
      hide();
      row.set(0);
      repeat(30, () => {
        row.change(1);
        cloneMyself();
      });
    }),
  },
  'show-friends': {
    sprite: 'Friend',
    script: whenCloned('Go to where the player in our row is. An empty row has nobody to show.', () =>
      forever(() =>
        when(equals(userX.item(row), ''), hide, () => {
          goTo(userX.item(row), userY.item(row));
          show();
        }),
      ),
    ),
  },
  'send-event': {
    sprite: 'Player',
    script: whenKeyPressed('space', 'Tell everyone that something happened.', () => {
      sendToEveryone(SPIN);
      spin();
    }),
  },
  'receive-event': {
    sprite: 'Friend',
    script: whenReceived(NEW_MESSAGE, 'Every clone hears this, but only the one for the sender spins.', () =>
      when(and(equals(message, SPIN), equals(senderId, userIds.item(row))), spin),
    ),
  },
  coins: {
    sprite: 'Coin',
    script: whenReceived(
      JOINED,
      'Each coin has a number, which gives it the same place on every screen.',
      () => {
        waitForShared();
        coin.set(0);
        forever(() => {
          coin.change(1);
          goTo(minus(mod(times(coin, 170), 400), 200), minus(mod(times(coin, 110), 300), 150));
          show();
          waitUntil(or(below(distanceTo('Player'), 30), sharedNames.contains(coinName)));
          hide();
          claimAndWait(coinName, myName);
          when(equals(claimWon, 'yes'), () => broadcast(COIN_WON));
        });
      },
    ),
  },
  'add-to-score': {
    sprite: 'Player',
    script: whenReceived(COIN_WON, 'Each player changes only their own score.', () => {
      readShared(scoreOf(myName));
      setShared(scoreOf(myName), plus(sharedValue, 1));
    }),
  },
  'my-score': {
    sprite: 'Player',
    script: whenReceived(JOINED, 'Say our name and score.', () => forever(() => sayScore(myName))),
  },
  'their-scores': {
    sprite: 'Friend',
    script: whenCloned('Say their name and score.', () => forever(() => sayScore(users.item(row)))),
  },
} satisfies Record<string, Step>;

function face(colour: string): Costume {
  const eyes = '<circle cx="14" cy="16" r="2.5" fill="#fff"/><circle cx="26" cy="16" r="2.5" fill="#fff"/>';
  const smile =
    '<path d="M12 25q8 8 16 0" fill="none" stroke="#fff" stroke-width="2.5" stroke-linecap="round"/>';
  return {
    name: 'face',
    width: 40,
    height: 40,
    drawing: `<circle cx="20" cy="20" r="20" fill="${colour}"/>${eyes}${smile}`,
  };
}

const COIN: Costume = {
  name: 'coin',
  width: 24,
  height: 24,
  drawing: '<circle cx="12" cy="12" r="10" fill="#ffd23f" stroke="#c98f00" stroke-width="3"/>',
};

/** The project once these steps are done. With none, it has the sprites and the blocks that they will need. */
export function firstGame(steps: Step[]): Project {
  const sprite = (name: Step['sprite'], costume: Costume, x: number, blocks: Script[]): Sprite => {
    const scripts = steps.flatMap((step) => (step.sprite === name ? [step.script] : []));
    const own: Column = { heading: `THE ${name.toUpperCase()}'S SCRIPTS GO HERE`, scripts };
    return { name, costumes: [costume], x, y: 0, columns: [own, copiedBlocks(...blocks)] };
  };
  return {
    backdrop: backdrop(''),
    sprites: [
      sprite('Coin', COIN, 120, [waitForShared, claimAndWait]),
      sprite('Friend', face('#e0568a'), 60, [readShared]),
      sprite('Player', face(INK), 0, [joinAs, sharePosition, sendToEveryone, readShared, setShared]),
      cloudpostSprite(),
      pinkBlocks(),
    ],
    monitors: [{ of: users, x: 8, y: 8, width: 120, height: 110 }],
  };
}
