import {
  above,
  abs,
  and,
  below,
  changeX,
  changeY,
  costumeNumber,
  define,
  differs,
  direction,
  equals,
  forever,
  goTo,
  goToSprite,
  isMouseDown,
  isPressed,
  minus,
  mouseX,
  mouseY,
  nextCostume,
  not,
  or,
  plus,
  pointIn,
  type Reporter,
  random,
  repeat,
  round,
  type Sprite,
  setX,
  setY,
  startSound,
  times,
  type Value,
  variable,
  wear,
  when,
  whenFlagClicked,
  whenKeyPressed,
  xPosition,
  yPosition,
} from '../../language/index.ts';
import { sharePosition, userX, userY } from '../../sprite/motion/public.ts';
import { copiedBlocks } from '../../sprite/public.ts';
import { SOUNDS } from '../sounds.ts';
import { ARROW, CRITTERS, GROUND_Y, PLATFORM_WIDTH, TRAMPOLINE } from './art.ts';
import { platformKinds, platformX, platformY } from './level.ts';

export const PLAYER = 'Player';
const EDGE = 228;
const HEAD_HEIGHT = 24;

const speedX = variable('speed x');
const speedY = variable('speed y');
const lastY = variable('last y');
const row = variable('row');

const run = define('run', 'Try a bigger number than 1.3!', () => {
  when(isPressed('right arrow'), () => speedX.change(1.3));
  when(isPressed('left arrow'), () => speedX.change(-1.3));
  when(isMouseDown, followFinger);
  speedX.set(times(speedX, 0.8));
  changeX(round(speedX));
  when(above(xPosition, EDGE), () => setX(EDGE));
  when(below(xPosition, -EDGE), () => setX(-EDGE));
  pointIn(plus(90, times(3, round(speedX))));
});

const followFinger = define(
  'run towards the mouse',
  'On a tablet, hold a finger where you want to go.',
  () => {
    when(above(mouseX, plus(xPosition, 10)), () => speedX.change(1.3));
    when(below(mouseX, minus(xPosition, 10)), () => speedX.change(-1.3));
  },
);

const leap = define('leap (speed) with sound (sound)', 'The speed is in steps a frame.', (speed, sound) => {
  speedY.set(speed);
  startSound(sound);
});

const jump = define('jump', 'Try a bigger number than 12!', () => leap(12, SOUNDS.jump.name));

const standAt = define('stand at (height)', 'We can only jump while we are standing.', (height) => {
  setY(height);
  speedY.set(0);
  when(or(isPressed('up arrow'), isPressed('space')), jump, () =>
    when(and(isMouseDown, above(mouseY, plus(height, 45))), jump),
  );
});

const fellPast = (y: Value): Reporter => and(below(yPosition, y), not(below(lastY, y)));
const isWithin = (reach: number, x: Value): Reporter => below(abs(minus(xPosition, x)), reach);

const land = define('land on platforms', 'You can jump up through one, but not fall through it.', () => {
  row.set(0);
  repeat(platformX.length, () => {
    row.change(1);
    when(isWithin(PLATFORM_WIDTH / 2 + 6, platformX.item(row)), () =>
      when(fellPast(platformY.item(row)), () => {
        standAt(platformY.item(row));
        when(equals(platformKinds.item(row), TRAMPOLINE.name), () => leap(20, SOUNDS.boing.name));
      }),
    );
  });
});

const fall = define(
  'fall',
  'Try -0.5, for the gravity of a smaller planet. The down arrow drops you through things.',
  () => {
    lastY.set(yPosition);
    speedY.change(-1);
    changeY(speedY);
    when(below(yPosition, GROUND_Y), () => standAt(GROUND_Y));
    when(and(below(speedY, 0), not(isPressed('down arrow'))), () => {
      land();
      bounce();
    });
  },
);

const bounce = define('bounce on heads', 'Land on a friend for a lift.', () => {
  row.set(0);
  repeat(userX.length, () => {
    row.change(1);
    when(isWithin(16, userX.item(row)), () =>
      when(and(differs(userY.item(row), ''), fellPast(plus(userY.item(row), HEAD_HEIGHT))), () =>
        leap(14, SOUNDS.boing.name),
      ),
    );
  });
});

const live = whenFlagClicked('The last block is all that it takes for the others to see you.', () => {
  wear(random(1, CRITTERS.length));
  goTo(random(-200, 200), GROUND_Y);
  speedX.set(0);
  speedY.set(0);
  forever(() => {
    run();
    fall();
    sharePosition(xPosition, yPosition, direction, costumeNumber);
  });
});

const dressUp = whenKeyPressed(
  'c',
  'If you draw a new costume, give the Others sprite a copy too.',
  nextCostume,
);

export const player: Sprite = {
  name: PLAYER,
  costumes: CRITTERS,
  sounds: [SOUNDS.jump, SOUNDS.boing],
  x: 0,
  y: GROUND_Y,
  columns: [
    {
      heading: 'YOU\nStart here! Change a number, and see what happens.',
      scripts: [live, run, followFinger, dressUp],
    },
    { heading: 'JUMPING', scripts: [jump, fall, standAt, leap] },
    { heading: 'LANDING', scripts: [land, bounce] },
    copiedBlocks(sharePosition),
  ],
};

export const arrow: Sprite = {
  name: 'Arrow',
  costumes: [ARROW],
  x: 0,
  y: GROUND_Y,
  columns: [
    {
      heading: 'THE ARROW',
      scripts: [whenFlagClicked('This shows which one is you.', () => forever(() => goToSprite(PLAYER)))],
    },
  ],
};
