import { KIND } from '../../../../../protocol/wire/fields.ts';
import {
  above,
  and,
  define,
  differs,
  equals,
  join,
  not,
  or,
  plus,
  random,
  repeat,
  stopIf,
  when,
} from '../../language/index.ts';
import { NEVER } from '../limits.ts';
import { isPast } from '../time.ts';
import { addAsk, askAboutDifferences, askAt, asks, isReady } from './asks.ts';
import { advanceContest, offerBallots } from './ballots.ts';
import { catchUpOnVariables } from './catch-up.ts';
import { enterContests } from './claims.ts';
import { contests, eachContest } from './contests.ts';
import { finishOldestDraft } from './drafts.ts';
import { gapsAt, lookForGaps } from './heaps.ts';
import { forgetDeletions, tidyAt } from './horizon.ts';
import { addReceipts, OUTGOING_LISTS, offerEntries, owedReceipts, seekReceipts } from './outgoing.ts';
import { drafts, wishes } from './pending.ts';
import { addPiece } from './pieces.ts';
import { header, items, outgoing, owedPieces, write } from './records.ts';
import { cancelSummaries, isSummaryDue } from './schedule.ts';
import { hasCompany, listSharers, maySettle } from './sharers.ts';
import { unconfirmed } from './store.ts';
import { addSummary } from './summaries.ts';
import { addVotes } from './voting.ts';

/** About what a frame holds. */
const DRAFTS_IN_TURN = 4;
const ASKS_IN_FRAME = 5;

const waiting = plus(
  drafts.size,
  wishes.size,
  contests.size,
  outgoing.length,
  unconfirmed.length,
  owedReceipts.length,
  owedPieces.length,
  asks.size,
);
export const hasWork = or(
  above(waiting, 0),
  not(isReady),
  isSummaryDue,
  isPast(askAt),
  isPast(gapsAt),
  isPast(tidyAt),
);

export const decide = define(
  'decide what we can',
  'Nothing is decided until we have all the variables, and have listened for who is here.',
  () => {
    repeat(DRAFTS_IN_TURN, () => when(above(drafts.size, 0), finishOldestDraft));
    when(isPast(askAt), askAboutDifferences);
    when(isPast(tidyAt), forgetDeletions);
    stopIf(not(maySettle));
    enterContests();
    eachContest(advanceContest);
  },
);

export const addItems = define(
  'add items',
  'A piece needs most of a frame, so it sometimes goes first.',
  () => {
    seekReceipts();
    when(equals(random(1, 2), 1), addPiece);
    items.set('');
    offerBallots();
    offerEntries();
    when(differs(items, ''), () => write(KIND.variableItems, join(header, items)));
    addPiece();
  },
);

export const addShortRecords = define(
  'add votes, receipts and questions',
  'Whatever finds no room waits for the next frame.',
  () => {
    addVotes();
    when(above(owedReceipts.length, 0), addReceipts);
    when(isPast(gapsAt), lookForGaps);
    when(and(isReady, isSummaryDue), addSummary);
    repeat(ASKS_IN_FRAME, addAsk);
  },
);

export const takeTurn = define(
  'work on the shared variables',
  'This runs whenever we could write a frame, if there is anything to do. Items and the other records take turns to go first, so that neither is crowded out.',
  () => {
    listSharers();
    when(isReady, decide, catchUpOnVariables);
    stopIf(not(hasCompany), () => {
      for (const one of [...OUTGOING_LISTS, owedPieces, ...asks.lists]) one.clear();
      gapsAt.set(NEVER);
      cancelSummaries();
    });
    when(
      equals(random(1, 2), 1),
      () => {
        addShortRecords();
        addItems();
      },
      () => {
        addItems();
        addShortRecords();
      },
    );
  },
);
