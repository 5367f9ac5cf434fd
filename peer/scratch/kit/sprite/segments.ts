import { DATA_HEADER_DIGITS, SEQNO_MODULUS } from '../../../../protocol/channel/window.ts';
import { CRC_DIGITS } from '../../../../protocol/wire/digits.ts';
import { KIND, WIDTH } from '../../../../protocol/wire/fields.ts';
import {
  above,
  and,
  asText,
  below,
  define,
  differs,
  equals,
  join,
  length,
  list,
  minus,
  mod,
  not,
  or,
  plus,
  type Reporter,
  repeat,
  stopIf,
  until,
  type Value,
  variable,
  when,
} from '../language/index.ts';
import { computeCrc, crc } from './crc.ts';
import { at, pad, piece, read, source } from './digits.ts';
import { finishJob, firstJobForPeer, job, outbox, waitingSends } from './outbox.ts';
import { assembly, eachPart } from './part.ts';
import { eachPeerFairly, expectAnswer, isListed, peer, timeAnswer } from './peers.ts';
import { DELIVERED } from './public.ts';
import { addRecord, RECORD_HEADER_DIGITS, room } from './records.ts';
import { now } from './time.ts';
import { deservesCopies, goBackIfLate, mayWriteOn, noteProgress, PASS, RETRY_SECONDS } from './window.ts';

const ANSWER_SECONDS = 2 * RETRY_SECONDS;
/** A smaller scrap of room is not worth a record's header. */
const SMALLEST_CUT_DIGITS = 40;
/** One round trip of writes. With more, a project would only drop more after each loss. */
const MOST_UNCONFIRMED = 4;

/** Whether the frame being made has anything in it that cannot wait. */
export const mustWrite = variable('must write', 'sprite', 'no');
export const dataLeftOut = variable('data left out', 'sprite', 'no');
const body = variable('_body', 'sprite', '');
const segment = variable('_segment');
const copy = variable('_copy');
const arrived = variable('segments arrived');

const segments = {
  key: list('segment keys'),
  kind: list('segment kinds'),
  digits: list('segment digits'),
  crc: list('segment crcs'),
  cutAt: list('segment cut at'),
};

export const seqnoAt = (offset: Value): Reporter => mod(plus(peer.nextOut, offset), SEQNO_MODULUS);
const keyAt = (offset: Value): Reporter => join(asText(peer.id), ' ', seqnoAt(offset));
const roomForData = minus(room, RECORD_HEADER_DIGITS + DATA_HEADER_DIGITS);
const doesNotFit = below(roomForData, length(segments.digits.item(segment)));

function hasNothingToCut(): Reporter {
  const holds = assembly().parts.flatMap(({ holdsJobBack }) => holdsJobBack ?? []);
  return holds.reduce((either, one) => or(either, one), equals(job, 0));
}

const findSegment = define(
  'find their segment (offset)',
  'The "segment" lists keep all that is not acknowledged yet. For each peer, 0 is the oldest.',
  (offset) => segment.set(segments.key.indexOf(keyAt(offset))),
);

const cutSegment = define(
  'cut a segment of up to (size) digits',
  'Takes the next digits that are waiting for this peer. A long message needs many segments, and several short ones can share one. A job is then marked with the segment in which it ends.',
  (size) => {
    const space = minus(size, length(body));
    const rest = minus(length(outbox.parcel), outbox.digitsCut);
    when(
      equals(outbox.digitsCut, 0),
      () => segments.kind.add(KIND.dataStart),
      () => segments.kind.add(KIND.dataMore),
    );
    body.set('');
    until(or(equals(space, 0), hasNothingToCut()), () => {
      source.set(outbox.parcel);
      at.set(plus(outbox.digitsCut, 1));
      when(
        below(space, rest),
        () => read(space),
        () => {
          read(rest);
          outbox.id.set(keyAt(peer.unconfirmed));
        },
      );
      body.set(join(body, piece));
      outbox.digitsCut.change(length(piece));
      job.set(firstJobForPeer);
    });
    computeCrc(length(body), body, peer.crcOut);
    peer.crcOut.set(crc);
    segments.key.add(keyAt(peer.unconfirmed));
    segments.digits.add(body);
    segments.crc.add(crc);
    segments.cutAt.add(now);
    peer.unconfirmed.change(1);
  },
);

const addSegment = define(
  'add the segment as their number (offset)',
  'Its record says who it is for, and where it goes in their stream.',
  (offset) => {
    pad(seqnoAt(offset), WIDTH.seqno);
    addRecord(segments.kind.item(segment), join(peer.alias, piece, segments.digits.item(segment)));
  },
);

const addDueSegments = define(
  'add what is due for this peer',
  `Up to ${MOST_UNCONFIRMED} segments can be on their way at once. We keep each one until they acknowledge it.`,
  () => {
    const leaveOut = (): void => dataLeftOut.set('yes');
    goBackIfLate();
    until(equals(peer.written, MOST_UNCONFIRMED), () => {
      when(
        equals(peer.written, peer.unconfirmed),
        () => {
          job.set(firstJobForPeer);
          stopIf(hasNothingToCut());
          stopIf(below(roomForData, SMALLEST_CUT_DIGITS), leaveOut);
          cutSegment(roomForData);
        },
        () => stopIf(not(mayWriteOn)),
      );
      findSegment(peer.written);
      stopIf(doesNotFit, leaveOut);
      addSegment(peer.written);
      when(equals(peer.written, 0), () => peer.waitingSince.set(now));
      peer.written.change(1);
      expectAnswer(ANSWER_SECONDS);
      mustWrite.set('yes');
    });
  },
);

const addCopies = define(
  'add copies for this peer',
  'In a busy room nearly half of all frames are missed. So we repeat what is on its way whenever a frame has room to spare.',
  () => {
    copy.set(0);
    repeat(peer.unconfirmed, () => {
      findSegment(copy);
      stopIf(doesNotFit);
      addSegment(copy);
      copy.change(1);
    });
  },
);

export const addSegments = define('add segments', 'As many peers as fit share one frame.', () => {
  when(above(waitingSends, 0), () =>
    eachPeerFairly(() =>
      when(and(isListed, or(above(peer.unconfirmed, 0), above(firstJobForPeer, 0))), addDueSegments),
    ),
  );
  eachPart('fillSegments', PASS.due);
});

export const addSpareSegments = define(
  'add copies of segments',
  'Copies never cause a write. They ride in frames that are written anyway.',
  () => {
    when(above(segments.key.length, 0), () =>
      eachPeerFairly(() =>
        when(above(peer.unconfirmed, 0), () => when(and(isListed, deservesCopies), addCopies)),
      ),
    );
    eachPart('fillSegments', PASS.spare);
  },
);

export const finishSegments = define(
  'finish their oldest (count) segments: (status)',
  'Forgets those segments, and finishes the jobs that end in them.',
  (count, status) =>
    repeat(count, () => {
      job.set(outbox.id.all.indexOf(keyAt(0)));
      until(equals(job, 0), () => {
        finishJob(status);
        job.set(outbox.id.all.indexOf(keyAt(0)));
      });
      findSegment(0);
      for (const one of Object.values(segments)) one.delete(segment);
      peer.nextOut.set(seqnoAt(1));
      peer.unconfirmed.change(-1);
    }),
);

/** How many of our segments an answer confirms, if it asks for this one next. */
export const countBefore = (seqno: Value): Reporter => mod(minus(seqno, peer.nextOut), SEQNO_MODULUS);

export const takeAck = define(
  'take an acknowledgement',
  'It says which segment they want next. If their CRC is the same as ours, then all before that one have arrived safely.',
  () => {
    read(WIDTH.seqno);
    arrived.set(countBefore(piece));
    eachPart('takeAck', arrived);
    stopIf(or(equals(arrived, 0), above(arrived, peer.unconfirmed)));
    findSegment(minus(arrived, 1));
    read(CRC_DIGITS);
    stopIf(differs(piece, segments.crc.item(segment)));
    peer.askedAt.set(segments.cutAt.item(segment));
    timeAnswer();
    finishSegments(arrived, DELIVERED);
    noteProgress(arrived, ANSWER_SECONDS);
  },
);

export const SENDING = [
  ...[addSegments, addDueSegments, cutSegment, findSegment, addSegment, goBackIfLate],
  ...[addSpareSegments, addCopies, takeAck, finishSegments, noteProgress],
];
