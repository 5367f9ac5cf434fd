import { WINDOW_SEGMENTS } from '../../../../../protocol/channel/window.ts';
import { KIND, WIDTH } from '../../../../../protocol/wire/fields.ts';
import {
  above,
  and,
  below,
  define,
  differs,
  equals,
  join,
  length,
  list,
  minus,
  not,
  or,
  plus,
  repeat,
  stopIf,
  until,
  variable,
  when,
} from '../../language/index.ts';
import { pad, piece } from '../digits.ts';
import { NEVER } from '../limits.ts';
import { firstJobForPeer, job } from '../outbox.ts';
import { eachPeerFairly, expectAnswer, field, isListed, peer, row } from '../peers.ts';
import { addRecord, addRecordOf, room } from '../records.ts';
import { countBefore, dataLeftOut, mustWrite, seqnoAt } from '../segments.ts';
import { now } from '../time.ts';
import { deservesCopies, goBackIfLate, mayWriteOn, noteProgress, PASS } from '../window.ts';
import { afterPiece, finishUpTo } from './audience.ts';
import { ENTRY_DIGITS, EXTENDED_HEADER_DIGITS, findOurEntry, hasNoEntry } from './entries.ts';
import {
  bodyOf,
  continuesMessage,
  endOfPieces,
  forgetPieces,
  keptPieces,
  nextPiece,
  padRun,
  runOf,
  sizeOf,
} from './pieces.ts';

/** Among many readers one is always slow, and probing them all would crowd out the pieces. */
const ANSWER_SECONDS = 4;
const PLACES_HEADER_DIGITS = EXTENDED_HEADER_DIGITS + WIDTH.run;

/** A run in which the peer has confirmed a piece, and so must know its place. */
export const placedRun = field('placed run', 0);

const readerRows = list('reader rows');
const readerWants = list('reader wants');
const wanted = variable('wanted piece');
const first = variable('first piece');
const end = variable('end piece');
const run = variable('piece run');
const slowestHere = variable('slowest here');
const slowestOfAll = variable('slowest of all');
const placeDigits = variable('place digits');
const pieceDigits = variable('piece digits');
const places = variable('_places', 'sprite', '');

/** They need one until they show that they have it. After a timeout it asks them for a receipt. */
const needsPlace = and(
  equals(wanted, nextPiece),
  or(differs(placedRun, runOf(nextPiece)), above(peer.timeouts, 0)),
);

const considerReader = define(
  'see which piece is (due or spare) for this user',
  'Messages that we sent them earlier must arrive first, so that everything stays in order.',
  (pass) => {
    when(below(nextPiece, slowestHere), () => slowestHere.set(nextPiece));
    stopIf(above(peer.unconfirmed, 0));
    wanted.set(nextPiece);
    when(
      equals(pass, PASS.due),
      () => {
        goBackIfLate();
        wanted.change(peer.written);
        stopIf(differs(runOf(wanted), runOf(nextPiece)));
        stopIf(not(and(mayWriteOn, below(peer.written, WINDOW_SEGMENTS / 2))));
      },
      () => stopIf(not(deservesCopies)),
    );
    job.set(firstJobForPeer);
    stopIf(and(above(job, 0), not(above(afterPiece, nextPiece))));
    readerRows.add(row);
    readerWants.add(wanted);
    when(below(wanted, first), () => first.set(wanted));
    when(needsPlace, () => placeDigits.change(ENTRY_DIGITS));
  },
);

const findReaders = define(
  'find who wants a piece that is (due or spare)',
  'Each user goes through the pieces at their own pace, so nobody waits for a slow one.',
  (pass) => {
    readerRows.clear();
    readerWants.clear();
    first.set(NEVER);
    placeDigits.set(0);
    slowestHere.set(endOfPieces);
    slowestOfAll.set(endOfPieces);
    eachPeerFairly(() =>
      when(below(nextPiece, endOfPieces), () => {
        when(below(nextPiece, slowestOfAll), () => slowestOfAll.set(nextPiece));
        when(isListed, () => considerReader(pass));
      }),
    );
    finishUpTo(slowestHere);
    forgetPieces(slowestOfAll);
  },
);

const choosePieces = define(
  'choose the pieces',
  'We write the earliest that anyone wants, and as many after it as leave room for the places.',
  () => {
    run.set(runOf(first));
    end.set(plus(first, 1));
    pieceDigits.set(sizeOf(first));
    when(above(placeDigits, 0), () => placeDigits.change(PLACES_HEADER_DIGITS));
    until(or(differs(runOf(end), run), below(room, plus(placeDigits, pieceDigits, sizeOf(end)))), () => {
      pieceDigits.change(sizeOf(end));
      end.change(1);
    });
  },
);

const serveReader = define(
  'serve this user with what is (due or spare)',
  'If there is no room for their place, they must wait for the next frame.',
  (pass) => {
    when(needsPlace, () => {
      stopIf(below(room, plus(length(places), pieceDigits, PLACES_HEADER_DIGITS + ENTRY_DIGITS)));
      pad(seqnoAt(minus(run, nextPiece)), WIDTH.seqno);
      places.set(join(places, peer.alias, piece));
    });
    stopIf(equals(pass, PASS.spare));
    when(or(equals(peer.written, 0), continuesMessage(wanted)), () => peer.waitingSince.set(now));
    peer.written.set(minus(end, nextPiece));
    expectAnswer(ANSWER_SECONDS);
  },
);

export const addPieces = define(
  'add pieces that are (due or spare)',
  'Everyone reads every lane, so a piece is written once for all who want it.',
  (pass) => {
    stopIf(equals(keptPieces, 0));
    findReaders(pass);
    stopIf(equals(readerRows.length, 0));
    choosePieces();
    const leastForPlaces = PLACES_HEADER_DIGITS + ENTRY_DIGITS;
    const hasNoRoom = or(
      below(room, pieceDigits),
      and(above(placeDigits, 0), below(room, plus(pieceDigits, leastForPlaces))),
    );
    stopIf(hasNoRoom, () => when(equals(pass, PASS.due), () => dataLeftOut.set('yes')));
    places.set('');
    repeat(readerRows.length, () => {
      row.set(readerRows.item(1));
      wanted.set(readerWants.item(1));
      readerRows.delete(1);
      readerWants.delete(1);
      when(below(wanted, end), () => serveReader(pass));
    });
    padRun(run);
    when(above(length(places), 0), () => addRecordOf(KIND.places, join(piece, places)));
    repeat(minus(end, first), () => {
      addRecord(KIND.extended, bodyOf(first));
      first.change(1);
    });
    mustWrite.set('yes');
  },
);

export const confirmPieces = define(
  'confirm (count) pieces',
  'An answer can only be for pieces if no segment of ours is on its way to them.',
  (count) => {
    stopIf(or(equals(count, 0), above(peer.unconfirmed, 0), not(below(nextPiece, endOfPieces))));
    stopIf(differs(runOf(plus(nextPiece, minus(count, 1))), runOf(nextPiece)));
    placedRun.set(runOf(nextPiece));
    nextPiece.change(count);
    peer.nextOut.set(seqnoAt(count));
    noteProgress(count, ANSWER_SECONDS);
  },
);

export const takeReceipts = define(
  'take the receipts that end at (end)',
  'A receipt says which segment they want next.',
  (recordEnd) => {
    findOurEntry(recordEnd);
    when(not(hasNoEntry), () => confirmPieces(countBefore(piece)));
  },
);

export const TELLING = [
  ...[addPieces, findReaders, considerReader, choosePieces, serveReader],
  ...[takeReceipts, confirmPieces],
];
