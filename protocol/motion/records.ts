import { pad } from '../wire/digits.ts';
import { type Fields, KIND, type RecordKind, WIDTH } from '../wire/fields.ts';
import { MAX_NUMBERS, PER_PIXEL, type Pose, wrapDirection } from './pose.ts';

export const MOTION_WIDTH = {
  stamp: 6,
  coordinate: 8,
  direction: 3,
  costume: 3,
  spacing: 3,
  step: 2,
} as const;
export const STAMP_MODULUS = 10 ** MOTION_WIDTH.stamp;
/** What 1 in a step may stand for, in hundredths. */
export const STEP_UNITS = [1, 3, 10, 30, 100, 200, 500, 1500, 5000, 20_000] as const;
export const LONGEST_STEP = 49;
export const MAX_STEPS = 9;
export const HAS = { directions: 1, costumes: 2 } as const;

/** One spacing further into the past. `dx` and `dy` lead there from the step before, in the record's unit. */
export type Step = { dx: number; dy: number; direction: number; costume: number };

export interface MotionRecord extends Pose {
  type: 'motion';
  /** When the writer had this pose, on its own clock, modulo `STAMP_MODULUS`. */
  stampMs: number;
  teleports: number;
  spacingMs: number;
  /** An index into `STEP_UNITS`. */
  unit: number;
  /** How many of the steps had these numbers already. */
  numberedSteps: number;
  steps: Step[];
}

/** Asks those who stand still for their poses. With no aliases, it asks everyone. */
export type MotionQueryRecord = { type: 'motion-query'; aliases: number[] };

/** Half of the field's range stands for 0, so that blocks need only subtract. */
export const zeroOf = (width: number): number => 10 ** width / 2;
const padSigned = (value: number, width: number): string => pad(value + zeroOf(width), width);
const readSigned = (body: Fields, width: number): number => body.number(width) - zeroOf(width);

const padDirection = (degrees: number): string => pad((degrees + 360) % 360, MOTION_WIDTH.direction);
const readDirection = (body: Fields): number => wrapDirection(body.number(MOTION_WIDTH.direction));

function encodeMotion(record: MotionRecord): string {
  const { numbers, steps } = record;
  const hasDirections = steps.some(({ direction }) => direction !== record.direction);
  const hasCostumes = steps.some(({ costume }) => costume !== record.costume);
  const numberWidth = String(2 * Math.max(0, ...numbers.map(Math.abs))).length;
  return [
    pad(record.stampMs, MOTION_WIDTH.stamp),
    padSigned(Math.round(record.x * PER_PIXEL), MOTION_WIDTH.coordinate),
    padSigned(Math.round(record.y * PER_PIXEL), MOTION_WIDTH.coordinate),
    padDirection(record.direction),
    pad(record.costume, MOTION_WIDTH.costume),
    record.teleports,
    pad(record.spacingMs, MOTION_WIDTH.spacing),
    record.unit,
    (hasDirections ? HAS.directions : 0) + (hasCostumes ? HAS.costumes : 0),
    numbers.length,
    numberWidth,
    record.numberedSteps,
    ...numbers.map((number) => padSigned(number, numberWidth)),
    ...steps.flatMap(({ dx, dy, direction, costume }) => [
      padSigned(dx, MOTION_WIDTH.step),
      padSigned(dy, MOTION_WIDTH.step),
      hasDirections ? padDirection(direction) : '',
      hasCostumes ? pad(costume, MOTION_WIDTH.costume) : '',
    ]),
  ].join('');
}

function decodeMotion(body: Fields): MotionRecord {
  const stampMs = body.number(MOTION_WIDTH.stamp);
  const x = readSigned(body, MOTION_WIDTH.coordinate) / PER_PIXEL;
  const y = readSigned(body, MOTION_WIDTH.coordinate) / PER_PIXEL;
  const direction = readDirection(body);
  const costume = body.number(MOTION_WIDTH.costume);
  const teleports = body.number(1);
  const spacingMs = body.number(MOTION_WIDTH.spacing);
  const unit = body.number(1);
  const has = body.number(1);
  const numberCount = body.number(1);
  const numberWidth = body.number(1);
  const numberedSteps = body.number(1);
  if (spacingMs === 0 || numberWidth === 0 || numberCount > MAX_NUMBERS) throw new RangeError('bad motion');
  const numbers: number[] = [];
  while (numbers.length < numberCount) numbers.push(readSigned(body, numberWidth));
  const steps: Step[] = [];
  while (!body.done && steps.length < MAX_STEPS) {
    steps.push({
      dx: readSigned(body, MOTION_WIDTH.step),
      dy: readSigned(body, MOTION_WIDTH.step),
      direction: has & HAS.directions ? readDirection(body) : direction,
      costume: has & HAS.costumes ? body.number(MOTION_WIDTH.costume) : costume,
    });
  }
  return {
    type: 'motion',
    stampMs,
    x,
    y,
    direction,
    costume,
    teleports,
    spacingMs,
    unit,
    numberedSteps,
    numbers,
    steps,
  };
}

const motionKind: RecordKind<MotionRecord> = {
  type: 'motion',
  codes: [KIND.motion],
  encode: encodeMotion,
  decode: decodeMotion,
  watch({ x, y, direction, costume, numbers }, writer) {
    const own = numbers.length > 0 ? `, with numbers ${numbers.join(', ')}` : '';
    const words = `is at ${x}, ${y}, pointing ${direction}, in costume ${costume}${own}`;
    if (writer.isNews('motion', words)) writer.report('motion', words, { x, y, direction, costume, numbers });
  },
};

const motionQueryKind: RecordKind<MotionQueryRecord> = {
  type: 'motion-query',
  codes: [KIND.motionQuery],
  encode: ({ aliases }) => aliases.join(''),
  decode(body) {
    const aliases: number[] = [];
    while (!body.done) aliases.push(body.fullNumber(WIDTH.alias));
    return { type: 'motion-query', aliases };
  },
  watch({ aliases }, writer) {
    const whom = aliases.length === 0 ? 'everyone' : `${aliases.length} of the others`;
    if (writer.isNews('motion-query', `${aliases}`))
      writer.report('motion-query', `asks ${whom} for their positions`, { aliases });
  },
};

export const MOTION_KINDS = [motionKind, motionQueryKind] as const;
