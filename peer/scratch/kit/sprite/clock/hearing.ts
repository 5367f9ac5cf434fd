import { packedLength } from '../../../../../protocol/codec/packed.ts';
import { WIDTH } from '../../../../../protocol/wire/fields.ts';
import {
  HEADER_BYTES,
  LAG_MODULUS_MS,
  LAG_STEPS_PER_MS,
  MAX_OFFSET_MS,
  MAX_REPORTS,
  REPORT_BYTES,
  SETTLING,
} from '../../../../games/clock/clock-beacon.ts';
import { MIN_GATE_MS, MIN_SAMPLES, SETTLED_INTERVAL_MS } from '../../../../games/clock/pace.ts';
import {
  above,
  abs,
  and,
  below,
  define,
  differs,
  equals,
  floor,
  length,
  minus,
  mod,
  not,
  or,
  over,
  plus,
  repeat,
  stopIf,
  times,
  variable,
  when,
} from '../../language/index.ts';
import { atMost } from '../bounds.ts';
import { computeCrc, crc } from '../crc.ts';
import { at, readInto } from '../digits.ts';
import { seconds } from '../limits.ts';
import { peer } from '../peers.ts';
import { myId } from '../public.ts';
import { gap, later, now, nowMs, since } from '../time.ts';
import { bytes, bytesRead, number, readBytes, readFloat, unpackBytes } from './bytes.ts';
import { compareClocks, follow, isLeader, leaderHeardAt } from './roles.ts';
import {
  ENVELOPE,
  ENVELOPE_BYTES,
  hurryUntil,
  leader,
  neighbour,
  offset,
  ROLE,
  seekingSince,
  theyAre,
  weAre,
} from './state.ts';

const LONGEST_BEACON_DIGITS =
  WIDTH.stamp + packedLength(ENVELOPE_BYTES + HEADER_BYTES + MAX_REPORTS * REPORT_BYTES);
/** More would average out more jitter, and trail further behind a clock that drifts. */
const SAMPLES_AVERAGED = 16;
const MAX_SAMPLES = 255;
/** So many late samples in a row mean that the lag itself has changed. */
const LATE_RUN = 4;
/** After a longer gap between our frames, we cannot tell when a beacon came. */
const SLOW_FRAME_SECONDS = 0.2;
/** A round trip that seems to be less than this is of a clock that has stepped. */
const LEAST_ROUND_TRIP_MS = -50;
/** In a small room a seeker has its report by then. */
const REPORT_WAIT_SECONDS = 2;
/** Even on a link with no delay, half of this is a lead that running slow soon mends. */
const ASSUMED_ROUND_TRIP_MS = 200;

const stamp = variable('beacon stamp');
const sample = variable('lag sample');
const weight = variable('lag weight');
const theirOffset = variable('their clock offset');
const trip = variable('reported trip');

export const measureLag = define(
  'measure their lag',
  "A lag is the cloud's delay plus the difference between two clocks. On average a beacon has waited half a frame for us. Nothing comes early by chance, so an early one starts the average afresh.",
  () => {
    stopIf(and(above(gap, SLOW_FRAME_SECONDS), not(below(neighbour.samples, MIN_SAMPLES))));
    weight.set(gap);
    atMost(weight, SLOW_FRAME_SECONDS);
    sample.set(minus(nowMs, times(weight, 1000 / 2), stamp, neighbour.lag));
    when(and(above(sample, MIN_GATE_MS), above(neighbour.samples, 0)), () => {
      neighbour.lateSamples.change(1);
      stopIf(below(neighbour.lateSamples, LATE_RUN));
    });
    neighbour.lateSamples.set(0);
    when(above(abs(sample), MIN_GATE_MS), () => neighbour.samples.set(0));
    when(below(neighbour.samples, MAX_SAMPLES), () => neighbour.samples.change(1));
    weight.set(neighbour.samples);
    atMost(weight, SAMPLES_AVERAGED);
    neighbour.lag.change(over(sample, weight));
  },
);

export const takeReports = define(
  'look for a report on us',
  'The reference reports the lag of our beacons, under the CRC of our id. The two lags add up to the round trip.',
  () => {
    computeCrc(length(myId), myId, 0);
    repeat(floor(over(minus(bytes.length, bytesRead), REPORT_BYTES)), () => {
      readBytes(4);
      stopIf(equals(number, crc), () => {
        readBytes(4);
        trip.set(plus(over(number, LAG_STEPS_PER_MS), neighbour.lag));
        trip.set(minus(mod(plus(trip, LAG_MODULUS_MS / 2), LAG_MODULUS_MS), LAG_MODULUS_MS / 2));
        // The slope is too small to matter here.
        bytesRead.change(2);
        readBytes(1);
        when(and(above(number, MIN_SAMPLES - 1), above(trip, LEAST_ROUND_TRIP_MS)), () =>
          neighbour.roundTrip.set(trip),
        );
      });
      bytesRead.change(REPORT_BYTES - 4);
    });
  },
);

export const hearReference = define(
  'hear the reference',
  'Their shared time is what they wrote, plus half of the round trip. In a full room a report is slow to come, so a seeker starts with a guess at the round trip.',
  () => {
    stopIf(below(bytes.length, ENVELOPE_BYTES + HEADER_BYTES));
    readFloat();
    stopIf(not(below(abs(number), MAX_OFFSET_MS)));
    theirOffset.set(number);
    when(and(equals(leader, ''), not(weAre('reference'))), () => follow(peer.id));
    when(isLeader, () => leaderHeardAt.set(now));
    stopIf(above(neighbour.lateSamples, 0));
    when(not(below(neighbour.samples, MIN_SAMPLES)), takeReports);
    when(
      or(below(neighbour.samples, MIN_SAMPLES), equals(neighbour.roundTrip, '')),
      () => {
        stopIf(or(not(weAre('seeker')), below(since(seekingSince), REPORT_WAIT_SECONDS)));
        trip.set(ASSUMED_ROUND_TRIP_MS);
      },
      () => trip.set(neighbour.roundTrip),
    );
    compareClocks(minus(plus(theirOffset, over(trip, 2)), neighbour.lag, offset));
  },
);

export const hearBeacon = define(
  'hear a beacon that ends at (end)',
  "A beacon holds the time on its writer's own clock, and then some bytes. The first few say that it is for the shared clock. The next gives the writer's role, and whether they want beacons quickly.",
  (end) => {
    stopIf(or(weAre('off'), above(minus(end, at), LONGEST_BEACON_DIGITS)));
    readInto(stamp, WIDTH.stamp);
    unpackBytes(end);
    for (const { count, value } of ENVELOPE) {
      readBytes(count);
      stopIf(differs(number, value));
    }
    readBytes(1);
    stopIf(or(above(bytesRead, bytes.length), above(mod(number, SETTLING), ROLE.reference)));
    neighbour.role.set(mod(number, SETTLING));
    neighbour.heardAt.set(now);
    when(and(weAre('reference'), or(above(number, SETTLING - 1), theyAre('reference'))), () =>
      hurryUntil.set(later(seconds(SETTLED_INTERVAL_MS))),
    );
    measureLag();
    when(theyAre('reference'), hearReference, () => when(isLeader, () => follow('')));
  },
);
