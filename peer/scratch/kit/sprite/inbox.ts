import { SEQNO_MODULUS, WINDOW_SEGMENTS } from '../../../../protocol/channel/window.ts';
import { KIND, WIDTH } from '../../../../protocol/wire/fields.ts';
import {
  above,
  below,
  broadcastAndWait,
  define,
  differs,
  equals,
  forever,
  join,
  length,
  list,
  minus,
  mod,
  not,
  or,
  plus,
  stopIf,
  times,
  until,
  variable,
  when,
  whenReceived,
} from '../language/index.ts';
import { computeCrc, crc } from './crc.ts';
import { at, piece, read, readInto, source } from './digits.ts';
import { MAX_INBOX, MAX_LETTERS } from './limits.ts';
import { TEXT_PARCEL } from './outbox.ts';
import { removePeer } from './pairing.ts';
import { OWES, peer, row } from './peers.ts';
import { message, NEW_MESSAGE, sender, senderId } from './public.ts';
import { decode, decoded } from './text.ts';

export const DELIVER = 'cloudpost deliver';

export const inbox = list('inbox', 'shared');
const inboxSenders = list('inbox senders', 'shared');
export const inboxSenderIds = list('inbox sender ids', 'shared');
export const INBOX_LISTS = [inbox, inboxSenders, inboxSenderIds];
export const delivering = variable('delivering', 'sprite', 'no');

const parcelStart = variable('parcel start');
const parcelKind = variable('parcel kind');
const parcelSize = variable('parcel size');

const endOfSource = plus(length(source), 1);

export const unpackParcels = define(
  'unpack the parcels',
  'Moves each whole message in "source" to the inbox. "parcel start" ends up at the first unfinished one, or at 0 if they make no sense.',
  () => {
    const giveUp = (): void => parcelStart.set(0);
    at.set(1);
    forever(() => {
      parcelStart.set(at);
      readInto(parcelKind, TEXT_PARCEL.length);
      read(1);
      readInto(parcelSize, piece);
      stopIf(above(at, endOfSource));
      stopIf(
        or(differs(parcelKind, TEXT_PARCEL), equals(parcelSize, ''), above(parcelSize, 2 * MAX_LETTERS)),
        giveUp,
      );
      stopIf(above(plus(at, parcelSize), endOfSource));
      decode(parcelSize);
      stopIf(below(times(2, length(decoded)), parcelSize), giveUp);
      inbox.add(decoded);
      inboxSenders.add(peer.name);
      inboxSenderIds.add(peer.id);
    });
  },
);

export const takeSegment = define(
  'take a segment of kind (kind) that ends at (end)',
  'Messages travel in numbered segments. We only take the very next one, so nothing arrives twice or out of order. Our acknowledgement tells the sender which one we want.',
  (kind, end) => {
    read(WIDTH.seqno);
    const place = mod(plus(minus(piece, peer.nextIn), WINDOW_SEGMENTS), SEQNO_MODULUS);
    stopIf(above(place, 2 * WINDOW_SEGMENTS), () => peer.owedGreeting.set(OWES.question));
    peer.owedAck.set('yes');
    stopIf(or(differs(piece, peer.nextIn), not(below(inbox.length, MAX_INBOX))));
    peer.nextIn.set(mod(plus(piece, 1), SEQNO_MODULUS));
    read(minus(end, at));
    computeCrc(length(piece), piece, peer.crcIn);
    peer.crcIn.set(crc);
    when(equals(kind, KIND.dataStart), () => peer.stream.set(''));
    source.set(join(peer.stream, piece));
    unpackParcels();
    stopIf(equals(parcelStart, 0), () => {
      removePeer('contact broke off');
      row.set(0);
    });
    stopIf(equals(parcelStart, 1), () => peer.stream.set(source));
    at.set(parcelStart);
    readInto(peer.stream, minus(endOfSource, at));
  },
);

export const deliver = whenReceived(
  DELIVER,
  `Hands over one message at a time. The next waits in the inbox until every "${NEW_MESSAGE}" script has finished.`,
  () => {
    until(equals(inbox.length, 0), () => {
      message.set(inbox.item(1));
      sender.set(inboxSenders.item(1));
      senderId.set(inboxSenderIds.item(1));
      for (const one of INBOX_LISTS) one.delete(1);
      broadcastAndWait(NEW_MESSAGE);
    });
    delivering.set('no');
  },
);
