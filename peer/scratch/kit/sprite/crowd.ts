import { BASE_LANES, PROFILES } from '../../../../protocol/limits.ts';
import {
  above,
  and,
  below,
  define,
  list,
  not,
  over,
  plus,
  random,
  stopIf,
  times,
  type Value,
  variable,
  when,
} from '../language/index.ts';
import { i } from './digits.ts';
import { seconds } from './limits.ts';
import { assembly } from './part.ts';
import { capability, eachUser } from './peers.ts';
import { isPast, later } from './time.ts';

/** Scratch's clock counts whole milliseconds, so "more than this" is "at least the interval". */
const WRITE_PAUSE_SECONDS = seconds(PROFILES.scratch.writeIntervalMs - 0.5);
const COUNTING_SECONDS = 2;

/** How many lanes every user reads. */
export const roomLanes = variable('lanes in use', 'sprite', 1);
/** The same, for the frame being made, which may also greet someone who is not a user. */
export const frameLanes = variable('lanes for this frame', 'sprite', 1);
export const hasFewLanes = below(roomLanes, BASE_LANES);
export const writeAt = variable('write at');

const writers = list('recent writers');
const writerCount = variable('writer count');
const recountAt = variable('recount at');

/** Lowers `count` to the number of lanes that the peer in that row reads. */
export function keepToLanesOf(count: typeof roomLanes, index: Value): void {
  const theirs = capability('readsLanes', index);
  when(and(above(theirs, 0), below(theirs, count)), () => count.set(theirs));
}

export const countLanes = define(
  'count the lanes that everyone reads',
  'A project with cloud variables of its own may have fewer lanes. We write only where every user looks.',
  () => {
    roomLanes.set(assembly().lanes);
    eachUser(() => keepToLanesOf(roomLanes, i));
  },
);

export const noteWriter = define(
  'count the writer (alias)',
  'Counts how many others have written in the last few seconds.',
  (alias) => {
    when(isPast(recountAt), () => {
      recountAt.set(later(COUNTING_SECONDS));
      writerCount.set(writers.length);
      writers.clear();
    });
    when(not(writers.contains(alias)), () => writers.add(alias));
    when(above(writers.length, writerCount), () => writerCount.set(writers.length));
  },
);

export const pauseAfterWriting = define(
  'pause after writing',
  'With few lanes and many writers, everyone waits longer, or our frames would hide each other. The wait is random, so that nobody is always the one who is hidden.',
  () => {
    const crowding = over(plus(writerCount, 1), times(roomLanes, PROFILES.scratch.writersPerVariable));
    writeAt.set(later(WRITE_PAUSE_SECONDS));
    stopIf(not(and(hasFewLanes, above(writerCount, roomLanes))));
    when(
      above(crowding, 1),
      () => writeAt.change(times(WRITE_PAUSE_SECONDS, random(0.001, times(2, plus(crowding, -0.8))))),
      () => writeAt.change(times(WRITE_PAUSE_SECONDS, random(0.001, 0.4))),
    );
  },
);
