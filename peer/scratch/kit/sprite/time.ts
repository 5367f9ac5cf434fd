import {
  above,
  abs,
  below,
  daysSince2000,
  define,
  minus,
  plus,
  type Reporter,
  round,
  times,
  type Value,
  variable,
  when,
} from '../language/index.ts';

const SECONDS_A_DAY = 86_400;
/** A hidden tab has one frame a second, and its timeouts should still run at full speed. */
const LONGEST_STEP_SECONDS = 1;

/** Longer than the pause between a hidden tab's frames. */
const LONGEST_GAP_SECONDS = 3;
/** A longer gap is more likely a change to the computer's clock than a frozen tab. */
const LONGEST_FREEZE_SECONDS = 120;

export const now = variable('_now');
/** For stamps that others compare with their own clocks. Unlike `now`, it runs on while the tab is frozen. */
export const nowMs = variable('now in ms');
export const lastTickAt = variable('last tick at');
export const gap = variable('_gap');

/** Unlike the timer, the project cannot reset it. */
export const deviceClock = times(daysSince2000, SECONDS_A_DAY);
export const sinceLastTick = abs(minus(deviceClock, lastTickAt));

export const hasSlept = above(abs(gap), LONGEST_GAP_SECONDS);
export const isPast = (time: Value): Reporter => above(now, time);
export const since = (time: Value): Reporter => minus(now, time);
export const later = (delaySeconds: Value): Reporter => plus(now, delaySeconds);

export const keepTime = define(
  'keep time',
  '"_now" is our own clock, in seconds. It never goes back and never leaps, whatever happens to the timer or to the computer\'s clock. "now in ms" also counts the time for which the project was frozen.',
  () => {
    gap.set(minus(deviceClock, lastTickAt));
    lastTickAt.change(gap);
    when(above(gap, 0), () => {
      when(below(gap, LONGEST_FREEZE_SECONDS), () => nowMs.change(round(times(gap, 1000))));
      when(
        below(gap, LONGEST_STEP_SECONDS),
        () => now.change(gap),
        () => now.change(LONGEST_STEP_SECONDS),
      );
    });
  },
);
