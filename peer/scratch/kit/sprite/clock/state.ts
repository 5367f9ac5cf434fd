import { toPayload } from '../../../../../protocol/payload.ts';
import { CLOCK_TOPIC, ROLES } from '../../../../games/clock/clock-beacon.ts';
import { SILENCE_MS } from '../../../../games/clock/pace.ts';
import { and, below, equals, type Reporter, variable } from '../../language/index.ts';
import { LONG_AGO, seconds } from '../limits.ts';
import { field, isListed } from '../peers.ts';
import { since } from '../time.ts';

export const ROLE = {
  off: -1,
  seeker: ROLES.indexOf('seeker'),
  follower: ROLES.indexOf('follower'),
  reference: ROLES.indexOf('reference'),
};

export const role = variable('clock role', 'sprite', ROLE.off);
export const weAre = (name: keyof typeof ROLE): Reporter => equals(role, ROLE[name]);
/** The shared time less our own clock, in milliseconds. */
export const offset = variable('clock offset');
/** The id of the reference that we follow, or empty. */
export const leader = variable('clock leader', 'sprite', '');
/** When we last gained or lost a leader. */
export const leaderChangedAt = variable('clock leader changed at');
export const seekingSince = variable('seeking the time since');
export const hurryUntil = variable('fast beacons until');

export const neighbour = {
  role: field('clock role', ROLE.off),
  metAt: field('met at', LONG_AGO),
  heardAt: field('beacon heard at', LONG_AGO),
  reportedAt: field('reported at', LONG_AGO),
  /** The mean of when a beacon came by our clock, less when it was written by theirs. */
  lag: field('lag', 0),
  samples: field('lag samples', 0),
  lateSamples: field('late samples', 0),
  /** Empty until they have reported on us. */
  roundTrip: field('round trip', ''),
};
export const theyAre = (name: keyof typeof ROLE): Reporter => equals(neighbour.role, ROLE[name]);
export const isHeard = and(isListed, below(since(neighbour.heardAt), seconds(SILENCE_MS)));

const { bytes } = toPayload(new Uint8Array(), { role: 'notification', id: 0, topic: CLOCK_TOPIC });
export const ENVELOPE_BYTES = bytes.length;
/** The bytes with which each of the clock's beacons starts, in pieces that fit a number. */
export const ENVELOPE = [bytes.slice(0, 4), bytes.slice(4)].map((piece) => ({
  count: piece.length,
  value: piece.reduce((sum, byte) => 256 * sum + byte, 0),
}));
