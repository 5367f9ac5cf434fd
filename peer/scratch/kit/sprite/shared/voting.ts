import { DIGITS, ITEM_TYPE } from '../../../../../protocol/variables/limits.ts';
import { CORRECTORS } from '../../../../../protocol/variables/voter.ts';
import { KIND } from '../../../../../protocol/wire/fields.ts';
import {
  above,
  and,
  asText,
  below,
  contains,
  define,
  differs,
  equals,
  join,
  length,
  not,
  or,
  plus,
  random,
  stopIf,
  until,
  type Value,
  variable,
  when,
} from '../../language/index.ts';
import { atLeast } from '../bounds.ts';
import { at, pad, piece, read, readInto } from '../digits.ts';
import { isProject, peer } from '../peers.ts';
import { users } from '../public.ts';
import {
  closeContest,
  contest,
  contestRow,
  contests,
  eachContestFairly,
  giveWay,
  openContest,
} from './contests.ts';
import { decodeAny, found, shownText } from './entry.ts';
import { offer, queueEntry } from './outgoing.ts';
import { hasRoomFor, items, offered, write } from './records.ts';
import { sharers } from './sharers.ts';
import { entryRow, held, isHeld } from './store.ts';

const VOTE_DIGITS = DIGITS.key + DIGITS.ballot + 1;
const VOTES_IN_FRAME = 6;
/** In a crowd, nearly half of all frames are missed. */
const VOTE_COPIES = 3;

const theirSize = variable('their room size');
const ballot = variable('vote ballot');
const proposedName = variable('proposed name', 'sprite', '');

export const hasAccepted = equals(contest.accepted, contest.promised);
const hasEarlierEntry = and(above(contest.accepted, 0), not(hasAccepted));
export const hasVoted = (alias: Value) => contains(contest.voters, join(' ', alias));

export const back = define(
  'back the ballot (ballot) for (entry)',
  'A claim is a vote in two rounds (the method is called Paxos). First we promise to ignore all lower ballots.',
  (number, entry) => {
    contest.promised.set(number);
    contest.proposed.set(entry);
    contest.voters.set('');
    contest.size.set(0);
    contest.earlier.set(contest.accepted);
    contest.earlierEntry.set(contest.acceptedEntry);
  },
);

export const accept = define(
  'accept the ballot that we back',
  'This is the second round, so the count starts again.',
  () => {
    contest.accepted.set(contest.promised);
    contest.acceptedEntry.set(contest.proposed);
    contest.voters.set('');
    contest.owedVotes.set(VOTE_COPIES);
  },
);

/** With everyone answering, the room would drown in copies. */
const correctClaimant = (): void =>
  when(not(above(random(1, users.length), CORRECTORS)), () => queueEntry(held.id, 1));

export const vetSpelling = define(
  'check the capitals of the ballot (ballot)',
  'To blocks, "Coin" and "coin" are one name, so we back only one spelling of it: one that we have accepted, or else that of the higher ballot. If this one may go on, its name is put in "proposed name".',
  (number) => {
    decodeAny(found.name, 1);
    entryRow.set(held.key.all.indexOf(asText(shownText)));
    stopIf(and(isHeld, differs(held.id, found.id)), correctClaimant);
    contestRow.set(contest.name.all.indexOf(asText(shownText)));
    when(and(above(contestRow, 0), differs(contest.id, found.id)), () => {
      atLeast(contest.highest, number);
      stopIf(or(above(contest.accepted, 0), above(contest.promised, number)));
      closeContest();
    });
    proposedName.set(asText(shownText));
  },
);

export const takeProposal = define(
  'take the proposal (ballot) on the base (base) for (entry)',
  'If the name is taken already, a few of us say so. Otherwise we answer, even to tell of a higher ballot.',
  (number, base, entry) => {
    stopIf(and(isHeld, above(held.version, base)), correctClaimant);
    proposedName.set('');
    contestRow.set(contest.id.all.indexOf(found.id));
    const isNew = or(equals(contestRow, 0), above(base, contest.base));
    when(and(isNew, isProject), () => {
      vetSpelling(number);
      stopIf(equals(proposedName, ''));
    });
    openContest(base);
    stopIf(or(equals(contestRow, 0), differs(base, contest.base)));
    contest.owedVotes.set(VOTE_COPIES);
    stopIf(or(below(number, contest.promised), equals(number, 0)));
    when(above(number, contest.promised), () => back(number, entry));
    when(differs(proposedName, ''), () => contest.name.set(proposedName));
    giveWay(number);
  },
);

export const countVoter = define(
  'count this voter, who knows of (size) sharers',
  'Everyone reads every lane, so everyone can count.',
  (size) => {
    when(not(hasVoted(peer.alias)), () => contest.voters.set(join(contest.voters, ' ', peer.alias)));
    atLeast(contest.size, size);
  },
);

export const takePromise = define(
  'take a promise for (ballot) from one who accepted (earlier) for (entry)',
  'That entry may have won already, so it must not be passed over.',
  (number, earlier, entry) => {
    contestRow.set(contest.id.all.indexOf(found.id));
    stopIf(equals(contestRow, 0));
    when(above(number, contest.highest), () => giveWay(number));
    stopIf(or(differs(number, contest.promised), hasAccepted, not(above(found.version, contest.base))));
    countVoter(0);
    when(above(earlier, contest.earlier), () => {
      contest.earlier.set(earlier);
      contest.earlierEntry.set(entry);
    });
  },
);

export const takeVote = define(
  'take a vote for (ballot), accepted (accepted)',
  'Whoever has accepted a ballot knows that enough have promised, so we can accept it too.',
  (number, accepted) => {
    when(above(number, contest.highest), () => giveWay(number));
    stopIf(or(differs(number, contest.promised), equals(number, 0)));
    when(and(above(accepted, 0), not(hasAccepted)), accept);
    when(or(above(accepted, 0), not(hasAccepted)), () => countVoter(theirSize));
  },
);

export const takeVotes = define(
  'take votes that end at (end)',
  'Each starts with a key that stands for the name.',
  (end) => {
    stopIf(equals(contests.size, 0));
    readInto(theirSize, DIGITS.size);
    until(above(plus(at, VOTE_DIGITS), end), () => {
      read(DIGITS.key);
      contestRow.set(contest.key.all.indexOf(piece));
      when(
        above(contestRow, 0),
        () => {
          readInto(ballot, DIGITS.ballot);
          read(1);
          takeVote(ballot, piece);
        },
        () => at.change(VOTE_DIGITS - DIGITS.key),
      );
    });
  },
);

export const addVotes = define('add our votes', 'They also say how many sharers we know of.', () => {
  pad(plus(sharers.length, 1), DIGITS.size);
  items.set(piece);
  eachContestFairly(() =>
    when(
      and(
        above(contest.owedVotes, 0),
        not(hasEarlierEntry),
        below(length(items), VOTES_IN_FRAME * VOTE_DIGITS),
        hasRoomFor(plus(length(items), VOTE_DIGITS)),
      ),
      () => {
        items.set(join(items, contest.key, contest.promised, plus(hasAccepted, 0)));
        contest.owedVotes.change(-1);
      },
    ),
  );
  when(above(length(items), DIGITS.size), () => write(KIND.variableVotes, items));
});

export function offerPromise(): void {
  when(and(above(contest.owedVotes, 0), hasEarlierEntry), () => {
    offer(join(ITEM_TYPE.promise, contest.promised, contest.accepted, contest.acceptedEntry), '');
    when(equals(offered, 'yes'), () => contest.owedVotes.set(0));
  });
}
