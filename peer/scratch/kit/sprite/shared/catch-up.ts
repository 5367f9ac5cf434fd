import { DIGITS } from '../../../../../protocol/variables/limits.ts';
import { KIND } from '../../../../../protocol/wire/fields.ts';
import {
  above,
  and,
  define,
  equals,
  join,
  mod,
  or,
  plus,
  stopIf,
  variable,
  when,
} from '../../language/index.ts';
import { NEVER } from '../limits.ts';
import { eachPeer, expectAnswer, isListed, peer } from '../peers.ts';
import { isPast, later, now, since } from '../time.ts';
import {
  askAt,
  asks,
  compareSums,
  eachOpenGroup,
  openAllGroups,
  openGroups,
  planAsk,
  sumsHeardAt,
} from './asks.ts';
import { sharedReady } from './public.ts';
import { hasRoomFor, write } from './records.ts';
import { promptSummary, quicken } from './schedule.ts';
import { anyOf, forgetWhoIsLate, mayActAlone, sources } from './sharers.ts';
import { horizon } from './store.ts';
import { SUMMARY_DIGITS, theirSums } from './sums.ts';

const CALL_SECONDS = { unanswered: 0.25, answered: 1.2 };
const ROUND_SECONDS = 0.8;
/** In one round of so many, in case what keeps a group different is something that only we hold. */
const ROUNDS_FOR_AN_OFFER = 4;
/** With no summary for this long, our sources may be dead. */
const SILENCE_SECONDS = 2;

const callAt = variable('say we are late at');
const rounds = variable('catch-up rounds');

export const startCatchUp = define(
  'start to catch up',
  'We are ready once each group has matched the sum of someone who is.',
  () => {
    sharedReady.set('no');
    openAllGroups();
    theirSums.clear();
    for (const one of asks.lists) one.clear();
    forgetWhoIsLate();
    for (const number of [askAt, callAt, rounds]) number.set(0);
    sumsHeardAt.set(now);
  },
);

export const askRound = define(
  'ask for the groups that we lack',
  'Each may come from a different sharer, which is quicker.',
  () => {
    askAt.set(later(ROUND_SECONDS));
    rounds.change(1);
    compareSums();
    eachOpenGroup((group) =>
      planAsk(anyOf(sources), group, plus(equals(mod(rounds, ROUNDS_FOR_AN_OFFER), 0), 0)),
    );
  },
);

export const catchUpOnVariables = define(
  'catch up on the shared variables',
  'A summary without sums says that we are late. If everyone else says so too, there is nothing to fetch.',
  () => {
    stopIf(or(equals(openGroups.length, 0), and(equals(sources.length, 0), mayActAlone)), () => {
      sharedReady.set('yes');
      openGroups.clear();
      askAt.set(NEVER);
      quicken();
      promptSummary();
    });
    when(and(isPast(callAt), hasRoomFor(SUMMARY_DIGITS)), () => {
      write(KIND.variableSummary, join(horizon, '0'.repeat(SUMMARY_DIGITS - DIGITS.version)));
      when(
        equals(theirSums.length, 0),
        () => callAt.set(later(CALL_SECONDS.unanswered)),
        () => callAt.set(later(CALL_SECONDS.answered)),
      );
    });
    when(and(isPast(askAt), above(theirSums.length, 0), above(sources.length, 0)), askRound);
    when(above(since(sumsHeardAt), SILENCE_SECONDS), () => {
      sumsHeardAt.set(now);
      eachPeer(() =>
        when(and(isListed, sources.contains(peer.alias), above(since(peer.heardAt), SILENCE_SECONDS)), () =>
          expectAnswer(0),
        ),
      );
    });
  },
);
