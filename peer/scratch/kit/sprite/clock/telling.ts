import { packedLength } from '../../../../../protocol/codec/packed.ts';
import { KIND, WIDTH } from '../../../../../protocol/wire/fields.ts';
import {
  HEADER_BYTES,
  LAG_MODULUS_MS,
  LAG_STEPS_PER_MS,
  MAX_REPORTS,
  REPORT_BYTES,
  SETTLING,
} from '../../../../games/clock/clock-beacon.ts';
import {
  FAST_INTERVAL_MS,
  MIN_SAMPLES,
  ROOM_GAP_MS,
  SEEKER_LEAD_MS,
  SETTLED_INTERVAL_MS,
} from '../../../../games/clock/pace.ts';
import {
  above,
  and,
  below,
  define,
  differs,
  equals,
  join,
  length,
  list,
  mod,
  not,
  or,
  plus,
  random,
  round,
  stopIf,
  times,
  variable,
  when,
} from '../../language/index.ts';
import { atLeast, atMost } from '../bounds.ts';
import { computeCrc, crc } from '../crc.ts';
import { pad, piece } from '../digits.ts';
import { seconds } from '../limits.ts';
import { countUp } from '../loops.ts';
import { eachPeer, peer, row } from '../peers.ts';
import { users } from '../public.ts';
import { addRecord, RECORD_HEADER_DIGITS, room } from '../records.ts';
import { mustWrite } from '../segments.ts';
import { isPast, now, nowMs, since } from '../time.ts';
import { addBytes, addFloat, bytes, packBytes, packed } from './bytes.ts';
import { beaconAt } from './roles.ts';
import {
  ENVELOPE,
  ENVELOPE_BYTES,
  hurryUntil,
  isHeard,
  leader,
  leaderChangedAt,
  neighbour,
  offset,
  role,
  theyAre,
  weAre,
} from './state.ts';

/** Long enough to fill the averages at both ends, in a small room. */
const SETTLING_SECONDS = 8;

const recordDigits = (dataBytes: number): number =>
  RECORD_HEADER_DIGITS + WIDTH.stamp + packedLength(ENVELOPE_BYTES + dataBytes);
/** Item n is the length of a reference's record with n reports. */
const sizes = list(
  'beacon sizes',
  'sprite',
  Array.from({ length: MAX_REPORTS }, (_, index) => recordDigits(HEADER_BYTES + (index + 1) * REPORT_BYTES)),
);

const pause = variable('beacon pause');
const reports = variable('_reports');
const chosen = variable('row to report');
const longestWait = variable('longest report wait');
const waited = variable('report wait');

const isSettling = or(
  weAre('seeker'),
  and(differs(leader, ''), below(since(leaderChangedAt), SETTLING_SECONDS)),
);

export const addReport = define(
  'add a report',
  'Tells the user who has waited longest what lag their beacons have. Seekers go sooner, since they have no time at all until then.',
  () => {
    chosen.set(0);
    longestWait.set(0);
    eachPeer(() =>
      when(and(isHeard, above(neighbour.samples, MIN_SAMPLES - 1), below(neighbour.reportedAt, now)), () => {
        waited.set(since(neighbour.reportedAt));
        when(not(theyAre('follower')), () => waited.change(seconds(SEEKER_LEAD_MS)));
        when(above(waited, longestWait), () => {
          longestWait.set(waited);
          chosen.set(row);
        });
      }),
    );
    stopIf(equals(chosen, 0));
    row.set(chosen);
    neighbour.reportedAt.set(now);
    computeCrc(length(peer.id), peer.id, 0);
    addBytes(crc, 4);
    addBytes(round(times(mod(neighbour.lag, LAG_MODULUS_MS), LAG_STEPS_PER_MS)), 4);
    addBytes(0, 2);
    addBytes(neighbour.samples, 1);
  },
);

export const timeBeacon = define(
  'choose the pause between beacons',
  'It is short while somebody is setting their clock, and a little uneven, so that two users do not keep writing over each other.',
  () => {
    pause.set(seconds(SETTLED_INTERVAL_MS));
    when(isSettling, () => {
      atMost(pause, times(users.length, seconds(ROOM_GAP_MS)));
      atLeast(pause, seconds(FAST_INTERVAL_MS));
    });
    when(and(weAre('reference'), not(isPast(hurryUntil))), () => pause.set(seconds(FAST_INTERVAL_MS)));
    pause.set(times(pause, random(0.7, 1.1)));
  },
);

export const tellTime = define(
  'add a beacon if it is due',
  'Everyone writes beacons, so that anyone is ready to become the reference. The reference adds its offset, and as many reports as fit.',
  () => {
    stopIf(or(weAre('off'), equals(users.length, 0)));
    timeBeacon();
    stopIf(or(below(since(beaconAt), pause), below(room, recordDigits(1))));
    bytes.clear();
    for (const { count, value } of ENVELOPE) addBytes(value, count);
    when(
      isSettling,
      () => bytes.add(plus(role, SETTLING)),
      () => bytes.add(role),
    );
    when(weAre('reference'), () => {
      stopIf(below(room, sizes.item(1)));
      addFloat(round(offset));
      countUp(reports, MAX_REPORTS, () => when(not(below(room, sizes.item(reports))), addReport));
    });
    packBytes();
    pad(nowMs, WIDTH.stamp);
    addRecord(KIND.beacon, join(piece, packed));
    mustWrite.set('yes');
    beaconAt.set(now);
  },
);
