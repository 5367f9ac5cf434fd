export interface Sample {
  readonly atMs: number;
  readonly lagMs: number;
}

/** A lag that changes steadily, as it does between two drifting clocks. */
export interface Line {
  readonly atMs: number;
  readonly lagMs: number;
  readonly slope: number;
}

/** Until the samples span long enough to say otherwise, two clocks are taken to differ by about this. */
const LIKELY_SLOPE = 200e-6;
const MAX_SLOPE = 2000e-6;
const MAX_POWER = 8;
/** Stamps are whole milliseconds, so even a perfect link shows this much jitter. */
const MIN_JITTER_MS = 0.5;

export function lagAt(line: Line, atMs: number): number {
  return line.lagMs + line.slope * (atMs - line.atMs);
}

function meanOf(samples: readonly Sample[], value: (sample: Sample) => number): number {
  let sum = 0;
  for (const sample of samples) sum += value(sample);
  return sum / samples.length;
}

/** For a small whole power. With `**` instead, fitting takes several times as long. */
function raised(base: number, power: number): number {
  let product = 1;
  for (let left = power; left > 0; left--) product *= base;
  return product;
}

function moment(samples: readonly Sample[], line: Line, power: number): number {
  return meanOf(samples, ({ atMs, lagMs }) => raised(Math.abs(lagMs - lagAt(line, atMs)), power));
}

/** One Newton step towards the line with the least sum of |error| to that power. */
function refine(samples: readonly Sample[], line: Line, power: number): Line {
  const scaleMs = Math.max(moment(samples, line, power) ** (1 / power), MIN_JITTER_MS);
  let [pullLag, pullSlope] = [0, -line.slope / LIKELY_SLOPE ** 2];
  let [stiffLag, stiffBoth, stiffSlope] = [0, 0, 1 / LIKELY_SLOPE ** 2];
  for (const { atMs, lagMs } of samples) {
    const errorMs = lagMs - lagAt(line, atMs);
    const ageMs = atMs - line.atMs;
    const weight = Math.max(raised(Math.abs(errorMs / scaleMs), power - 2), 1e-3) / (scaleMs * scaleMs);
    pullLag += weight * errorMs;
    pullSlope += weight * errorMs * ageMs;
    stiffLag += weight * (power - 1);
    stiffBoth += weight * (power - 1) * ageMs;
    stiffSlope += weight * (power - 1) * ageMs * ageMs;
  }
  const determinant = stiffLag * stiffSlope - stiffBoth ** 2;
  const slope = line.slope + (pullSlope * stiffLag - pullLag * stiffBoth) / determinant;
  return {
    atMs: line.atMs,
    lagMs: line.lagMs + (pullLag * stiffSlope - pullSlope * stiffBoth) / determinant,
    slope: Math.min(Math.max(slope, -MAX_SLOPE), MAX_SLOPE),
  };
}

/**
 * Averages one or more samples into a line. Jitter with a long tail gets plain least squares. Jitter with
 * hard edges and no tail (a low kurtosis) says most at those edges, so there they get more weight.
 */
export function fitLine(samples: readonly Sample[]): Line & { jitterMs: number } {
  const level = { atMs: meanOf(samples, (s) => s.atMs), lagMs: meanOf(samples, (s) => s.lagMs), slope: 0 };
  let line = refine(samples, refine(samples, level, 2), 2);
  const variance = Math.max(moment(samples, line, 2), MIN_JITTER_MS ** 2);
  const kurtosis = moment(samples, line, 4) / variance ** 2;
  // A bell curve has a kurtosis of 3, and an even spread 1.8. In between the power rises by steps, since
  // the two directions are fitted on different peers, and only errors that they share cancel out.
  const power = Math.min(Math.round(2 + 7 * (3 - kurtosis)), MAX_POWER);
  if (samples.length >= 30 && power > 2) {
    for (let step = 0; step < 5; step++) line = refine(samples, line, power);
  }
  return { ...line, jitterMs: Math.sqrt(variance) };
}
