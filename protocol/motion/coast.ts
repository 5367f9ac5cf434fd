import { PER_PIXEL, within } from './pose.ts';
import { type MotionRecord, STEP_UNITS } from './records.ts';

/** A player of whom nothing more is heard is back, after this long, where they were last seen. */
export const FADE_MS = 2000;
/** A step gives the speed at its middle. This share of the change since the step before brings that up to its end. */
export const LEAD = 0.4;
/** The speed at which a player who has only just set off is trusted to go on. */
export const SUDDEN_PX_PER_MS = 0.12;
export const REACH = { firstMs: 400, leastMs: 20, mostMs: 3000, factor: 1.05 };

/** The speed along one axis, in pixels a millisecond, with which a record ends. */
export function speedOf({ steps, unit, spacingMs }: MotionRecord, axis: 'dx' | 'dy'): number {
  const speedIn = (step: number): number =>
    (-(steps[step]?.[axis] ?? 0) * (STEP_UNITS[unit] as number)) / PER_PIXEL / spacingMs;
  const [newest, second, third] = [speedIn(0), speedIn(1), speedIn(2)];
  if (newest === 0) return 0;
  // One hop is no run. It can fall across two steps, but not three.
  return within(2 * Math.abs(third) + SUDDEN_PX_PER_MS, newest + LEAD * (newest - second));
}

/** Guesses how far players go along one axis while their records are late. It learns that a run lasts, and a jump does not. */
export class Coast {
  /** With no fading, a player would end up as far as this long at full speed takes them. */
  #reachMs = REACH.firstMs;

  distancePx(speed: number, overdueMs: number): number {
    return (
      ((speed * overdueMs) / (1 + overdueMs / this.#reachMs)) * Math.max(0, 1 - (overdueMs / FADE_MS) ** 2)
    );
  }

  /** Steers towards guessing too far as often as too short. */
  learn(speed: number, elapsedMs: number, truePx: number): void {
    const shortfall = Math.sign(speed * (truePx - this.distancePx(speed, elapsedMs)));
    this.#reachMs = Math.min(
      Math.max(this.#reachMs * REACH.factor ** shortfall, REACH.leastMs),
      REACH.mostMs,
    );
  }
}
