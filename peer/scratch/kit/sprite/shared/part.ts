import { PAYLOAD_KIND } from '../../../../../protocol/payload.ts';
import { DELETED } from '../../../../../protocol/variables/entry.ts';
import { KIND } from '../../../../../protocol/wire/fields.ts';
import { above, define, not, or, plus, type Reporter, repeat, times, when } from '../../language/index.ts';
import { column, type Part } from '../part.ts';
import { capability } from '../peers.ts';
import { recordKinds } from '../records.ts';
import { isJoined } from '../self.ts';
import { hasSlept, now } from '../time.ts';
import {
  addAsk,
  askAboutDifferences,
  asks,
  closeGroup,
  compareSums,
  hearSums,
  planAsk,
  takeAsk,
} from './asks.ts';
import { advanceContest, countVotes, offerBallots, propose, startBallot } from './ballots.ts';
import { askRound, catchUpOnVariables, startCatchUp } from './catch-up.ts';
import { forgetChanges, noteChange, startTelling, tellChanges } from './changes.ts';
import { checkChange } from './checks.ts';
import {
  addWish,
  endWish,
  enterContest,
  enterContests,
  hasWishes,
  remindToJoin,
  settleClaims,
} from './claims.ts';
import { closeContest, contests, giveWay, openContest } from './contests.ts';
import { addDraft, deleteVariable, finishDraft, publishBody, setVariable } from './drafts.ts';
import { decodeAny, makeBody, makeEntry, spellBody, takeApart, takeMyAuthor } from './entry.ts';
import { askForPieces, HEAP_LISTS, lookForGaps, takePiece } from './heaps.ts';
import { followHorizon, forgetDeletions, forgetEntry } from './horizon.ts';
import { readHeader, takeItem, takeItems, takeReceipts } from './items.ts';
import { hearEntry, keepEntry, publish } from './keeping.ts';
import {
  addReceipts,
  dropOutgoing,
  OUTGOING_LISTS,
  offer,
  offerEntries,
  queueEntry,
  seekReceipts,
} from './outgoing.ts';
import { drafts, wish, wishes } from './pending.ts';
import { addPiece, offerPieces, owePiece, PIECE_LISTS, takeMissing } from './pieces.ts';
import {
  claim,
  claimAndWait,
  deleteShared,
  readShared,
  SHARED_ORDER,
  SHOWN_LISTS,
  setShared,
  sharedReady,
  waitForShared,
  wonKeys,
} from './public.ts';
import { cancelSummaries, planSummary, putOffSummary, quicken } from './schedule.ts';
import {
  forgetSharers,
  hasCompany,
  isLate,
  isSharer,
  listen,
  listSharers,
  loseSharer,
  noteSharer,
  sharingSince,
} from './sharers.ts';
import {
  dropEntry,
  emptyStore,
  findEntry,
  rankEntry,
  showHeld,
  storeEntry,
  sumUp,
  unconfirmed,
} from './store.ts';
import { addSummary, takeSummary } from './summaries.ts';
import { keepCut } from './sums.ts';
import { addItems, addShortRecords, decide, hasWork, takeTurn } from './turn.ts';
import {
  accept,
  addVotes,
  back,
  countVoter,
  takePromise,
  takeProposal,
  takeVote,
  takeVotes,
  vetSpelling,
} from './voting.ts';

const forgetVariables = define(
  'forget the shared variables',
  'They stay with the players who are still in the room.',
  () => {
    repeat(wishes.size, () => endWish(wish.key.all.item(1)));
    const tables = [drafts, contests, asks].flatMap(({ lists }) => lists);
    for (const one of [...SHOWN_LISTS, wonKeys, ...tables, ...OUTGOING_LISTS, ...PIECE_LISTS, ...HEAP_LISTS])
      one.clear();
    sharedReady.set('no');
    emptyStore();
    cancelSummaries();
    forgetChanges();
  },
);

const COLUMNS = [
  column(
    'SHARED VARIABLES\nEveryone keeps a copy of them all. Nobody is in charge.',
    ...[takeTurn, decide, addShortRecords, addItems, listSharers, noteSharer, loseSharer, forgetVariables],
  ),
  column(
    'SHARED VARIABLES: OUR CHANGES',
    ...[addDraft, checkChange, finishDraft, setVariable, deleteVariable],
    ...[publishBody, publish, spellBody, makeBody, makeEntry],
  ),
  column(
    'SHARED VARIABLES: OUR COPY',
    ...[hearEntry, keepEntry, findEntry, takeApart, rankEntry, storeEntry, dropEntry, decodeAny],
    ...[showHeld, noteChange, tellChanges],
  ),
  column(
    'SHARED VARIABLES: READING AND WRITING',
    ...[
      takeItems,
      readHeader,
      takeItem,
      takeReceipts,
      queueEntry,
      dropOutgoing,
      offerEntries,
      offer,
      seekReceipts,
      addReceipts,
    ],
  ),
  column(
    'SHARED VARIABLES: LONG VALUES',
    ...[offerPieces, owePiece, addPiece, takeMissing, takePiece, lookForGaps, askForPieces],
  ),
  column(
    'SHARED VARIABLES: FINDING DIFFERENCES',
    ...[sumUp, quicken, planSummary, putOffSummary, addSummary, takeSummary, hearSums, compareSums],
    ...[closeGroup, askAboutDifferences, planAsk, addAsk, takeAsk],
  ),
  column(
    'SHARED VARIABLES: CATCHING UP',
    ...[startCatchUp, catchUpOnVariables, askRound, forgetDeletions, followHorizon, forgetEntry],
  ),
  column(
    'CLAIMS',
    ...[addWish, enterContests, enterContest, openContest, advanceContest, startBallot, propose],
    ...[offerBallots, countVotes, settleClaims, closeContest, endWish],
  ),
  column(
    'CLAIMS: VOTING',
    ...[
      takeProposal,
      vetSpelling,
      back,
      giveWay,
      accept,
      addVotes,
      takeVotes,
      takeVote,
      takePromise,
      countVoter,
    ],
  ),
];

const READERS: Record<number, (end: Reporter) => void> = {
  [KIND.variableItems]: takeItems,
  [KIND.variablePiece](end) {
    readHeader();
    takePiece(end);
  },
  [KIND.variableMissing]: takeMissing,
  [KIND.variableReceipts]: takeReceipts,
  [KIND.variableSummary]: takeSummary,
  [KIND.variableAsk]: takeAsk,
  [KIND.variableVotes]: takeVotes,
};

const fromSharer = (take: (end: Reporter) => void) => (end: Reporter) => {
  noteSharer();
  take(end);
};

export const sharedPart: Part = {
  name: 'shared',
  blocks: [setShared, readShared, deleteShared, claim, claimAndWait, waitForShared],
  columns: COLUMNS,
  announces: { sharesVariables: 1 },
  peerFields: [sharingSince, isLate],
  isBusy: hasWishes,
  unsent: times(hasCompany, plus(drafts.size, unconfirmed.length)),
  wantsFrame: Object.keys(READERS)
    .map(recordKinds.contains)
    .reduce((any, one) => or(any, one)),
  orders: [
    {
      name: SHARED_ORDER.set,
      inputs: 2,
      obey: (name, value) => addDraft(PAYLOAD_KIND.text, name, value),
    },
    { name: SHARED_ORDER.delete, inputs: 1, obey: (name) => addDraft(DELETED, name, '') },
    { name: SHARED_ORDER.claim, inputs: 2, obey: (name, value) => addWish(name, value) },
  ],
  records: Object.fromEntries(Object.entries(READERS).map(([kind, take]) => [kind, fromSharer(take)])),
  on: {
    tick() {
      when(hasSlept, () => {
        listen();
        quicken();
      });
      when(not(isJoined), remindToJoin);
      keepCut();
      startTelling();
    },
    enter() {
      takeMyAuthor();
      forgetSharers();
      startCatchUp();
    },
    leave: forgetVariables,
    startPairing: () => when(above(capability('sharesVariables'), 0), noteSharer),
    away: () => loseSharer('yes'),
    resume: () =>
      when(isSharer, () => {
        sharingSince.set(now);
        isLate.set('no');
        quicken();
      }),
    removeUser: () => loseSharer('no'),
    fillFirst: () => when(hasWork, takeTurn),
  },
};
