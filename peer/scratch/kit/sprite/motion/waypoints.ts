import { above, define, equals, type List, list, until, variable, when } from '../../language/index.ts';
import { field } from '../peers.ts';

export const AXES = ['x', 'y'] as const;

const column = (name: string): List => list(`waypoint ${name}`);

/** One table for everyone's queues, so that passing a waypoint moves nothing. `next` leads along a queue, and is 0 at its end. */
export const waypoint = {
  time: column('time'),
  x: column('x'),
  y: column('y'),
  direction: column('direction'),
  costume: column('costume'),
  teleports: column('teleports'),
  next: column('next'),
};
export const waypointSpeed = { x: column('speed x'), y: column('speed y') };
export const waypointNumbers = [1, 2, 3].map((number) => column(`number ${number}`));
const COLUMNS = [...Object.values(waypoint), ...Object.values(waypointSpeed), ...waypointNumbers];
const spare = list('spare waypoints');

/** Both are 0 for a peer with no position. */
export const first = field('first waypoint', 0);
export const last = field('last waypoint', 0);
export const hasPosition = above(first, 0);
/** The waypoint being worked on. */
export const point = variable('_waypoint');

export function clearWaypoints(): void {
  for (const one of [...COLUMNS, spare]) one.clear();
}

export const findSpareWaypoint = define(
  'find a spare waypoint',
  'A waypoint is a pose that a user had at some time. The "waypoint" lists hold a queue of them for each user, in which each names the next. Their rows are used again and again.',
  () =>
    when(
      equals(spare.length, 0),
      () => {
        for (const one of COLUMNS) one.add(0);
        point.set(waypoint.time.length);
      },
      () => {
        point.set(spare.item(spare.length));
        spare.delete(spare.length);
      },
    ),
);

export function dropFirstWaypoint(): void {
  spare.add(first);
  first.set(waypoint.next.item(first));
}

export const dropWaypoints = define('drop their waypoints', 'This user now has no position.', () => {
  until(equals(first, 0), dropFirstWaypoint);
  last.set(0);
});
