import { MAX_COORDINATE, MAX_COSTUME, MAX_NUMBER, PER_PIXEL } from '../../../../../protocol/motion/pose.ts';
import {
  FRAME_MEMORY_MS,
  LONGEST_FRAME_MS,
  SHORTEST_FRAME_MS,
  SLOW_FRAME_MS,
  TELEPORT,
  USUAL_FRAME_MS,
} from '../../../../../protocol/motion/trail.ts';
import {
  above,
  abs,
  and,
  below,
  define,
  differs,
  equals,
  join,
  length,
  list,
  mathOf,
  minus,
  mod,
  or,
  over,
  plus,
  type Reporter,
  round,
  stopIf,
  times,
  type Value,
  variable,
  when,
} from '../../language/index.ts';
import { atLeast, keepBetween } from '../bounds.ts';
import { i, pad, piece } from '../digits.ts';
import { countUp } from '../loops.ts';
import { nowMs } from '../time.ts';
import { zeroFor } from './numbers.ts';
import { AXES } from './waypoints.ts';

/** Enough for a record's steps at any frame rate, since poses that come too close together replace one another. */
const MAX_POSES = 80;
const USUAL_MS = Math.round(USUAL_FRAME_MS);
const FRAMES_AVERAGED = 10;

/** Our own recent poses, newest first, back to the last teleport. */
export const trail = {
  time: list('trail time'),
  x: list('trail x'),
  y: list('trail y'),
  direction: list('trail direction'),
  costume: list('trail costume'),
};
export const own = {
  x: variable('own x'),
  y: variable('own y'),
  direction: variable('own direction'),
  costume: variable('own costume'),
  teleports: variable('own teleports'),
  numbers: variable('own number digits', 'sprite', ''),
  numberWidth: variable('own number width', 'sprite', 1),
};
export const hasPose = above(trail.time.length, 0);
export const poseIsNew = variable('pose is new', 'sprite', 'no');
export const changedAt = variable('pose changed at');
export const numbersChangedAt = variable('numbers changed at');
export const isTeleport = variable('is a teleport', 'sprite', 'no');
export const meanPause = variable('mean pose pause', 'sprite', USUAL_MS);

const givenAt = variable('pose given at');
const pause = variable('pose pause');
const longPause = variable('long pose pause');
const speed = { x: variable('own speed x'), y: variable('own speed y') };
const move = { x: variable('own move x'), y: variable('own move y') };
const limit = variable('longest glide');
const numbers = list('own numbers');
const lastNumbers = variable('last numbers', 'sprite', '');

const LOOKS = [...AXES, 'direction', 'costume'] as const;
const hypot = (a: Value, b: Value): Reporter => mathOf('sqrt', plus(times(a, a), times(b, b)));

/** A game that has given no pose for this long has left its player standing. */
export const isIdle = above(minus(nowMs, givenAt), plus(times(1.5, longPause), USUAL_MS));

function clearTrail(): void {
  for (const one of Object.values(trail)) one.clear();
}

function noteChange(): void {
  poseIsNew.set('yes');
  changedAt.set(nowMs);
}

export function forgetOwnPose(): void {
  clearTrail();
  own.numbers.set('');
  lastNumbers.set('');
  isTeleport.set('no');
}

export const addToTrail = define(
  'add our pose to the trail at (time)',
  'The "trail" lists remember where we have just been, newest first.',
  (time) => {
    const drop = (index: number): void => {
      for (const one of Object.values(trail)) one.delete(index);
    };
    when(
      and(
        above(trail.time.length, 1),
        below(minus(trail.time.item(1), trail.time.item(2)), SHORTEST_FRAME_MS),
      ),
      () => drop(1),
    );
    trail.time.insert(1, time);
    for (const name of LOOKS) trail[name].insert(1, own[name]);
    drop(MAX_POSES + 1);
  },
);

export const timePose = define(
  'time the pose',
  'Learns how often the game shares its position. After a long pause, the player was standing still until a frame ago.',
  () => {
    pause.set(minus(nowMs, givenAt));
    givenAt.set(nowMs);
    stopIf(equals(trail.time.length, 0), () => {
      pause.set(0);
      longPause.set(SLOW_FRAME_MS);
    });
    stopIf(above(pause, LONGEST_FRAME_MS), () => {
      when(below(trail.time.item(1), minus(nowMs, USUAL_MS)), () => addToTrail(minus(nowMs, USUAL_MS)));
      for (const axis of AXES) speed[axis].set(0);
      pause.set(USUAL_MS);
      longPause.set(USUAL_MS);
    });
    stopIf(equals(pause, 0));
    when(equals(longPause, SLOW_FRAME_MS), () => longPause.set(pause));
    longPause.set(times(longPause, minus(1, over(pause, FRAME_MEMORY_MS))));
    atLeast(longPause, pause);
    meanPause.change(over(minus(pause, meanPause), FRAMES_AVERAGED));
  },
);

export const spotTeleport = define(
  'spot a teleport',
  'A move is a teleport if it is long, and ends far from where the last move was leading.',
  () => {
    for (const axis of AXES) move[axis].set(minus(own[axis], trail[axis].item(1)));
    limit.set(plus(TELEPORT.px, times(TELEPORT.morePxPerMs, pause)));
    when(above(hypot(move.x, move.y), limit), () => {
      atLeast(limit, over(hypot(move.x, move.y), 2));
      const surprise = (axis: 'x' | 'y'): Reporter => minus(move[axis], times(speed[axis], pause));
      when(above(hypot(surprise('x'), surprise('y')), limit), () => isTeleport.set('yes'));
    });
    when(above(pause, 0), () => {
      for (const axis of AXES) speed[axis].set(over(move[axis], pause));
    });
  },
);

export const takePose = define(
  'take our pose (x) (y) (direction) (costume)',
  `A pose is a position, a direction and a costume. Positions are kept to hundredths, and to within ${MAX_COORDINATE} of the middle.`,
  (x, y, direction, costume) => {
    timePose();
    for (const [place, given] of [
      [own.x, x],
      [own.y, y],
    ] as const) {
      place.set(over(round(times(given, PER_PIXEL)), PER_PIXEL));
      keepBetween(place, -MAX_COORDINATE, MAX_COORDINATE);
    }
    own.direction.set(round(mod(round(direction), 360)));
    own.costume.set(round(costume));
    keepBetween(own.costume, 0, MAX_COSTUME);
    const hasChanged = (name: (typeof LOOKS)[number]): Reporter => differs(own[name], trail[name].item(1));
    when(
      LOOKS.map(hasChanged).reduce((any, one) => or(any, one)),
      noteChange,
    );
    spotTeleport();
    when(equals(isTeleport, 'yes'), () => {
      isTeleport.set('no');
      own.teleports.set(mod(plus(own.teleports, 1), 10));
      clearTrail();
    });
    addToTrail(nowMs);
  },
);

export const takeNumbers = define(
  'take our numbers (first) (second) (third)',
  'They all get as many digits as the largest needs. Adding 5, 50, 500 or so on makes room for those below zero.',
  (...given: [Reporter, Reporter, Reporter]) => {
    const all = join(round(given[0]), ' ', round(given[1]), ' ', round(given[2]));
    stopIf(equals(all, lastNumbers));
    lastNumbers.set(all);
    numbers.clear();
    for (const one of given) numbers.add(round(one));
    const eachNumber = (body: () => void): void => countUp(i, numbers.length, body);
    own.numberWidth.set(1);
    eachNumber(() => {
      keepBetween(numbers.item(i), -MAX_NUMBER, MAX_NUMBER);
      atLeast(own.numberWidth, length(times(2, abs(numbers.item(i)))));
    });
    own.numbers.set('');
    eachNumber(() => {
      pad(plus(numbers.item(i), zeroFor(own.numberWidth)), own.numberWidth);
      own.numbers.set(join(own.numbers, piece));
    });
    numbersChangedAt.set(nowMs);
    noteChange();
  },
);
