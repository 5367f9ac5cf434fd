import { KIND } from '../../../../../protocol/wire/fields.ts';
import { and, not, when } from '../../language/index.ts';
import type { Part } from '../part.ts';
import { recordKinds } from '../records.ts';
import { now } from '../time.ts';
import { addBytes, addFloat, packBytes, readBytes, readFloat, unpackBytes } from './bytes.ts';
import { hearBeacon, hearReference, measureLag, takeReports } from './hearing.ts';
import { CLOCK_ORDER, sharedClock, startClock } from './public.ts';
import {
  compareClocks,
  follow,
  isLeader,
  lead,
  leadIfNobodyDoes,
  listenAfresh,
  runClock,
  startSeeking,
} from './roles.ts';
import { neighbour, ROLE, role, weAre } from './state.ts';
import { addReport, tellTime, timeBeacon } from './telling.ts';

const loseLeader = (): void => when(isLeader, () => follow(''));

export const clockPart: Part = {
  name: 'clock',
  blocks: [startClock],
  columns: [
    {
      heading: 'THE SHARED CLOCK',
      scripts: [runClock, startSeeking, leadIfNobodyDoes, lead, follow, compareClocks],
    },
    {
      heading: 'THE SHARED CLOCK: BEACONS',
      scripts: [hearBeacon, measureLag, hearReference, takeReports, tellTime, timeBeacon, addReport],
    },
    {
      heading: 'THE SHARED CLOCK: BYTES',
      scripts: [unpackBytes, packBytes, readBytes, addBytes, readFloat, addFloat],
    },
  ],
  peerFields: Object.values(neighbour),
  orders: [{ name: CLOCK_ORDER, inputs: 0, obey: () => startSeeking() }],
  wantsFrame: and(not(weAre('off')), recordKinds.contains(KIND.beacon)),
  records: { [KIND.beacon]: (end) => hearBeacon(end) },
  on: {
    tick: runClock,
    // A clock that was started before joining must listen for the room's time from now on.
    enter: listenAfresh,
    leave: () => {
      role.set(ROLE.off);
      sharedClock.set(0);
    },
    startPairing: () => neighbour.metAt.set(now),
    away: loseLeader,
    removeUser: loseLeader,
    fillFirst: tellTime,
  },
};
