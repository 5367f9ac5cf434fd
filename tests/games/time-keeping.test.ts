import { describe, expect, test } from 'vitest';
import { remainingMs, turnTimers, worldTime } from '../../peer/games/index.ts';

const HOUR_MS = 3_600_000;

describe('world time', () => {
  const at = (nowMs: number, options = {}) => worldTime({ now: () => nowMs }, options);

  test('a day of two hours starts at midnight', () => {
    expect(at(0).now()).toEqual({ day: 0, fraction: 0, hour: 0, minute: 0, text: '00:00' });
    expect(at(HOUR_MS).now().text).toBe('12:00');
    expect(at(2 * HOUR_MS - 1).now().text).toBe('23:59');
    expect(at(15_000, { dayLengthMs: 60_000 }).now().text).toBe('06:00');
  });

  test('local time follows the longitude', () => {
    expect(at(0).now(90)).toMatchObject({ day: 0, text: '06:00' });
    expect(at(0).now(-7.5)).toMatchObject({ day: -1, text: '23:30' });
  });

  test('no error adds up over a year', () => {
    expect(at(365 * 24 * HOUR_MS + HOUR_MS).now()).toMatchObject({ day: 4380, fraction: 0.5 });
  });

  test('a wrong day length or longitude is named', () => {
    expect(() => at(0, { dayLengthMs: 0 })).toThrow('dayLengthMs');
    expect(() => at(0).now(Number.NaN)).toThrow('longitude');
  });
});

describe('turn timers', () => {
  const timers = turnTimers({ seats: 2, turnMs: 8000 });
  const again = { seat: 0, nowMs: 0 };
  const first = timers.start(again);

  test('missed turns halve the time down to an eighth, and timely moves win it back', () => {
    let turn = first;
    const seen: number[] = [];
    for (let step = 0; step < 13; step++) {
      turn = step < 4 ? timers.missed(turn, again) : timers.moved(turn, 0, again);
      seen.push(turn.deadlineMs / 1000);
    }
    expect(seen).toEqual([4, 2, 1, 1, 2, 3, 4, 5, 6, 7, 8, 8, 8]);
    expect(turn.allowancesMs[1]).toBe(8000);
  });

  test("the mover's timestamp decides, not the arrival", () => {
    expect(timers.moved(first, 8000, { seat: 1, nowMs: 9500 }).allowancesMs[0]).toBe(8000);
    expect(timers.moved(first, 8001, { seat: 1, nowMs: 8002 }).allowancesMs[0]).toBe(4000);
  });

  test('the next clock waits for the effects', () => {
    const turn = timers.moved(first, 0, { seat: 1, nowMs: 1000, effectsMs: 3000 });
    expect([1000, 4000, 5000, 99_000].map((nowMs) => remainingMs(turn, nowMs))).toEqual([
      8000, 8000, 7000, 0,
    ]);
  });

  test('only three missed turns in a row are silence', () => {
    const twice = timers.missed(timers.missed(first, again), again);
    expect(timers.silentSeat(twice)).toBeUndefined();
    expect(timers.silentSeat(timers.missed(twice, again))).toBe(0);
    expect(timers.silentSeat(timers.missed(timers.moved(twice, 99_000, again), again))).toBeUndefined();
  });
});
