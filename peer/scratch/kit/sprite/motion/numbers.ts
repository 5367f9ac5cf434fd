import { PER_PIXEL } from '../../../../../protocol/motion/pose.ts';
import { STEP_UNITS } from '../../../../../protocol/motion/records.ts';
import { list, mathOf, minus, mod, over, type Reporter, round, type Value } from '../../language/index.ts';

/** The same direction, above -180 and up to 180. For a difference of directions, that is the short way round. */
export const wrapped = (degrees: Value): Reporter => minus(180, mod(minus(180, degrees), 360));

/** What stands for 0 in a signed field of that many digits. */
export const zeroFor = (width: Value): Reporter => round(over(mathOf('10 ^', width), 2));

/** In pixels. */
export const stepUnits = list(
  'step units',
  'sprite',
  STEP_UNITS.map((hundredths) => hundredths / PER_PIXEL),
);
