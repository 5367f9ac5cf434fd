import { expect, test } from 'vitest';
import { Alarm } from '../../peer/client/alarm.ts';

/** An alarm on a clock whose timer fires only when the test says so. */
function manualAlarm() {
  const time = { nowMs: 0, fire: () => {} };
  const lateness: number[] = [];
  const after = (_delayMs, callback) => {
    time.fire = callback;
    return () => {};
  };
  return { time, lateness, alarm: new Alarm({ now: () => time.nowMs, after }, (ms) => lateness.push(ms)) };
}

test('a freeze is reported, though a frame that is read first brings the alarm forward', () => {
  const { time, lateness, alarm } = manualAlarm();
  alarm.setBy(100);
  time.nowMs = 45_100;
  alarm.setBy(-Infinity);
  time.fire();
  expect(lateness).toEqual([45_000]);
});

test('a deadline that had passed before it was set is not a freeze, and a freeze is reported once', () => {
  const { time, lateness, alarm } = manualAlarm();
  time.nowMs = 45_000;
  alarm.setBy(0);
  time.fire();
  alarm.setBy(45_100);
  time.nowMs = 90_100;
  time.fire();
  alarm.setBy(0);
  time.fire();
  expect(lateness).toEqual([0, 45_000, 0]);
});
