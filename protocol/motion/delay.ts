import { within } from './pose.ts';

export const USUAL_GAP_MS = 100;
export const LONGEST_GAP_MS = 2000;
/** An outage must not pass for the room's usual pace. */
export const LONGEST_GAP_IN_MEANS = 5;
export const GAPS_AVERAGED = { forEachPlayer: 30, most: 300 };
/** The buffer is the lower of these two lines: longer gaps vary more, but there is a limit to what lag is worth. */
export const BUFFER_LINES = [
  { ms: -26, perGap: 1.16 },
  { ms: 146, perGap: 0.49 },
];
/** What a writer with a slow frame rate gets on top of its frame. */
export const JITTER_MS = 30;

export const TRANSITS_AVERAGED = { recent: 4, settled: 20, most: 200 };
/** When the recent transit is this far from the mean, the link has changed. */
export const SHIFT_MS = 80;
/** One late record counts for no more than this. */
export const MOST_RISE_MS = 250;
/** Nothing arrives early by chance, so one quick record undoes any number of late ones. */
export const MOST_ABOVE_QUICKEST_MS = 150;
/** A settled delay stays put while it is this near to what it should be. */
export const SLACK_MS = 25;
/** A change of delay is eased in. Unless it is large, it makes the player at most this much faster or slower. */
export const SLEW = { easeMs: 400, mostShare: 0.2, largeMs: 500 };

/** The mean time between a moving player's records, as they reach us. One mean for the room is steadier than one each. */
export class RoomGap {
  #meanMs = USUAL_GAP_MS;
  #count = 0;

  add(gapMs: number, players: number): void {
    this.#count = Math.min(this.#count + 1, GAPS_AVERAGED.forEachPlayer * players, GAPS_AVERAGED.most);
    const longestMs = Math.min(LONGEST_GAP_IN_MEANS * Math.max(this.#meanMs, USUAL_GAP_MS), LONGEST_GAP_MS);
    this.#meanMs += (Math.min(gapMs, longestMs) - this.#meanMs) / this.#count;
  }

  /** How long to hold a pose back, so that the next has usually come by the time that it is needed. */
  bufferMs(spacingMs: number): number {
    const forGapsMs = Math.min(...BUFFER_LINES.map(({ ms, perGap }) => ms + perGap * this.#meanMs));
    return Math.max(forGapsMs, spacingMs + JITTER_MS);
  }
}

/** How far behind our clock one player is shown. Both times include the difference between their clock and ours. */
export class Delay {
  ms: number;
  /** The mean of a record's arrival less its stamp. */
  transitMs: number;
  #recentTransitMs: number;
  #count = 0;
  #targetMs: number;

  constructor(transitMs: number, bufferMs: number) {
    this.transitMs = transitMs;
    this.#recentTransitMs = transitMs;
    this.ms = transitMs + bufferMs;
    this.#targetMs = this.ms;
  }

  handleRecord(transitMs: number, bufferMs: number): void {
    this.#recentTransitMs +=
      Math.min(transitMs - this.#recentTransitMs, MOST_RISE_MS) / TRANSITS_AVERAGED.recent;
    this.#recentTransitMs = Math.min(this.#recentTransitMs, transitMs + MOST_ABOVE_QUICKEST_MS);
    this.#count = Math.min(this.#count + 1, TRANSITS_AVERAGED.most);
    this.transitMs += Math.min(transitMs - this.transitMs, MOST_RISE_MS) / this.#count;
    if (Math.abs(this.#recentTransitMs - this.transitMs) > SHIFT_MS) {
      this.transitMs = this.#recentTransitMs;
      this.#count = TRANSITS_AVERAGED.recent;
    }
    const slackMs = this.#count < TRANSITS_AVERAGED.settled ? 0 : SLACK_MS;
    const wantedMs = this.transitMs + bufferMs;
    this.#targetMs = wantedMs + within(slackMs, this.#targetMs - wantedMs);
  }

  advance(elapsedMs: number): void {
    const offMs = this.#targetMs - this.ms;
    const easedMs = offMs * (1 - Math.exp(-elapsedMs / SLEW.easeMs));
    this.ms += Math.abs(offMs) > SLEW.largeMs ? easedMs : within(SLEW.mostShare * elapsedMs, easedMs);
  }
}
