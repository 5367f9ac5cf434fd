import { DIGITS, ITEM_TYPE, LAST_VERSION } from '../../../../../protocol/variables/limits.ts';
import { LAST_ROUND, PROMISE_LIFE_MS, ROUND } from '../../../../../protocol/variables/voter.ts';
import {
  above,
  and,
  below,
  define,
  differs,
  equals,
  floor,
  join,
  mod,
  not,
  or,
  over,
  plus,
  random,
  repeat,
  sameText,
  stopIf,
  times,
  variable,
  when,
} from '../../language/index.ts';
import { atLeast } from '../bounds.ts';
import { i, pad, piece } from '../digits.ts';
import { seconds } from '../limits.ts';
import { eachPeer, expectAnswer, isListed, peer } from '../peers.ts';
import { randomDigits } from '../self.ts';
import { isPast, later, since } from '../time.ts';
import { closeContest, contest, eachContestFairly, isWished } from './contests.ts';
import { asItem, found, made, makeEntry } from './entry.ts';
import { keepEntry, publish } from './keeping.ts';
import { offer, queueEntry } from './outgoing.ts';
import { isSharer, newSharers, sharers } from './sharers.ts';
import { horizon } from './store.ts';
import { accept, back, hasAccepted, hasVoted, offerPromise } from './voting.ts';

/** And a second more for each round, so that even a very slow room gets there. */
const BALLOT_SECONDS = 2;
/** After this long a ballot is probably waiting for the dead, and is repeated less often. */
const SLOW_SECONDS = 2.5;

const round = variable('ballot round');
const votes = variable('vote count');
const size = variable('room size');
const carried = variable('ballot is carried', 'sprite', 'no');

const isMine = equals(contest.isMine, 'yes');

export const propose = define(
  'propose (entry)',
  'Our ballot is a round above any that we have heard, and then some random digits.',
  (entry) => {
    round.set(floor(over(contest.highest, ROUND)));
    when(below(round, LAST_ROUND), () => round.change(1));
    pad(join(round, randomDigits(Math.log10(ROUND))), DIGITS.ballot);
    contest.startAt.set(later(plus(BALLOT_SECONDS, mod(round, 10))));
    stopIf(not(above(piece, contest.promised)));
    back(piece, entry);
    contest.highest.set(contest.promised);
    contest.isMine.set('yes');
  },
);

export const startBallot = define(
  'start a ballot',
  'An entry that we have accepted may have won, so it comes before our own. If our last ballot got nowhere, we check on those who did not vote.',
  () => {
    when(isMine, () =>
      eachPeer(() => when(and(isListed, isSharer, not(hasVoted(peer.alias))), () => expectAnswer(0))),
    );
    stopIf(above(contest.accepted, 0), () => propose(contest.acceptedEntry));
    i.set(contest.base);
    atLeast(i, horizon);
    makeEntry(plus(i, 1, mod(i, 2)), contest.body);
    propose(made);
  },
);

export const countVotes = define(
  'count the votes',
  'A ballot needs more than half of the room, so two cannot both have enough. It needs a few more while there are new sharers, whom others may not count.',
  () => {
    votes.set(1);
    i.set(0);
    when(differs(contest.voters, ''), () =>
      repeat(sharers.length, () => {
        i.change(1);
        when(hasVoted(sharers.item(i)), () => votes.change(1));
      }),
    );
    size.set(plus(sharers.length, 1));
    when(and(above(contest.size, size), above(votes, 1)), () => size.set(contest.size));
    carried.set('no');
    when(or(above(times(2, votes), plus(size, newSharers)), above(times(3, votes), times(2, size))), () =>
      carried.set('yes'),
    );
  },
);

export const advanceContest = define(
  'advance the contest',
  'With enough promises we accept the ballot, unless someone has accepted another entry. With enough acceptances, its entry has won.',
  () => {
    when(isPast(contest.startAt), () =>
      when(
        and(or(isWished, above(contest.accepted, 0)), below(contest.base, LAST_VERSION)),
        startBallot,
        () => stopIf(above(since(contest.heardAt), seconds(PROMISE_LIFE_MS)), closeContest),
      ),
    );
    stopIf(equals(contest.promised, 0));
    countVotes();
    stopIf(equals(carried, 'no'));
    stopIf(not(hasAccepted), () =>
      when(or(equals(contest.earlier, 0), sameText(contest.earlierEntry, contest.proposed)), accept, () =>
        when(isMine, () => propose(contest.earlierEntry)),
      ),
    );
    stopIf(isMine, () => publish(asItem(contest.proposed)));
    keepEntry(asItem(contest.proposed), '');
    queueEntry(found.id, 1);
  },
);

export const offerBallots = define(
  'offer our proposals and promises',
  'A proposal is repeated until it is settled, and our own vote with it.',
  () =>
    eachContestFairly(() => {
      when(and(isMine, or(below(since(contest.heardAt), SLOW_SECONDS), equals(random(1, 4), 1))), () => {
        pad(contest.base, DIGITS.version);
        offer(join(ITEM_TYPE.proposal, contest.promised, piece, contest.proposed), '');
        contest.owedVotes.set(1);
      });
      offerPromise();
    }),
);
