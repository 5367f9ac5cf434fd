import {
  MAX_COORDINATE,
  MAX_COSTUME,
  MAX_NUMBER,
  MAX_NUMBERS,
  type Pose,
  roundPlace,
  wrapDirection,
} from '../../../protocol/motion/pose.ts';
import { GameError } from '../errors.ts';
import type { PoseUpdate } from './types.ts';

const FIRST_POSE = { direction: 90, costume: 1, numbers: [] };

function refuseValue(name: string, rule: string, value: unknown): never {
  const given = typeof value === 'number' || value == null ? String(value) : `of type ${typeof value}`;
  throw new GameError('bad-option', `${name} must be ${rule}, but it is ${given}.`);
}

function checkPlace(name: string, value: number): number {
  if (typeof value === 'number' && Math.abs(value) <= MAX_COORDINATE) return roundPlace(value);
  return refuseValue(name, `a number from -${MAX_COORDINATE} to ${MAX_COORDINATE}`, value);
}

function checkWhole(name: string, value: number, least: number, most: number): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  return refuseValue(name, `a whole number from ${least} to ${most}`, value);
}

function checkNumbers(numbers: readonly number[]): number[] {
  if (!Array.isArray(numbers)) refuseValue('numbers', 'an array', numbers);
  if (numbers.length > MAX_NUMBERS)
    refuseValue('The count of numbers', `at most ${MAX_NUMBERS}`, numbers.length);
  return Array.from(numbers, (number) => checkWhole('Each of the numbers', number, -MAX_NUMBER, MAX_NUMBER));
}

/** The pose as others will see it. */
export function checkPose(update: PoseUpdate, last: Omit<Pose, 'x' | 'y'> = FIRST_POSE): Pose {
  if (typeof update !== 'object' || !update) refuseValue('A pose', 'an object with x and y', update);
  const { x, y, direction = last.direction, costume = last.costume, numbers = last.numbers } = update;
  if (!Number.isFinite(direction)) refuseValue('direction', 'a number of degrees', direction);
  return {
    x: checkPlace('x', x),
    y: checkPlace('y', y),
    direction: wrapDirection(Math.round(direction % 360)),
    costume: checkWhole('costume', costume, 0, MAX_COSTUME),
    numbers: checkNumbers(numbers),
  };
}
