import { SLEW } from '../../../../../protocol/motion/delay.ts';
import { EASE_MS } from '../../../../../protocol/motion/playback.ts';
import { PER_PIXEL } from '../../../../../protocol/motion/pose.ts';
import {
  above,
  abs,
  define,
  differs,
  equals,
  type List,
  mathOf,
  minus,
  or,
  over,
  plus,
  type Reporter,
  round,
  stopIf,
  times,
  until,
  type Value,
  variable,
  when,
} from '../../language/index.ts';
import { atLeast, keepBetween } from '../bounds.ts';
import { i } from '../digits.ts';
import { eachPeer, field, row } from '../peers.ts';
import { nowMs } from '../time.ts';
import { coast, coasted, reach } from './coasting.ts';
import { timing } from './delay.ts';
import { wrapped } from './numbers.ts';
import { USER_LISTS, USER_NUMBERS, userCostume, userDirection, userX, userY } from './public.ts';
import {
  AXES,
  dropFirstWaypoint,
  first,
  hasPosition,
  point,
  waypoint,
  waypointNumbers,
  waypointSpeed,
} from './waypoints.ts';

export const GLIDING = [...AXES, 'direction'] as const;

/** What was being shown, less what the latest news says, fading. */
export const error = {
  x: field('error x', 0),
  y: field('error y', 0),
  direction: field('error direction', 0),
};
export const path = { x: variable('path x'), y: variable('path y'), direction: variable('path direction') };
/** Their row in "users". */
export const userRow = field('user row', 0);

const time = variable('path time');
const ahead = variable('waypoint ahead');
const share = variable('path share');
const shownAt = variable('positions shown at');
const ease = variable('delay ease');
const slew = variable('delay slew');
const change = variable('delay change');
const fade = variable('error fade');
const rowBefore = variable('row before showing');

const rounded = (value: Value): Reporter => over(round(times(value, PER_PIXEL)), PER_PIXEL);
const fadedAfter = (ms: Value, easeMs: number): Reporter => mathOf('e ^', over(ms, -easeMs));

export function clearErrors(): void {
  for (const name of GLIDING) error[name].set(0);
}

export const followPath = define(
  'follow their path',
  'Finds where this user was one delay ago: between two waypoints, or coasting past the last. Nothing glides across a teleport.',
  () => {
    const isTeleport = differs(waypoint.teleports.item(ahead), waypoint.teleports.item(first));
    time.set(minus(nowMs, timing.delay));
    ahead.set(waypoint.next.item(first));
    until(or(equals(ahead, 0), above(waypoint.time.item(ahead), time)), () => {
      when(isTeleport, clearErrors);
      dropFirstWaypoint();
      ahead.set(waypoint.next.item(ahead));
    });
    point.set(first);
    time.change(minus(0, waypoint.time.item(point)));
    stopIf(or(equals(ahead, 0), isTeleport), () => {
      for (const axis of AXES) {
        coast(waypointSpeed[axis].item(point), time, reach[axis]);
        path[axis].set(plus(waypoint[axis].item(point), coasted));
      }
      path.direction.set(waypoint.direction.item(point));
    });
    const toNext = (column: List): Reporter => minus(column.item(ahead), column.item(point));
    share.set(over(time, toNext(waypoint.time)));
    atLeast(share, 0);
    for (const axis of AXES)
      path[axis].set(plus(waypoint[axis].item(point), times(share, toNext(waypoint[axis]))));
    path.direction.set(
      plus(waypoint.direction.item(point), times(share, wrapped(toNext(waypoint.direction)))),
    );
  },
);

export const showPosition = define(
  'show their position',
  'Fills this user\'s row in "user x" and the other lists.',
  () => {
    const shown = (name: (typeof GLIDING)[number]): Reporter => plus(path[name], error[name]);
    followPath();
    userX.item(userRow).set(rounded(shown('x')));
    userY.item(userRow).set(rounded(shown('y')));
    userDirection.item(userRow).set(wrapped(round(shown('direction'))));
    userCostume.item(userRow).set(waypoint.costume.item(point));
    waypointNumbers.forEach((column, index) => {
      USER_NUMBERS[index]?.item(userRow).set(column.item(point));
    });
  },
);

export const showPositions = define(
  'show the positions',
  'In every frame, each delay moves gently towards what it should be, and the error of our last wrong guess fades away.',
  () => {
    stopIf(equals(waypoint.time.length, 0), () => shownAt.set(nowMs));
    ease.set(minus(1, fadedAfter(minus(nowMs, shownAt), SLEW.easeMs)));
    slew.set(times(SLEW.mostShare, minus(nowMs, shownAt)));
    fade.set(fadedAfter(minus(nowMs, shownAt), EASE_MS));
    shownAt.set(nowMs);
    eachPeer(() =>
      when(hasPosition, () => {
        when(above(abs(minus(timing.target, timing.delay)), 1), () => {
          change.set(times(ease, minus(timing.target, timing.delay)));
          keepBetween(change, minus(0, slew), slew);
          timing.delay.change(change);
        });
        for (const name of GLIDING) error[name].set(times(error[name], fade));
        showPosition();
      }),
    );
  },
);

export const addPositionRow = define(
  'add a row for their position',
  'The lists are made afresh whenever "users" is, so that they always match it.',
  () => {
    for (const one of USER_LISTS) one.add('');
    rowBefore.set(row);
    row.set(i);
    userRow.set(userX.length);
    when(hasPosition, showPosition);
    row.set(rowBefore);
  },
);
