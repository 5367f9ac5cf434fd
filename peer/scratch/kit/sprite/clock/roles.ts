import { FAST_SLEW, LISTEN_MS, SILENCE_MS, SUCCESSION_STEP_MS } from '../../../../games/clock/pace.ts';
import {
  above,
  and,
  asText,
  below,
  define,
  differs,
  minus,
  not,
  or,
  over,
  plus,
  type Reporter,
  round,
  sameText,
  stopIf,
  times,
  type Value,
  variable,
  when,
} from '../../language/index.ts';
import { atLeast, keepBetween } from '../bounds.ts';
import { LONG_AGO, seconds } from '../limits.ts';
import { eachPeer, isPaired, isProject, peer } from '../peers.ts';
import { myId } from '../public.ts';
import { isJoined } from '../self.ts';
import { now, nowMs, since } from '../time.ts';
import { sharedClock } from './public.ts';
import {
  isHeard,
  leader,
  leaderChangedAt,
  neighbour,
  offset,
  ROLE,
  role,
  seekingSince,
  theyAre,
  weAre,
} from './state.ts';

/** Further behind than this, we jump. Nearer, we run a little fast. */
const JUMP_MS = 100;
/** Further ahead than this, the room must come forward to us. It is more than JUMP_MS, so that of two references one always gives way. */
const LEAD_MS = 250;
/** A player who can hear the room but not write, such as a New Scratcher, must get a clock in the end. */
const MEETING_SECONDS = 10;

export const beaconAt = variable('beacon written at', 'sprite', LONG_AGO);
export const leaderHeardAt = variable('clock leader heard at');
/** What is still to be added to the offset. */
const error = variable('clock error');
const change = variable('clock change');
const steeredAt = variable('clock steered at');
const patience = variable('clock patience');

export const isLeader = sameText(peer.id, leader);
const hasLowerId = below(asText(peer.id), asText(myId));

export const follow = define(
  'follow the clock of (id)',
  'With no id, we follow nobody, and our clock just runs on.',
  (id) => {
    leader.set(id);
    leaderChangedAt.set(now);
    error.set(0);
  },
);

export function listenAfresh(): void {
  follow('');
  seekingSince.set(now);
}

export const startSeeking = define('start seeking the time', 'A seeker has no shared time yet.', () => {
  stopIf(not(weAre('off')));
  role.set(ROLE.seeker);
  beaconAt.set(LONG_AGO);
  listenAfresh();
});

export const lead = define(
  'become the reference',
  'The reference is the user whose clock the others follow.',
  () => {
    when(weAre('seeker'), () => offset.set(minus(0, nowMs)));
    role.set(ROLE.reference);
    beaconAt.set(LONG_AGO);
    follow('');
  },
);

export const compareClocks = define(
  'their clock is (ms) ahead',
  'Of two references the later clock stays, because no clock may go back. If they are about the same, a program stays, or else the lower id.',
  (ms) => {
    when(weAre('reference'), () => {
      const comesFirst = or(not(isProject), hasLowerId);
      stopIf(not(or(above(ms, JUMP_MS), and(above(ms, -LEAD_MS), comesFirst))));
      role.set(ROLE.follower);
      follow(peer.id);
      leaderHeardAt.set(now);
    });
    stopIf(not(isLeader));
    stopIf(or(weAre('seeker'), above(ms, JUMP_MS)), () => {
      role.set(ROLE.follower);
      offset.change(ms);
      error.set(0);
    });
    when(below(ms, -LEAD_MS), lead, () => error.set(ms));
  },
);

export const leadIfNobodyDoes = define(
  'lead if nobody does',
  'Those with lower ids get their chance first. A seeker only starts a new clock if nobody has one, so it waits to meet anyone whom it can hear, and for their first beacon.',
  () => {
    when(and(differs(leader, ''), above(since(leaderHeardAt), seconds(SILENCE_MS))), () => follow(''));
    stopIf(or(weAre('reference'), differs(leader, '')));
    when(
      weAre('seeker'),
      () => patience.set(seconds(LISTEN_MS)),
      () => patience.set(seconds(SUCCESSION_STEP_MS)),
    );
    stopIf(below(since(leaderChangedAt), patience));
    when(and(weAre('seeker'), below(since(leaderChangedAt), MEETING_SECONDS)), () =>
      eachPeer(() => {
        const isRecent = (time: Value): Reporter => below(since(time), seconds(LISTEN_MS));
        stopIf(and(not(isPaired), isRecent(peer.heardAt)));
        stopIf(and(isRecent(neighbour.metAt), not(isHeard)));
      }),
    );
    eachPeer(() =>
      when(isHeard, () => {
        stopIf(and(weAre('seeker'), not(theyAre('seeker'))));
        when(and(hasLowerId, or(weAre('seeker'), not(theyAre('seeker')))), () =>
          patience.change(seconds(SUCCESSION_STEP_MS)),
        );
      }),
    );
    when(above(since(leaderChangedAt), patience), lead);
  },
);

export const runClock = define(
  'run the shared clock',
  'We mend a small error by running a little fast or slow.',
  () => {
    stopIf(or(weAre('off'), not(isJoined)));
    leadIfNobodyDoes();
    change.set(error);
    keepBetween(
      change,
      times(-FAST_SLEW, minus(nowMs, steeredAt)),
      times(FAST_SLEW, minus(nowMs, steeredAt)),
    );
    steeredAt.set(nowMs);
    offset.change(change);
    error.change(minus(0, change));
    when(not(weAre('seeker')), () => atLeast(sharedClock, over(round(plus(nowMs, offset)), 1000)));
  },
);
