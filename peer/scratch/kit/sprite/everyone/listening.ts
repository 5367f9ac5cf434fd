import { QUIET_WRITES } from '../../../../../protocol/broadcast/receipt-times.ts';
import { PIECES_PER_RUN } from '../../../../../protocol/broadcast/sizes.ts';
import { SEQNO_MODULUS, WINDOW_SEGMENTS } from '../../../../../protocol/channel/window.ts';
import { PROFILES } from '../../../../../protocol/limits.ts';
import { KIND, WIDTH } from '../../../../../protocol/wire/fields.ts';
import {
  above,
  below,
  contains,
  define,
  differs,
  equals,
  join,
  length,
  minus,
  mod,
  not,
  or,
  plus,
  stopIf,
  times,
  variable,
  when,
} from '../../language/index.ts';
import { answerQueue } from '../acks.ts';
import { at, pad, piece, read, readInto } from '../digits.ts';
import { addToStream, isInboxFull } from '../inbox.ts';
import { seconds } from '../limits.ts';
import { field, isListed, OWES, peer } from '../peers.ts';
import { addRecordOf, frame, room } from '../records.ts';
import { ENTRY_DIGITS, EXTENDED_HEADER_DIGITS, findOurEntry, hasNoEntry } from './entries.ts';

const QUIET_SECONDS = seconds(QUIET_WRITES * PROFILES.scratch.writeIntervalMs);
/** How far behind our next segment a run can have started. */
const FURTHEST_BEHIND = PIECES_PER_RUN + WINDOW_SEGMENTS;
/** Even with any index added it stays negative, and so appears in no frame. */
const NO_RUN = -SEQNO_MODULUS;

export const theirRun = field('run', NO_RUN);
export const ourPlace = field('place', 0);
const run = variable('_run');
const entries = variable('_receipts', 'sprite', '');

const nextIndex = mod(minus(peer.nextIn, ourPlace), SEQNO_MODULUS);
export const holdsOurNextPiece = contains(frame, plus(times(theirRun, PIECES_PER_RUN), nextIndex));

const receipts = answerQueue(
  'receipt',
  below(room, plus(length(entries), EXTENDED_HEADER_DIGITS + ENTRY_DIGITS)),
  () => {
    pad(peer.nextIn, WIDTH.seqno);
    entries.set(join(entries, peer.alias, piece));
  },
);

export const takePlaces = define(
  'take the places that end at (end)',
  'A message for everyone is written once, as a run of pieces. Our place says which of our segments the first piece is. A place that we have already passed asks for a receipt.',
  (end) => {
    readInto(run, WIDTH.run);
    findOurEntry(end);
    stopIf(hasNoEntry);
    const gap = mod(plus(minus(piece, peer.nextIn), FURTHEST_BEHIND), SEQNO_MODULUS);
    stopIf(above(gap, FURTHEST_BEHIND + WINDOW_SEGMENTS), () => peer.owedGreeting.set(OWES.question));
    theirRun.set(run);
    ourPlace.set(piece);
    when(
      below(gap, FURTHEST_BEHIND),
      () => receipts.owe(0),
      () => receipts.owe(QUIET_SECONDS),
    );
  },
);

export const takePiece = define(
  'take a piece of kind (kind) that ends at (end)',
  'We only take the very next one. While more of the message is coming, our receipt waits, so that it does not hide the pieces.',
  (kind, end) => {
    readInto(run, WIDTH.run);
    read(WIDTH.piece);
    stopIf(or(differs(run, theirRun), differs(piece, nextIndex), above(at, end), isInboxFull));
    read(minus(end, at));
    addToStream(piece, kind);
    stopIf(not(isListed));
    when(
      equals(length(peer.stream), 0),
      () => receipts.owe(0),
      () => receipts.owe(QUIET_SECONDS),
    );
  },
);

export const addReceipts = define(
  'add receipts that are (due or spare)',
  'A receipt is a short acknowledgement, so one frame can answer many writers.',
  (pass) => {
    entries.set('');
    receipts.add(pass);
    when(above(length(entries), 0), () => addRecordOf(KIND.receipts, entries));
  },
);

export const LISTENING = [takePlaces, findOurEntry, takePiece, receipts.owe, addReceipts, receipts.add];
