import { SLEW } from '../../../../../protocol/motion/delay.ts';
import { MAX_OLD_RECORDS, STALE_MS } from '../../../../../protocol/motion/playback.ts';
import { STAMP_MODULUS } from '../../../../../protocol/motion/records.ts';
import {
  above,
  and,
  below,
  define,
  equals,
  minus,
  mod,
  plus,
  round,
  stopIf,
  variable,
  when,
} from '../../language/index.ts';
import { field } from '../peers.ts';
import { nowMs } from '../time.ts';
import { learnReach } from './coasting.ts';
import { chooseDelay, noteGap, timing } from './delay.ts';
import { wrapped } from './numbers.ts';
import { queriesLeft, startWatching } from './queries.ts';
import { clearErrors, error, followPath, GLIDING, path } from './showing.ts';
import { heard, queueWaypoints, stepCount, unpackPose } from './unpacking.ts';
import { AXES, dropWaypoints, first, hasPosition, last, waypoint, waypointSpeed } from './waypoints.ts';

export const stepsBefore = field('steps before', 0);
export const oldRecords = field('old records', 0);

const late = variable('heard late by');
const gap = variable('heard gap');
const before = {
  x: variable('path x before'),
  y: variable('path y before'),
  direction: variable('path direction before'),
};
const teleportsBefore = variable('teleports before');

const transit = minus(nowMs, heard.stamp);

export const startPath = define(
  'start their path',
  'For their first position, and whenever we have lost track of their clock.',
  () => {
    dropWaypoints();
    clearErrors();
    timing.transit.set(transit);
    timing.recentTransit.set(transit);
    timing.transits.set(0);
    chooseDelay(transit, heard.spacing);
    timing.delay.set(timing.target);
    queueWaypoints();
  },
);

export const extendPath = define(
  'extend their path',
  'If we had run out of waypoints, news shows how wrong our guess was. We keep that error and let it fade, so that the player does not jump.',
  () => {
    when(above(stepsBefore, 0), () => noteGap(gap));
    chooseDelay(transit, heard.spacing);
    when(equals(heard.teleports, waypoint.teleports.item(last)), () => {
      for (const axis of AXES)
        learnReach(axis, waypointSpeed[axis].item(last), gap, minus(heard[axis], waypoint[axis].item(last)));
    });
    stopIf(below(minus(nowMs, timing.delay), waypoint.time.item(last)), queueWaypoints);
    followPath();
    for (const name of GLIDING) before[name].set(path[name]);
    teleportsBefore.set(waypoint.teleports.item(first));
    queueWaypoints();
    followPath();
    when(equals(teleportsBefore, waypoint.teleports.item(first)), () => {
      for (const axis of AXES) error[axis].change(minus(before[axis], path[axis]));
      error.direction.change(wrapped(minus(before.direction, path.direction)));
    });
  },
);

export const hearPose = define(
  'hear a pose that ends at (end)',
  'A stamp is only the last six digits of their clock, so we work out the rest. A record that is older than one we have is ignored.',
  (end) => {
    unpackPose(end);
    stopIf(below(stepCount, 0));
    startWatching();
    late.set(0);
    when(hasPosition, () => {
      const expected = round(minus(nowMs, timing.transit));
      late.set(
        minus(mod(plus(minus(expected, heard.stamp), STAMP_MODULUS / 2), STAMP_MODULUS), STAMP_MODULUS / 2),
      );
      heard.stamp.set(minus(expected, late));
      gap.set(minus(heard.stamp, waypoint.time.item(last)));
      stopIf(and(below(gap, 1), below(oldRecords, MAX_OLD_RECORDS)), () =>
        when(below(gap, 0), () => oldRecords.change(1)),
      );
    });
    when(below(late, STALE_MS), () => queriesLeft.set(0));
    const isOnTrack = and(hasPosition, above(gap, 0), above(late, -SLEW.largeMs), below(late, STALE_MS));
    when(isOnTrack, extendPath, startPath);
    stepsBefore.set(stepCount);
    oldRecords.set(0);
  },
);
