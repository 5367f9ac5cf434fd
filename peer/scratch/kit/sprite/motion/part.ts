import { KIND } from '../../../../../protocol/wire/fields.ts';
import { above, equals, or, when } from '../../language/index.ts';
import type { Part } from '../part.ts';
import { eachPeer } from '../peers.ts';
import { keepReading, recordKinds } from '../records.ts';
import { mustWrite } from '../segments.ts';
import { gap, nowMs } from '../time.ts';
import { coast } from './coasting.ts';
import { chooseDelay, forgetGaps, noteGap, timing } from './delay.ts';
import { extendPath, hearPose, oldRecords, startPath, stepsBefore } from './hearing.ts';
import { planSteps, planTurn, turnAt } from './pace.ts';
import { MOTION_ORDER, shareNumbers, sharePosition, shareTeleport, USER_LISTS } from './public.ts';
import { addQuery, hearQuery, queriesLeft, startWatching, swapPositions, watching } from './queries.ts';
import { addPositionRow, error, followPath, showPosition, showPositions, userRow } from './showing.ts';
import { addDigits, addSteps, chooseUnit, describePose, lookBack, tellPose } from './telling.ts';
import {
  addToTrail,
  forgetOwnPose,
  isTeleport,
  spotTeleport,
  takeNumbers,
  takePose,
  timePose,
} from './trail.ts';
import { addWaypoint, findSpeed, queueWaypoints, stepBack, unpackPose } from './unpacking.ts';
import { clearWaypoints, dropWaypoints, findSpareWaypoint, first, last } from './waypoints.ts';

/** Longer than the pause between a hidden tab's frames. We may have missed where players stopped. */
const FREEZE_SECONDS = 1.5;

export const motionPart: Part = {
  name: 'motion',
  blocks: [sharePosition, shareNumbers, shareTeleport],
  columns: [
    { heading: 'MOTION: WHERE WE ARE', scripts: [takePose, timePose, spotTeleport, addToTrail, takeNumbers] },
    {
      heading: 'MOTION: TELLING THE OTHERS',
      scripts: [tellPose, planTurn, planSteps, describePose, lookBack, chooseUnit, addSteps, addDigits],
    },
    {
      heading: 'MOTION: HEARING THE OTHERS',
      scripts: [
        hearPose,
        unpackPose,
        startPath,
        extendPath,
        noteGap,
        chooseDelay,
        swapPositions,
        addQuery,
        hearQuery,
      ],
    },
    {
      heading: 'MOTION: WAYPOINTS',
      scripts: [queueWaypoints, stepBack, addWaypoint, findSpeed, findSpareWaypoint, dropWaypoints],
    },
    {
      heading: 'MOTION: SHOWING THE OTHERS',
      scripts: [showPositions, showPosition, followPath, coast, addPositionRow],
    },
  ],
  peerFields: [
    first,
    last,
    userRow,
    queriesLeft,
    stepsBefore,
    oldRecords,
    ...Object.values(timing),
    ...Object.values(error),
  ],
  orders: [
    {
      name: MOTION_ORDER.position,
      inputs: 4,
      obey: (x, y, direction, costume) => {
        takePose(x, y, direction, costume);
        startWatching();
      },
    },
    { name: MOTION_ORDER.numbers, inputs: 3, obey: (a, b, c) => takeNumbers(a, b, c) },
    { name: MOTION_ORDER.teleport, inputs: 0, obey: () => isTeleport.set('yes') },
  ],
  wantsFrame: or(recordKinds.contains(KIND.motion), recordKinds.contains(KIND.motionQuery)),
  records: {
    [KIND.motion]: (end) => {
      keepReading();
      hearPose(end);
    },
    [KIND.motionQuery]: (end) => hearQuery(end),
  },
  on: {
    tick: () => {
      when(above(gap, FREEZE_SECONDS), () => eachPeer(swapPositions));
      showPositions();
    },
    leave: () => {
      forgetOwnPose();
      clearWaypoints();
      forgetGaps();
      watching.set('no');
    },
    startPairing: swapPositions,
    resume: swapPositions,
    // They may come back anywhere, and must not glide there.
    away: dropWaypoints,
    removeUser: dropWaypoints,
    clearUsers: () => {
      for (const one of USER_LISTS) one.clear();
    },
    showUser: addPositionRow,
    fillFirst: () => {
      when(above(nowMs, turnAt), tellPose);
      addQuery();
    },
    // Out of turn, a pose still rides in a frame that is written anyway.
    fill: () => when(equals(mustWrite, 'yes'), tellPose),
  },
};
