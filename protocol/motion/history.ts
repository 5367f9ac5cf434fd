import { speedOf } from './coast.ts';
import { type Keyframe, PER_PIXEL, sameNumbers, samePose, wrapDirection } from './pose.ts';
import { LONGEST_STEP, type MotionRecord, STAMP_MODULUS, STEP_UNITS, type Step } from './records.ts';
import type { Trail } from './trail.ts';

/** The newest pose of a trail, and up to `stepCount` earlier ones. */
export function recordOf(trail: Trail, spacingMs: number, stepCount: number): MotionRecord {
  const { newest } = trail;
  const past: Keyframe[] = [];
  while (past.length < stepCount) {
    const keyframe = trail.at(newest.atMs - (past.length + 1) * spacingMs);
    if (!keyframe) break;
    past.push(keyframe);
  }
  if (past.every((keyframe) => samePose(keyframe, newest))) past.length = 0;
  let unit = 0;
  let steps = stepsOf(newest, past, unit);
  while (steps.length < past.length && unit < STEP_UNITS.length - 1) steps = stepsOf(newest, past, ++unit);
  const changeAt = past.findIndex((keyframe) => !sameNumbers(keyframe, newest));
  const { atMs, ...pose } = newest;
  const stampMs = ((Math.round(atMs) % STAMP_MODULUS) + STAMP_MODULUS) % STAMP_MODULUS;
  return {
    type: 'motion',
    ...pose,
    stampMs,
    spacingMs,
    unit,
    numberedSteps: changeAt < 0 ? past.length : changeAt,
    steps,
  };
}

/** As many steps as fit that unit. Each starts where the reader will think the last ended, so rounding never adds up. */
function stepsOf({ x, y }: Keyframe, past: Keyframe[], unit: number): Step[] {
  const unitPx = (STEP_UNITS[unit] as number) / PER_PIXEL;
  const steps: Step[] = [];
  for (const keyframe of past) {
    const [dx, dy] = [Math.round((keyframe.x - x) / unitPx), Math.round((keyframe.y - y) / unitPx)];
    if (Math.max(Math.abs(dx), Math.abs(dy)) > LONGEST_STEP) break;
    steps.push({
      dx,
      dy,
      direction: wrapDirection(Math.round(keyframe.direction)),
      costume: keyframe.costume,
    });
    x += dx * unitPx;
    y += dy * unitPx;
  }
  return steps;
}

/** The newest keyframe of a record has a speed, at which to coast past it. */
export interface Waypoint extends Keyframe {
  readonly speedX: number;
  readonly speedY: number;
}

/** Those of a record's poses that are later than `known`, oldest first. `stampMs` is its stamp, unwrapped. */
export function waypointsOf(record: MotionRecord, stampMs: number, known?: Keyframe): Waypoint[] {
  const { steps, spacingMs, teleports } = record;
  const unit = STEP_UNITS[record.unit] as number;
  const earlierNumbers = (known?.teleports === teleports ? known : record).numbers;
  const waypoints: Waypoint[] = [];
  let [x, y] = [Math.round(record.x * PER_PIXEL), Math.round(record.y * PER_PIXEL)];
  for (let age = 0; age <= steps.length && stampMs - age * spacingMs > (known?.atMs ?? -Infinity); age++) {
    const { direction, costume } = steps[age - 1] ?? record;
    waypoints.unshift({
      atMs: stampMs - age * spacingMs,
      x: x / PER_PIXEL,
      y: y / PER_PIXEL,
      direction,
      costume,
      numbers: age > record.numberedSteps ? earlierNumbers : record.numbers,
      teleports,
      speedX: age === 0 ? speedOf(record, 'dx') : 0,
      speedY: age === 0 ? speedOf(record, 'dy') : 0,
    });
    x += unit * (steps[age]?.dx ?? 0);
    y += unit * (steps[age]?.dy ?? 0);
  }
  return waypoints;
}
