/** Where a player is, and how they look. */
export interface Pose {
  readonly x: number;
  readonly y: number;
  /** In degrees, above -180 and up to 180, as in Scratch. */
  readonly direction: number;
  readonly costume: number;
  /** Whole numbers of the game's own, such as a level or a colour. */
  readonly numbers: readonly number[];
}

/** A pose at one moment of its player's clock. */
export interface Keyframe extends Pose {
  readonly atMs: number;
  /** Counts teleports, modulo 10. Nothing glides between two keyframes that differ in it. */
  readonly teleports: number;
}

/** Places are kept to hundredths. */
export const PER_PIXEL = 100;
export const MAX_COORDINATE = 400_000;
export const MAX_COSTUME = 999;
export const MAX_NUMBERS = 6;
export const MAX_NUMBER = 99_999_999;

/** The same direction, above -180 and up to 180. */
export const wrapDirection = (degrees: number): number => degrees - 360 * Math.ceil((degrees - 180) / 360);

/** Adding 0 turns -0 into 0. */
export const roundPlace = (px: number): number => Math.round(px * PER_PIXEL) / PER_PIXEL + 0;

export const sameNumbers = (a: Pose, b: Pose): boolean =>
  a.numbers.length === b.numbers.length && a.numbers.every((number, at) => number === b.numbers[at]);

export const samePose = (a: Pose, b: Pose): boolean =>
  a.x === b.x && a.y === b.y && a.direction === b.direction && a.costume === b.costume && sameNumbers(a, b);

/** The place and the direction glide from `before` to `after`. The rest stays as it was. */
export function interpolate(before: Keyframe, after: Keyframe, atMs: number): Keyframe {
  const share = (atMs - before.atMs) / (after.atMs - before.atMs);
  return {
    ...before,
    atMs,
    x: before.x + share * (after.x - before.x),
    y: before.y + share * (after.y - before.y),
    direction: before.direction + share * wrapDirection(after.direction - before.direction),
  };
}

/** Clamps to the range from `-limit` to `limit`. */
export const within = (limit: number, value: number): number => Math.max(-limit, Math.min(limit, value));
