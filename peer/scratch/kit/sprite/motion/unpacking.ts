import { LEAD, SUDDEN_PX_PER_MS } from '../../../../../protocol/motion/coast.ts';
import { MAX_NUMBERS, PER_PIXEL } from '../../../../../protocol/motion/pose.ts';
import { HAS, MAX_STEPS, MOTION_WIDTH, zeroOf } from '../../../../../protocol/motion/records.ts';
import {
  above,
  abs,
  and,
  define,
  equals,
  floor,
  list,
  minus,
  mod,
  not,
  or,
  over,
  plus,
  type Reporter,
  repeat,
  stopIf,
  times,
  until,
  variable,
  when,
} from '../../language/index.ts';
import { atMost, keepBetween } from '../bounds.ts';
import { at, digitsAt, i, piece, read } from '../digits.ts';
import { frame } from '../records.ts';
import { stepUnits, zeroFor } from './numbers.ts';
import {
  AXES,
  findSpareWaypoint,
  first,
  last,
  point,
  waypoint,
  waypointNumbers,
  waypointSpeed,
} from './waypoints.ts';

const heardVariable = (name: string) => variable(`heard ${name}`);

/** The fields at the start of a record, in order. */
export const heard = {
  stamp: heardVariable('stamp'),
  x: heardVariable('x'),
  y: heardVariable('y'),
  direction: heardVariable('direction'),
  costume: heardVariable('costume'),
  teleports: heardVariable('teleports'),
  spacing: heardVariable('spacing'),
  unit: heardVariable('unit'),
  extras: heardVariable('extras'),
  count: heardVariable('count'),
  width: heardVariable('width'),
  numbered: heardVariable('numbered'),
};
const WIDTHS: Record<string, number> = {
  ...MOTION_WIDTH,
  x: MOTION_WIDTH.coordinate,
  y: MOTION_WIDTH.coordinate,
};

export const stepCount = variable('heard steps');
/** In pixels. */
const steps = { x: list('heard steps x'), y: list('heard steps y') };
const numbers = list('heard numbers');
const stepWidth = variable('heard step width');
const speed = variable('heard speed');
const fastest = variable('fastest speed');
const newer = variable('newer waypoint');
const newest = variable('newest waypoint');

const hasDirections = equals(mod(heard.extras, HAS.costumes), HAS.directions);
const hasCostumes = above(mod(heard.extras, 2 * HAS.costumes), HAS.directions);
const PLACE_DIGITS = AXES.length * MOTION_WIDTH.step;

export const unpackPose = define(
  'unpack a pose that ends at (end)',
  'Fills the "heard" variables, and leaves "_at" at the first step. If the record makes no sense, "heard steps" is below 0.',
  (end) => {
    for (const [name, place] of Object.entries(heard)) {
      const width = WIDTHS[name] ?? 1;
      const digits = digitsAt(frame, at, width);
      const isPlace = name === 'x' || name === 'y';
      place.set(isPlace ? over(minus(digits, zeroOf(width)), PER_PIXEL) : plus(digits, 0));
      at.change(width);
    }
    stopIf(or(equals(times(heard.spacing, heard.width), 0), above(heard.count, MAX_NUMBERS)), () =>
      stepCount.set(-1),
    );
    numbers.clear();
    repeat(heard.count, () => {
      read(heard.width);
      numbers.add(minus(piece, zeroFor(heard.width)));
    });
    stepWidth.set(PLACE_DIGITS);
    when(hasDirections, () => stepWidth.change(MOTION_WIDTH.direction));
    when(hasCostumes, () => stepWidth.change(MOTION_WIDTH.costume));
    stepCount.set(floor(over(minus(end, at), stepWidth)));
    atMost(stepCount, MAX_STEPS);
    for (const axis of AXES) steps[axis].clear();
    i.set(at);
    repeat(stepCount, () => {
      AXES.forEach((axis, index) => {
        const digits = digitsAt(frame, i, MOTION_WIDTH.step, index * MOTION_WIDTH.step);
        steps[axis].add(times(minus(digits, zeroOf(MOTION_WIDTH.step)), stepUnits.item(plus(heard.unit, 1))));
      });
      i.change(stepWidth);
    });
  },
);

export const findSpeed = define(
  'find the speed after (newest) (second) (third)',
  'Guesses from the last three steps how fast a player is going now. One hop is not trusted to go on.',
  (newestStep, second, third) => {
    stopIf(equals(abs(newestStep), 0), () => speed.set(0));
    speed.set(over(plus(newestStep, times(LEAD, minus(newestStep, second))), minus(0, heard.spacing)));
    fastest.set(plus(over(times(2, abs(third)), heard.spacing), SUDDEN_PX_PER_MS));
    keepBetween(speed, minus(0, fastest), fastest);
  },
);

export const addWaypoint = define(
  'add what we heard as a waypoint',
  'It goes just before the newer one.',
  () => {
    findSpareWaypoint();
    waypoint.time.item(point).set(heard.stamp);
    for (const name of [...AXES, 'direction', 'costume', 'teleports'] as const)
      waypoint[name].item(point).set(heard[name]);
    for (const axis of AXES) waypointSpeed[axis].item(point).set(0);
    waypointNumbers.forEach((column, index) => {
      column.item(point).set(numbers.item(index + 1));
    });
    waypoint.next.item(point).set(newer);
    newer.set(point);
  },
);

export const stepBack = define(
  'step back',
  'Turns the "heard" variables into the pose of one step earlier.',
  () => {
    i.change(1);
    heard.stamp.change(minus(0, heard.spacing));
    for (const axis of AXES) heard[axis].change(steps[axis].item(i));
    at.change(PLACE_DIGITS);
    for (const [name, isThere] of [
      ['direction', hasDirections],
      ['costume', hasCostumes],
    ] as const) {
      when(isThere, () => {
        heard[name].set(plus(digitsAt(frame, at, MOTION_WIDTH[name]), 0));
        at.change(MOTION_WIDTH[name]);
      });
    }
    when(and(above(i, heard.numbered), equals(heard.teleports, waypoint.teleports.item(last))), () => {
      numbers.clear();
      for (const column of waypointNumbers) numbers.add(column.item(last));
    });
  },
);

export const queueWaypoints = define(
  'queue the new waypoints',
  "The record's own pose is the newest. Its steps lead back from there, and we follow them as far as what we had already.",
  () => {
    newer.set(0);
    addWaypoint();
    newest.set(point);
    for (const axis of AXES) {
      findSpeed(steps[axis].item(1), steps[axis].item(2), steps[axis].item(3));
      waypointSpeed[axis].item(newest).set(speed);
    }
    i.set(0);
    const isKnown: Reporter = and(
      above(last, 0),
      not(above(minus(heard.stamp, heard.spacing), waypoint.time.item(last))),
    );
    until(or(equals(i, stepCount), isKnown), () => {
      stepBack();
      addWaypoint();
    });
    when(
      equals(last, 0),
      () => first.set(newer),
      () => waypoint.next.item(last).set(newer),
    );
    last.set(newest);
  },
);
