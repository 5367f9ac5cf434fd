import { PAIRING_STRIDE, SEQNO_MODULUS } from '../../../../protocol/channel/window.ts';
import { WIDTH } from '../../../../protocol/wire/fields.ts';
import {
  and,
  define,
  differs,
  equals,
  join,
  mod,
  not,
  plus,
  stopIf,
  times,
  until,
  when,
} from '../language/index.ts';
import { piece, read } from './digits.ts';
import { hello } from './hello.ts';
import { LONG_AGO, NEVER } from './limits.ts';
import { finishJob, finishWrittenJobs, firstJobForPeer, job, jobSentDigits, notSent } from './outbox.ts';
import { eachPart } from './part.ts';
import {
  deleteRow,
  expectAnswer,
  findUser,
  found,
  isListed,
  OWES,
  peer,
  showUsers,
  timeAnswer,
} from './peers.ts';
import { announcedAt, isEarlierEpoch, nextEpoch } from './self.ts';
import { now } from './time.ts';

const MAY_HAVE_ARRIVED = ', so it may or may not have arrived';

export const startPairing = define(
  'start a new pairing',
  'We and this peer both start counting afresh. What was on its way is never sent again, because it might then arrive twice.',
  () => {
    peer.theirs.set(peer.echo);
    peer.nextIn.set(mod(times(plus(peer.mine, peer.theirs), PAIRING_STRIDE), SEQNO_MODULUS));
    peer.nextOut.set(peer.nextIn);
    const { crcIn, crcOut, stream, segment, owedAck, answerDueAt } = peer;
    for (const field of [crcIn, crcOut, stream, segment, owedAck, answerDueAt]) field.set(field.initial);
    finishWrittenJobs(`unknown: contact broke off${MAY_HAVE_ARRIVED}`);
    jobSentDigits.set(0);
    eachPart('startPairing');
  },
);

export const addUser = define(
  'add this peer to the users',
  'A user with the same name may be the same person, back after a crash, so we check on them.',
  () => {
    findUser(hello.name);
    peer.heardAt.all.item(found).set(LONG_AGO);
    peer.id.set(hello.id);
    peer.name.set(hello.name);
    peer.helloEpoch.set(hello.epoch);
    // With no row before this frame, it was our hello that they answered.
    when(equals(peer.askedAt, now), () => peer.askedAt.set(announcedAt));
    timeAnswer();
    startPairing();
    showUsers();
  },
);

export const removePeer = define(
  'remove this peer because (reason)',
  'Forgets the peer, and fails whatever was waiting for it.',
  (reason) => {
    nextEpoch();
    stopIf(not(isListed), deleteRow);
    eachPart('removeUser');
    finishWrittenJobs(join('unknown: ', reason, MAY_HAVE_ARRIVED));
    until(equals(job, 0), () => {
      finishJob(join(notSent(''), reason));
      job.set(firstJobForPeer);
    });
    deleteRow();
    showUsers();
  },
);

export const takeGreeting = define(
  'take a greeting',
  'A greeting holds their epoch, then ours as far as they know it, and then whether they want an answer. If they have ours right, they are alive and can hear us.',
  () => {
    read(WIDTH.epoch);
    stopIf(and(isListed, isEarlierEpoch(piece, peer.theirs)));
    peer.echo.set(piece);
    read(WIDTH.epoch);
    stopIf(differs(piece, peer.mine), () => {
      peer.owedGreeting.set(OWES.question);
      when(isListed, () => expectAnswer(0));
    });
    when(not(isListed), addUser);
    when(differs(peer.echo, peer.theirs), startPairing);
    read(1);
    when(
      equals(piece, 1),
      () => when(equals(peer.owedGreeting, OWES.nothing), () => peer.owedGreeting.set(OWES.answer)),
      () => when(equals(peer.segment, ''), () => peer.answerDueAt.set(NEVER)),
    );
  },
);
