import { DIGITS } from '../../../../../protocol/variables/limits.ts';
import {
  above,
  and,
  below,
  define,
  differs,
  length,
  mod,
  plus,
  random,
  stop,
  stopIf,
  times,
  until,
  variable,
  when,
} from '../../language/index.ts';
import { atLeast } from '../bounds.ts';
import { computeCrc, crc } from '../crc.ts';
import { pad, piece } from '../digits.ts';
import { goRound } from '../loops.ts';
import { users } from '../public.ts';
import { table } from '../table.ts';
import { later, now } from '../time.ts';
import { found } from './entry.ts';
import { wish } from './pending.ts';

/** Far more than an honest room has open. Past it we do not vote, which is always safe. */
const MAX_CONTESTS = 500;

export const contestRow = variable('contest row');
/** `id` is exact. `name` ignores capitals, and is empty if only programs claim it. `body` is empty unless we do. */
export const contests = table('contest', contestRow, [
  ...(['id', 'key', 'base', 'name', 'body', 'highest', 'heardAt', 'startAt'] as const),
  ...(['promised', 'proposed', 'isMine', 'accepted', 'acceptedEntry', 'owedVotes'] as const),
  ...(['voters', 'size', 'earlier', 'earlierEntry'] as const),
]);
export const contest = contests.fields;
export const hasEntered = differs(contest.body, '');
export const isWished = and(hasEntered, wish.key.all.contains(contest.name));
/** A claimant steps in first. The others are many, so they spread out. */
export const claimantsTurn = later(random(0.6, 1));

/** From the last row to the first. Settling one contest may close a second, so their number is not counted beforehand. */
export function eachContest(body: () => void): void {
  contestRow.set(contests.size);
  until(below(contestRow, 1), () => {
    body();
    contestRow.change(-1);
  });
}

export const eachContestFairly = (body: () => void): void => goRound(contestRow, contests.size, body);

export const closeContest = define('close the contest', 'Takes the current row out of the table.', () =>
  contests.deleteRow(),
);

export const openContest = define(
  'open a contest on the base (base)',
  'The "contest" lists make a table, with a row for each name that is being claimed. This finds the row for the entry that was last taken apart. The base is the version that deleted it, or 0, and a later base starts afresh.',
  (base) => {
    contestRow.set(contest.id.all.indexOf(found.id));
    when(above(contestRow, 0), () => when(above(base, contest.base), closeContest, stop));
    contestRow.set(0);
    stopIf(above(contests.size, MAX_CONTESTS));
    computeCrc(length(found.name), found.name, 0);
    pad(mod(crc, 10 ** DIGITS.key), DIGITS.key);
    contestRow.set(plus(contests.size, 1));
    contests.insert({
      ...{ id: found.id, key: piece, base, name: '', body: '', highest: 0, heardAt: now, startAt: 0 },
      ...{ promised: 0, proposed: '', isMine: 'no', accepted: 0, acceptedEntry: '', owedVotes: 0 },
      ...{ voters: '', size: 0, earlier: 0, earlierEntry: '' },
    });
  },
);

export const giveWay = define(
  'give way to the ballot (ballot)',
  'Only one player should be proposing. If they fall silent, someone else finishes the job.',
  (ballot) => {
    atLeast(contest.highest, ballot);
    contest.isMine.set('no');
    contest.heardAt.set(now);
    when(
      isWished,
      () => contest.startAt.set(claimantsTurn),
      () => contest.startAt.set(later(plus(1.2, times(users.length, random(0.001, 0.1))))),
    );
  },
);
