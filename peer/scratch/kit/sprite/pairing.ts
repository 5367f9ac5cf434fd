import { PAIRING_STRIDE, SEQNO_MODULUS } from '../../../../protocol/channel/window.ts';
import { define, equals, join, mod, not, plus, stopIf, times, until } from '../language/index.ts';
import { noteDeparture } from './departures.ts';
import { finishJob, firstJobForPeer, job, notSent, outbox } from './outbox.ts';
import { eachPart } from './part.ts';
import { deleteRow, isPaired, peer, showUsers } from './peers.ts';
import { finishSegments } from './segments.ts';
import { nextEpoch } from './self.ts';

const MAY_HAVE_ARRIVED = ', so it may or may not have arrived';

export const startPairing = define(
  'start a new pairing',
  'We and this peer both start counting afresh. What was on its way is never sent again, because it might then arrive twice.',
  () => {
    finishSegments(peer.unconfirmed, `unknown: contact broke off${MAY_HAVE_ARRIVED}`);
    outbox.digitsCut.all.item(firstJobForPeer).set(0);
    peer.theirs.set(peer.echo);
    peer.nextIn.set(mod(times(plus(peer.mine, peer.theirs), PAIRING_STRIDE), SEQNO_MODULUS));
    peer.nextOut.set(peer.nextIn);
    const { crcIn, crcOut, stream, written, timeouts, answerDueAt } = peer;
    for (const field of [crcIn, crcOut, stream, written, timeouts, answerDueAt]) field.set(field.initial);
    eachPart('startPairing');
  },
);

export const restartPairing = define(
  'start again with this user',
  'They had given us up as gone. The project is told that they were gone too, so that both sides know.',
  () => {
    noteDeparture();
    startPairing();
  },
);

export const removePeer = define(
  'remove this peer because (reason)',
  'Forgets the peer, and fails whatever was waiting for it.',
  (reason) => {
    nextEpoch();
    stopIf(not(isPaired), deleteRow);
    noteDeparture();
    eachPart('removeUser');
    finishSegments(peer.unconfirmed, join('unknown: ', reason, MAY_HAVE_ARRIVED));
    job.set(firstJobForPeer);
    until(equals(job, 0), () => {
      finishJob(join(notSent(''), reason));
      job.set(firstJobForPeer);
    });
    deleteRow();
    showUsers();
  },
);
