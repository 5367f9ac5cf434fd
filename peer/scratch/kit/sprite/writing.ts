import { PROFILES } from '../../../../protocol/limits.ts';
import {
  above,
  and,
  define,
  differs,
  equals,
  length,
  list,
  not,
  or,
  plus,
  stopIf,
  variable,
  when,
} from '../language/index.ts';
import { i } from './digits.ts';
import { addGreetings } from './greetings.ts';
import { warn } from './hints.ts';
import { writeInLane } from './lanes.ts';
import { FRAME_DIGITS, seconds } from './limits.ts';
import { eachPart } from './part.ts';
import { checkHeartbeat, checkOnPeers, noteFrame, ownFrameAt } from './presence.ts';
import { frame, records, sealFrame } from './records.ts';
import { addAcks, addSegments, dataLeftOut, mustWrite } from './segments.ts';
import { isJoined, myAlias } from './self.ts';
import { isPast, later, now } from './time.ts';

/** Scratch's clock counts whole milliseconds, so "more than this" is "at least the interval". */
const WRITE_PAUSE_SECONDS = seconds(PROFILES.scratch.writeIntervalMs - 0.5);
const A_LANE = 'lane';

const ownVariables = ['☁ high score', '☁ spare'].map((name) => variable(name, 'cloud'));
export const queuedPlaces = list('queued places');
export const queuedValues = list('queued values');
const writeAt = variable('write at');

export const setOwnVariable = define(
  'really set my cloud variable (which) to (value)',
  'If your project already has cloud variables, pick them in these two "set" blocks.',
  (which, value) =>
    ownVariables.forEach((one, index) => {
      when(equals(which, index + 1), () => one.set(value));
    }),
);

export const queueOwnVariable = define(
  'queue my cloud variable (which) with (value)',
  'If that variable is still waiting for its turn, only the newest value is kept.',
  (which, value) => {
    stopIf(and(differs(which, 1), differs(which, 2)), () =>
      warn('"set my cloud variable" needs 1 or 2 first.'),
    );
    stopIf(or(differs(plus(value, 0), value), above(length(value), FRAME_DIGITS)), () =>
      warn(`A cloud variable can only hold a number, of up to ${FRAME_DIGITS} digits.`),
    );
    i.set(queuedPlaces.indexOf(which));
    stopIf(above(i, 0), () => queuedValues.item(i).set(value));
    queuedPlaces.add(which);
    queuedValues.add(value);
  },
);

export const queueFrame = define('queue the frame', 'Frames and your own variables wait in one line.', () => {
  sealFrame();
  queuedPlaces.add(A_LANE);
  queuedValues.add(frame);
});

export const makeFrame = define(
  'make a frame if we need one',
  'Greetings and acknowledgements go first, unless they left no room for a segment last time.',
  () => {
    records.set('');
    mustWrite.set('no');
    checkOnPeers();
    when(equals(dataLeftOut, 'yes'), addSegments);
    addGreetings();
    addAcks();
    eachPart('fillFirst');
    when(equals(dataLeftOut, 'yes'), () => dataLeftOut.set('no'), addSegments);
    eachPart('fill');
    checkHeartbeat();
    stopIf(equals(mustWrite, 'no'));
    queueFrame();
    ownFrameAt.set(now);
    noteFrame(myAlias);
  },
);

export const takeTurnToWrite = define(
  'write if it is time',
  'Scratch sends only one cloud change every tenth of a second, and throws away most of any others.',
  () => {
    stopIf(not(isPast(writeAt)));
    when(and(isJoined, not(queuedPlaces.contains(A_LANE))), makeFrame);
    stopIf(equals(queuedPlaces.length, 0));
    when(
      equals(queuedPlaces.item(1), A_LANE),
      () => writeInLane(queuedValues.item(1)),
      () => setOwnVariable(queuedPlaces.item(1), queuedValues.item(1)),
    );
    queuedPlaces.delete(1);
    queuedValues.delete(1);
    writeAt.set(later(WRITE_PAUSE_SECONDS));
  },
);
