import { DEFAULT_GRACE_MS } from '../../../../protocol/limits.ts';
import { CHALLENGE_PAUSE_MS, NONCE_STEPS, QUICK_CHALLENGES } from '../../../../protocol/roster/challenges.ts';
import {
  above,
  and,
  below,
  define,
  differs,
  equals,
  floor,
  minus,
  mod,
  not,
  or,
  over,
  plus,
  random,
  stopIf,
  times,
  variable,
  when,
} from '../language/index.ts';
import { LONG_AGO, NEVER, seconds } from './limits.ts';
import { removePeer, restartPairing } from './pairing.ts';
import { eachPart } from './part.ts';
import { isAwayAt, OWES, peer, roundTrip, STATE, setRoundTrip, showUsers } from './peers.ts';
import { announcedAt, epochAfter, stepsBetween } from './self.ts';
import { isPast, later, now, since } from './time.ts';

export const STOPPED_ANSWERING = 'they stopped answering';
const PAUSE_SECONDS = seconds(CHALLENGE_PAUSE_MS);
/** Differs from peer to peer, so that one does the asking and the rest hear it. */
const DEFERRAL_SECONDS = random(1.2 * PAUSE_SECONDS, 2 * PAUSE_SECONDS);
const NONCES_A_SECOND = 10;
/** An answer that took more round trips than this may have lain in a lane since its writer left. */
const FRESH_ROUND_TRIPS = 2;

const nonceAge = variable('nonce age');
const overheardRow = variable('overheard row');

/** A nonce is made from the time, so its echo shows its age and there is no list of them to keep. */
const nonceTime = floor(times(now, NONCES_A_SECOND));
export const nonce = epochAfter(peer.mine, plus(NONCE_STEPS.least, mod(nonceTime, NONCE_STEPS.count)));

export const markAway = define(
  'mark this user as away',
  'They drop off "users", but we keep our pairing with them for a minute, and all that is waiting for them.',
  () => {
    peer.state.set(STATE.away);
    peer.awayAt.set(now);
    peer.echo.set(0);
    peer.probes.set(0);
    eachPart('away');
    showUsers();
  },
);

export const checkOnAwayUser = define(
  'check on this away user',
  'A challenge is a greeting with a number that is new each time, called a nonce. Only someone who is really back can repeat it. A few go quickly after any sign of life.',
  () => {
    stopIf(above(since(peer.awayAt), seconds(DEFAULT_GRACE_MS)), () => removePeer(STOPPED_ANSWERING));
    stopIf(below(since(peer.askedAt), seconds(QUICK_CHALLENGES.pauseMs)));
    stopIf(not(or(below(peer.probes, QUICK_CHALLENGES.count), isPast(peer.probeAt))));
    peer.owedGreeting.set(OWES.question);
    peer.probes.change(1);
    peer.askedAt.set(now);
    peer.probeAt.set(later(PAUSE_SECONDS));
  },
);

export const overhearGreeting = define(
  'overhear a greeting to (alias)',
  'If someone else is asking after an away user, we need not: we shall hear the answer too.',
  (alias) => {
    overheardRow.set(peer.alias.all.indexOf(alias));
    when(isAwayAt(overheardRow), () => peer.probeAt.all.item(overheardRow).set(later(DEFERRAL_SECONDS)));
  },
);

export const resume = define(
  'carry on with this user',
  'One of us had the other down as away, so whatever they have not acknowledged goes again.',
  () => {
    peer.waitingSince.set(LONG_AGO);
    eachPart('resume');
  },
);

export const takeAwayGreeting = define(
  'take an away greeting with (their epoch) and (our nonce)',
  'They are back if they repeat a nonce that we have only just made. A slow answer just teaches us to wait longer for the next.',
  (epoch, echoed) => {
    const isChallenge = equals(peer.isChallenging, 'yes');
    when(not(isChallenge), () => peer.echo.set(0));
    nonceAge.set(minus(stepsBetween(peer.mine, echoed), NONCE_STEPS.least));
    stopIf(or(equals(echoed, 0), differs(nonceAge, mod(nonceAge, NONCE_STEPS.count))));
    nonceAge.set(over(mod(minus(nonceTime, nonceAge), NONCE_STEPS.count), NONCES_A_SECOND));
    // Our clock stands still while the computer sleeps, and we announce ourselves when it wakes.
    stopIf(above(nonceAge, since(announcedAt)));
    stopIf(above(nonceAge, times(roundTrip, FRESH_ROUND_TRIPS)), () => setRoundTrip(nonceAge));
    setRoundTrip(nonceAge);
    peer.state.set(STATE.listed);
    peer.awayAt.set(NEVER);
    peer.echo.set(epoch);
    when(and(not(isChallenge), differs(epoch, peer.theirs)), restartPairing);
    // They still echo our nonce, so they must be given our real epoch again.
    peer.probes.set(0);
    peer.probeAt.set(LONG_AGO);
    peer.answerDueAt.set(now);
    peer.owedGreeting.set(OWES.question);
    showUsers();
    resume();
  },
);
