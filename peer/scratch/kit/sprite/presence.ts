import { GREETINGS_PER_SIGN_OF_LIFE } from '../../../../protocol/roster/contact.ts';
import { HEARTBEAT_STEP_MS, LONGEST_TURN_MS } from '../../../../protocol/roster/heartbeat.ts';
import { PROBES_BEFORE_REMOVAL } from '../../../../protocol/roster/suspicion.ts';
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
import { i } from './digits.ts';
import { LONG_AGO, seconds } from './limits.ts';
import { removePeer } from './pairing.ts';
import { eachPeer, eachUser, isListed, OWES, peer } from './peers.ts';
import { users } from './public.ts';
import { mustWrite } from './segments.ts';
import { myAlias } from './self.ts';
import { isPast, later, now, since } from './time.ts';

const STEP_SECONDS = seconds(HEARTBEAT_STEP_MS);
/** For a user who can be heard, but takes nothing from us. */
const GIVE_UP_SECONDS = 60;
const CANDIDATE_LIFE_SECONDS = 30;
/** Each pause between a candidate's greetings is this much longer than the last. */
const GREETING_PAUSE_SECONDS = 0.5;

const lastWriter = variable('last writer');
const lastFrameAt = variable('last frame at');
export const ownFrameAt = variable('own frame at');
const turn = variable('turn');

const round = times(plus(users.length, 1), STEP_SECONDS);
/** Whether so long has passed since `time` that a round, which has a longest length, and `extra` are over. */
const isRoundOver = (time: Value, extraSeconds: number): Reporter =>
  or(
    above(since(time), plus(round, extraSeconds)),
    above(since(time), seconds(LONGEST_TURN_MS) + extraSeconds),
  );
const placeOf = (alias: Value): Reporter => mod(minus(alias, lastWriter, 1), 10 ** WIDTH.alias);

export const findTurn = define(
  'find the turn of (alias)',
  'When the room goes quiet, we take turns to show that we are alive, in order of alias after the last writer. "turn" is how many seconds of quiet this one waits for.',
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
    when(isRoundOver(ownFrameAt, STEP_SECONDS / 2), () => mustWrite.set('yes'));
    stopIf(below(since(lastFrameAt), STEP_SECONDS));
    findTurn(myAlias);
    when(above(since(lastFrameAt), turn), () => mustWrite.set('yes'));
  },
);

export const checkOnPeer = define(
  'check on this peer',
  'A probe is a greeting that asks for an answer. A candidate gets a few. A user gets them when they have been quiet for too long or owe us an answer, and is removed if none comes.',
  () => {
    const probe = (pause: Value): void => {
      peer.owedGreeting.set(OWES.question);
      peer.probes.change(1);
      peer.probeAt.set(later(pause));
    };
    stopIf(or(not(isPast(peer.probeAt)), equals(peer.owedGreeting, OWES.question)));
    stopIf(not(isListed), () => {
      stopIf(above(since(peer.heardAt), CANDIDATE_LIFE_SECONDS), () => removePeer(''));
      when(below(peer.probes, GREETINGS_PER_SIGN_OF_LIFE), () =>
        probe(times(peer.probes, GREETING_PAUSE_SECONDS)),
      );
    });
    stopIf(
      or(equals(peer.probes, PROBES_BEFORE_REMOVAL), above(since(peer.answerDueAt), GIVE_UP_SECONDS)),
      () => removePeer('they stopped answering'),
    );
    when(or(isPast(peer.answerDueAt), isRoundOver(peer.heardAt, 2 * STEP_SECONDS)), () =>
      probe(peer.probePause),
    );
  },
);
