import {
  above,
  and,
  below,
  define,
  differs,
  equals,
  length,
  list,
  not,
  or,
  plus,
  round,
  stopIf,
  variable,
  when,
} from '../language/index.ts';
import { addAcks } from './acks.ts';
import { frameLanes, pauseAfterWriting, roomLanes, writeAt } from './crowd.ts';
import { i } from './digits.ts';
import { giveWay } from './giving-way.ts';
import { addGreetings, noteSignature } from './greetings.ts';
import { warn } from './hints.ts';
import { writeInLane } from './lanes.ts';
import { FRAME_DIGITS } from './limits.ts';
import { assembly, eachPart } from './part.ts';
import { checkHeartbeat, checkOnPeers, noteFrame, ownFrameAt } from './presence.ts';
import { frame, records, sealFrame } from './records.ts';
import { addSegments, addSpareSegments, dataLeftOut, mustWrite } from './segments.ts';
import { isJoined, myAlias } from './self.ts';
import { isPast, now } from './time.ts';
import { PASS } from './window.ts';

const A_LANE = 'lane';

export const queuedPlaces = list('queued places');
export const queuedValues = list('queued values');

export const setOwnVariable = define(
  'really set my cloud variable (which) to (value)',
  'Each number stands for one of your own cloud variables. If one is deleted, Scratch uses a new one that has its name.',
  (which, value) =>
    assembly().ownVariables.forEach((name, index) => {
      when(equals(which, index + 1), () => variable(name, 'cloud').set(value));
    }),
);

export const queueOwnVariable = define(
  'queue my cloud variable (which) with (value)',
  'If that variable is still waiting for its turn, only the newest value is kept.',
  (which, value) => {
    const count = Math.max(1, assembly().ownVariables.length);
    stopIf(or(differs(which, round(which)), below(which, 1), above(which, count)), () =>
      warn(`"set my cloud variable" needs a number from 1 to ${count} first.`),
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
    frameLanes.set(roomLanes);
    checkOnPeers();
    when(equals(dataLeftOut, 'yes'), addSegments);
    addGreetings();
    addAcks(PASS.due);
    eachPart('fillFirst');
    when(equals(dataLeftOut, 'yes'), () => dataLeftOut.set('no'), addSegments);
    eachPart('fill');
    checkHeartbeat();
    stopIf(equals(mustWrite, 'no'));
    addSpareSegments();
    addAcks(PASS.spare);
    queueFrame();
    ownFrameAt.set(now);
    noteSignature();
    noteFrame(myAlias);
  },
);

export const takeTurnToWrite = define(
  'write if it is time',
  'Scratch sends only one cloud change every tenth of a second, and throws away most of any others.',
  () => {
    giveWay();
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
    pauseAfterWriting();
  },
);
