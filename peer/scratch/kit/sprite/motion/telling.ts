import { ANSWER_PAUSE_MS, REPEAT } from '../../../../../protocol/motion/own-motion.ts';
import { PER_PIXEL } from '../../../../../protocol/motion/pose.ts';
import {
  HAS,
  LONGEST_STEP,
  MOTION_WIDTH,
  STAMP_MODULUS,
  zeroOf,
} from '../../../../../protocol/motion/records.ts';
import { KIND } from '../../../../../protocol/wire/fields.ts';
import {
  above,
  abs,
  and,
  below,
  define,
  differs,
  equals,
  floor,
  join,
  length,
  list,
  minus,
  mod,
  not,
  or,
  over,
  plus,
  type Reporter,
  repeat,
  round,
  stopIf,
  times,
  until,
  type Value,
  variable,
  when,
} from '../../language/index.ts';
import { atLeast, atMost, keepBetween } from '../bounds.ts';
import { i, pad, piece } from '../digits.ts';
import { countUp } from '../loops.ts';
import { users } from '../public.ts';
import { addRecord, RECORD_HEADER_DIGITS, room } from '../records.ts';
import { mustWrite } from '../segments.ts';
import { nowMs } from '../time.ts';
import { stepUnits, wrapped } from './numbers.ts';
import { planSteps, planTurn, spacing, stepsWanted } from './pace.ts';
import { addToTrail, changedAt, hasPose, isIdle, numbersChangedAt, own, poseIsNew, trail } from './trail.ts';
import { AXES } from './waypoints.ts';

export const isAsked = variable('pose is asked for', 'sprite', 'no');
const toldAt = variable('pose told at');
const toldStamp = variable('told stamp', 'sprite', -1);
const repeatPause = variable('repeat pause');

/** Where we were 1, 2, 3... spacings before the newest pose. */
const past = {
  x: list('past x'),
  y: list('past y'),
  direction: list('past direction'),
  costume: list('past costume'),
};
const reached = { x: variable('step reaches x'), y: variable('step reaches y') };
const digits = variable('motion digits', 'sprite', '');
const time = variable('past time');
const share = variable('past share');
const longest = variable('longest step');
const unit = variable('own unit');
const step = variable('own step');
const extras = { direction: variable('steps turn'), costume: variable('steps change costume') };

const stamp = trail.time.item(1);
const unitPx = stepUnits.item(plus(unit, 1));

function clearPast(): void {
  for (const one of Object.values(past)) one.clear();
}

export const addDigits = define(
  'add (number) as (width) motion digits',
  'Makes the record one field longer.',
  (number, width) => {
    pad(number, width);
    digits.set(join(digits, piece));
  },
);

export const lookBack = define(
  'look back along the trail',
  'Fills the "past" lists with where we were at even steps back in time. A player who has been standing still needs none.',
  () => {
    clearPast();
    longest.set(0);
    for (const one of Object.values(extras)) one.set(0);
    stopIf(above(minus(stamp, changedAt), times(stepsWanted, spacing)));
    for (const axis of AXES) reached[axis].set(own[axis]);
    time.set(stamp);
    i.set(1);
    repeat(stepsWanted, () => {
      time.change(minus(0, spacing));
      stopIf(below(time, trail.time.item(trail.time.length)));
      until(not(above(trail.time.item(i), time)), () => i.change(1));
      const change = (name: keyof typeof trail): Reporter =>
        minus(trail[name].item(minus(i, 1)), trail[name].item(i));
      share.set(over(minus(time, trail.time.item(i)), change('time')));
      for (const axis of AXES) {
        step.set(plus(trail[axis].item(i), times(share, change(axis))));
        past[axis].add(step);
        atLeast(longest, abs(minus(step, reached[axis])));
        reached[axis].set(step);
      }
      step.set(mod(round(plus(trail.direction.item(i), times(share, wrapped(change('direction'))))), 360));
      past.direction.add(step);
      past.costume.add(trail.costume.item(i));
      when(differs(step, own.direction), () => extras.direction.set(HAS.directions));
      when(differs(trail.costume.item(i), own.costume), () => extras.costume.set(HAS.costumes));
    });
  },
);

export const chooseUnit = define(
  'choose a unit for the steps',
  'A step has only two digits each way, so a fast player measures in bigger units.',
  () => {
    unit.set(0);
    // Making up for the rounding of the step before may take the last unit.
    until(below(longest, times(LONGEST_STEP - 1, unitPx)), () => {
      stopIf(equals(plus(unit, 1), stepUnits.length), clearPast);
      unit.change(1);
    });
  },
);

export const addSteps = define(
  'add the steps',
  'Each step starts where a reader will think that the last one ended, so rounding never adds up. 50 means no move.',
  () => {
    for (const axis of AXES) reached[axis].set(own[axis]);
    countUp(i, past.x.length, () => {
      for (const axis of AXES) {
        step.set(round(over(minus(past[axis].item(i), reached[axis]), unitPx)));
        reached[axis].change(times(step, unitPx));
        addDigits(plus(step, zeroOf(MOTION_WIDTH.step)), MOTION_WIDTH.step);
      }
      for (const name of ['direction', 'costume'] as const)
        when(above(extras[name], 0), () => addDigits(past[name].item(i), MOTION_WIDTH[name]));
    });
  },
);

export const describePose = define(
  'make the motion digits',
  'A motion record holds the time, our pose, our numbers, and the steps that led here. The steps fill in for frames that a reader has missed.',
  () => {
    const append = (...values: [Value, ...Value[]]): void => digits.set(join(digits, ...values));
    planSteps();
    lookBack();
    chooseUnit();
    digits.set('');
    addDigits(mod(stamp, STAMP_MODULUS), MOTION_WIDTH.stamp);
    for (const axis of AXES)
      append(plus(round(times(own[axis], PER_PIXEL)), zeroOf(MOTION_WIDTH.coordinate)));
    addDigits(own.direction, MOTION_WIDTH.direction);
    addDigits(own.costume, MOTION_WIDTH.costume);
    append(own.teleports);
    addDigits(spacing, MOTION_WIDTH.spacing);
    append(unit, plus(extras.direction, extras.costume));
    step.set(floor(over(minus(stamp, numbersChangedAt), spacing)));
    keepBetween(step, 0, past.x.length);
    append(over(length(own.numbers), own.numberWidth), own.numberWidth, step, own.numbers);
    addSteps();
  },
);

export const tellPose = define(
  'add our pose if it is due',
  'A new pose goes at once. Nobody says that it arrived, so we repeat it, more and more rarely, and whenever someone asks.',
  () => {
    stopIf(or(not(hasPose), equals(users.length, 0)));
    repeatPause.set(times(REPEAT.perStillMs, minus(toldAt, changedAt)));
    atMost(repeatPause, REPEAT.rarestMs);
    when(equals(isAsked, 'yes'), () => atMost(repeatPause, ANSWER_PAUSE_MS));
    stopIf(and(equals(poseIsNew, 'no'), below(minus(nowMs, toldAt), repeatPause)));
    when(isIdle, () => addToTrail(nowMs));
    stopIf(equals(stamp, toldStamp));
    describePose();
    stopIf(below(room, plus(length(digits), RECORD_HEADER_DIGITS)));
    addRecord(KIND.motion, digits);
    mustWrite.set('yes');
    poseIsNew.set('no');
    isAsked.set('no');
    toldAt.set(nowMs);
    toldStamp.set(stamp);
    planTurn();
  },
);
