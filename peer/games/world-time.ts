import type { SharedClock } from './clock/types.ts';
import { GameError } from './errors.ts';

export interface WorldTimeOptions {
  /** Default: 2 hours. */
  dayLengthMs?: number;
}

export interface TimeOfDay {
  /** Whole days since the room's clock started. West of longitude 0, that start falls on day -1. */
  readonly day: number;
  /** From 0 at midnight, through 0.5 at noon, to just under 1. */
  readonly fraction: number;
  readonly hour: number;
  readonly minute: number;
  /** Such as `06:30`. */
  readonly text: string;
}

export interface WorldTime {
  readonly dayLengthMs: number;
  /** The local time at a longitude, in degrees east. Default: 0. */
  now(longitude?: number): TimeOfDay;
}

const MINUTES_A_DAY = 24 * 60;

/** A game day that starts at midnight, at longitude 0, when the room's clock starts. */
export function worldTime(
  clock: Pick<SharedClock, 'now'>,
  { dayLengthMs = 2 * 60 * 60 * 1000 }: WorldTimeOptions = {},
): WorldTime {
  if (!(Number.isFinite(dayLengthMs) && dayLengthMs > 0)) {
    throw new GameError('bad-option', 'dayLengthMs must be a number above 0.');
  }
  return {
    dayLengthMs,
    now(longitude = 0) {
      if (!Number.isFinite(longitude)) {
        throw new GameError('bad-option', 'A longitude must be a number of degrees east, such as -74.');
      }
      // Worked out afresh from the clock each time, so that no error can add up.
      const localMs = clock.now() + (dayLengthMs * longitude) / 360;
      const day = Math.floor(localMs / dayLengthMs);
      const sinceMidnightMs = localMs - day * dayLengthMs;
      const minutes = Math.min(
        Math.floor((sinceMidnightMs * MINUTES_A_DAY) / dayLengthMs),
        MINUTES_A_DAY - 1,
      );
      const hour = Math.floor(minutes / 60);
      const minute = minutes % 60;
      const text = [hour, minute].map((part) => String(part).padStart(2, '0')).join(':');
      return { day, fraction: sinceMidnightMs / dayLengthMs, hour, minute, text };
    },
  };
}
