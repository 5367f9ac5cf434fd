import { DATA_HEADER_DIGITS, SEQNO_MODULUS } from '../../../../protocol/channel/window.ts';
import { CRC_DIGITS } from '../../../../protocol/wire/digits.ts';
import { KIND, WIDTH } from '../../../../protocol/wire/fields.ts';
import {
  above,
  and,
  below,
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
  until,
  variable,
  when,
} from '../language/index.ts';
import { computeCrc, crc } from './crc.ts';
import { at, pad, piece, read, source } from './digits.ts';
import { LONG_AGO, NEVER } from './limits.ts';
import {
  finishWrittenJobs,
  firstJobForPeer,
  isJobForPeer,
  job,
  jobParcel,
  jobSentDigits,
  waitingSends,
} from './outbox.ts';
import { eachPeerFairly, expectAnswer, isAway, peer, timeAnswer } from './peers.ts';
import { DELIVERED } from './public.ts';
import { ACK_DIGITS, addRecord, RECORD_HEADER_DIGITS, room } from './records.ts';
import { isPast, later, now } from './time.ts';

/** Longer than a round trip on the standard link, with a wait for a turn to write at each end. */
const RETRY_SECONDS = 0.6;
const ANSWER_SECONDS = 2 * RETRY_SECONDS;
/** A smaller scrap of room is not worth a whole round trip. */
const SMALLEST_CUT_DIGITS = 40;

/** Whether the frame being made has anything in it that cannot wait. */
export const mustWrite = variable('must write', 'sprite', 'no');
export const dataLeftOut = variable('data left out', 'sprite', 'no');
const body = variable('body', 'sprite', '');

const roomForData = minus(room, RECORD_HEADER_DIGITS + DATA_HEADER_DIGITS);
const hasSegment = above(length(peer.segment), 0);

export const cutSegment = define(
  'cut a segment of up to (size) digits',
  'Takes the next digits that are waiting for this peer. A long message needs many segments, and several short ones can share one.',
  (size) => {
    const space = minus(size, length(body));
    const rest = minus(length(jobParcel), jobSentDigits);
    when(
      equals(jobSentDigits, 0),
      () => peer.segmentKind.set(KIND.dataStart),
      () => peer.segmentKind.set(KIND.dataMore),
    );
    body.set('');
    until(or(equals(space, 0), above(job, waitingSends)), () => {
      when(isJobForPeer, () => {
        source.set(jobParcel);
        at.set(plus(jobSentDigits, 1));
        when(
          below(rest, space),
          () => read(rest),
          () => read(space),
        );
        body.set(join(body, piece));
        jobSentDigits.change(length(piece));
      });
      job.change(1);
    });
    peer.segment.set(body);
    computeCrc(length(body), body, peer.crcOut);
    peer.crcOut.set(crc);
    peer.retryAt.set(LONG_AGO);
    peer.askedAt.set(now);
    expectAnswer(ANSWER_SECONDS);
  },
);

export const addSegment = define(
  'add a segment for this peer',
  'Each peer has one segment on its way at a time. We repeat it until they acknowledge it.',
  () => {
    const leaveOut = (): void => dataLeftOut.set('yes');
    stopIf(isAway);
    when(not(hasSegment), () => {
      job.set(firstJobForPeer);
      stopIf(equals(job, 0));
      stopIf(below(roomForData, SMALLEST_CUT_DIGITS), leaveOut);
      cutSegment(roomForData);
    });
    stopIf(not(isPast(peer.retryAt)));
    stopIf(below(roomForData, length(peer.segment)), leaveOut);
    pad(peer.nextOut, WIDTH.seqno);
    addRecord(peer.segmentKind, join(peer.alias, piece, peer.segment));
    peer.retryAt.set(later(RETRY_SECONDS));
    mustWrite.set('yes');
  },
);

export const addSegments = define('add segments', 'As many peers as fit share one frame.', () =>
  when(above(waitingSends, 0), () => eachPeerFairly(addSegment)),
);

export const addAcks = define(
  'add acknowledgements',
  'An acknowledgement holds the number of the segment that we want next, and the CRC of all that we have so far.',
  () =>
    eachPeerFairly(() =>
      when(and(equals(peer.owedAck, 'yes'), not(below(room, RECORD_HEADER_DIGITS + ACK_DIGITS))), () => {
        pad(peer.nextIn, WIDTH.seqno);
        body.set(join(peer.alias, piece));
        pad(peer.crcIn, CRC_DIGITS);
        addRecord(KIND.ack, join(body, piece));
        peer.owedAck.set('no');
        mustWrite.set('yes');
      }),
    ),
);

export const takeAck = define(
  'take an acknowledgement',
  'If they want the segment after ours, and their CRC is the same as ours, then it has arrived safely.',
  () => {
    const following = mod(plus(peer.nextOut, 1), SEQNO_MODULUS);
    read(WIDTH.seqno);
    stopIf(or(not(hasSegment), differs(piece, following)));
    read(CRC_DIGITS);
    stopIf(differs(piece, peer.crcOut));
    peer.nextOut.set(following);
    peer.segment.set('');
    peer.answerDueAt.set(NEVER);
    timeAnswer();
    finishWrittenJobs(DELIVERED);
  },
);
