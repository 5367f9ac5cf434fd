import { GREETINGS_PER_SIGN_OF_LIFE } from '../../../../protocol/roster/contact.ts';
import { HEARTBEAT_STEP_MS, LONGEST_TURN_MS } from '../../../../protocol/roster/heartbeat.ts';
import {
  HURRIED_PROJECT_MS,
  PROBE_INTERVAL_MS,
  PROBES_BEFORE_REMOVAL,
  WEIGHT_WHILE_AUDIBLE,
} from '../../../../protocol/roster/suspicion.ts';
import { WIDTH } from '../../../../protocol/wire/fields.ts';
import {
  above,
  and,
  below,
  define,
  differs,
  equals,
  minus,
  mod,
  not,
  or,
  plus,
  type Reporter,
  stopIf,
  times,
  type Value,
  variable,
  when,
} from '../language/index.ts';
import { checkOnAwayUser, markAway, STOPPED_ANSWERING } from './away.ts';
import { i } from './digits.ts';
import { LONG_AGO, seconds } from './limits.ts';
import { removePeer } from './pairing.ts';
import {
  eachPeer,
  eachUser,
  findUser,
  found,
  isAudible,
  isAway,
  isListed,
  OWES,
  peer,
  roundTrip,
  row,
} from './peers.ts';
import { users } from './public.ts';
import { mustWrite } from './segments.ts';
import { myAlias } from './self.ts';
import { isPast, later, now, since } from './time.ts';
import { isAwaitingAck } from './window.ts';

const STEP_SECONDS = seconds(HEARTBEAT_STEP_MS);
/** For a user who can be heard, but takes nothing from us. */
const GIVE_UP_SECONDS = 60;
const CANDIDATE_LIFE_SECONDS = 30;
/** Each pause between a candidate's greetings is this much longer than the last. */
const GREETING_PAUSE_SECONDS = 0.5;
const LONGEST_ROUND_SECONDS = seconds(LONGEST_TURN_MS);
const PROBES_FOR_A_NAMESAKE = Math.floor(HURRIED_PROJECT_MS / PROBE_INTERVAL_MS);
/** Lowering it makes a class that is playing in pairs write more probes. */
const WATCHED_SILENCE_SECONDS = 4;
const WATCH_PAUSE_SECONDS = 0.5;

const lastWriter = variable('last writer');
const lastFrameAt = variable('last frame at');
export const ownFrameAt = variable('own frame at');
const turn = variable('_turn');
const quietSince = variable('quiet since');
export const watched = variable('watched user', 'sprite', '');
const watchAt = variable('watch at');

const round = times(plus(users.length, 1), STEP_SECONDS);
const placeOf = (alias: Value): Reporter => mod(minus(alias, lastWriter, 1), 10 ** WIDTH.alias);

export const findTurn = define(
  'find the turn of (alias)',
  'When the room goes quiet, we take turns to show that we are alive, in order of alias after the last writer. "_turn" is how many seconds of quiet this one waits for.',
  (alias) => {
    const countIfEarlier = (other: Value): void =>
      when(below(placeOf(other), placeOf(alias)), () => turn.change(STEP_SECONDS));
    turn.set(STEP_SECONDS);
    countIfEarlier(myAlias);
    eachUser(() => countIfEarlier(peer.alias.all.item(i)));
  },
);

export const noteFrame = define(
  'note a frame from (alias)',
  'This ends the quiet. We check on anyone whose turn came and went.',
  (alias) => {
    when(above(since(lastFrameAt), 1.5 * STEP_SECONDS), () =>
      eachPeer(() =>
        when(and(isListed, differs(peer.alias, alias)), () => {
          findTurn(peer.alias);
          when(above(since(lastFrameAt), plus(turn, STEP_SECONDS / 2)), () => peer.heardAt.set(LONG_AGO));
        }),
      ),
    );
    lastWriter.set(alias);
    lastFrameAt.set(now);
  },
);

export const checkHeartbeat = define(
  'see if a heartbeat is due',
  'A heartbeat is an empty frame. We write one when it is our turn, or when we have not written for a long time.',
  () => {
    stopIf(equals(users.length, 0));
    const silence = minus(since(ownFrameAt), STEP_SECONDS / 2);
    when(or(above(silence, round), above(silence, LONGEST_ROUND_SECONDS)), () => mustWrite.set('yes'));
    stopIf(below(since(lastFrameAt), STEP_SECONDS));
    findTurn(myAlias);
    when(above(since(lastFrameAt), turn), () => mustWrite.set('yes'));
  },
);

export const doubt = define(
  'doubt the user in row (number)',
  'They get only a few probes. If we are wrong, they are soon back.',
  (number) => {
    peer.heardAt.all.item(number).set(LONG_AGO);
    peer.probes.all.item(number).set(PROBES_BEFORE_REMOVAL - PROBES_FOR_A_NAMESAKE);
  },
);

const probe = define('probe this peer', 'A probe is a greeting that asks for an answer.', () => {
  // Only if no answer to an earlier probe can still be on its way.
  when(and(not(isAwaitingAck), above(since(peer.probeAt), roundTrip)), () => peer.askedAt.set(now));
  peer.owedGreeting.set(OWES.question);
  peer.probeAt.set(later(peer.probePause));
  when(
    isAudible,
    () => peer.probes.change(WEIGHT_WHILE_AUDIBLE),
    () => peer.probes.change(1),
  );
});

const checkOnCandidate = define(
  'check on this candidate',
  'It may be someone new, or only an old frame. It gets a few greetings.',
  () => {
    stopIf(above(since(peer.heardAt), CANDIDATE_LIFE_SECONDS), () => removePeer(''));
    stopIf(not(and(isPast(peer.probeAt), below(peer.probes, GREETINGS_PER_SIGN_OF_LIFE))));
    stopIf(equals(peer.owedGreeting, OWES.question));
    peer.owedGreeting.set(OWES.question);
    peer.probes.change(1);
    peer.probeAt.set(later(times(peer.probes, GREETING_PAUSE_SECONDS)));
  },
);

const checkOnUser = define(
  'check on this user',
  'They have been quiet for too long, or owe us an answer. If many probes bring none, they are away. A probe is no answer, so an answer that we owe them goes first.',
  () => {
    stopIf(or(not(isPast(peer.probeAt)), differs(peer.owedGreeting, OWES.nothing)));
    stopIf(above(since(peer.answerDueAt), GIVE_UP_SECONDS), () => removePeer(STOPPED_ANSWERING));
    when(below(peer.probes, PROBES_BEFORE_REMOVAL), probe, markAway);
  },
);

export const checkOnPeers = define(
  'check on the peers',
  'Looks for anyone who has been quiet for longer than a round of heartbeats. The user that we keep an eye on gets much less time.',
  () => {
    when(isPast(watchAt), () => {
      watchAt.set(later(WATCH_PAUSE_SECONDS));
      findUser(watched);
      row.set(found);
      when(and(isListed, above(since(peer.heardAt), WATCHED_SILENCE_SECONDS)), () =>
        peer.heardAt.set(LONG_AGO),
      );
    });
    when(
      below(round, LONGEST_ROUND_SECONDS),
      () => quietSince.set(minus(now, round, 2 * STEP_SECONDS)),
      () => quietSince.set(minus(now, LONGEST_ROUND_SECONDS + 2 * STEP_SECONDS)),
    );
    eachPeer(() =>
      when(
        isListed,
        () => when(or(below(peer.heardAt, quietSince), isPast(peer.answerDueAt)), checkOnUser),
        () => when(isAway, checkOnAwayUser, checkOnCandidate),
      ),
    );
  },
);

export const PROBING = [checkOnPeers, checkOnCandidate, checkOnUser, probe, doubt];
