import { SEQNO_MODULUS, WINDOW_SEGMENTS } from '../../../../protocol/channel/window.ts';
import { KIND, WIDTH } from '../../../../protocol/wire/fields.ts';
import {
  above,
  and,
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
  type Reporter,
  stopIf,
  times,
  until,
  variable,
  when,
  whenReceived,
} from '../language/index.ts';
import { oweAck } from './acks.ts';
import { computeCrc, crc } from './crc.ts';
import { at, endOfSource, piece, read, readInto, source } from './digits.ts';
import { MAX_INBOX, MAX_LETTERS } from './limits.ts';
import { TEXT_PARCEL } from './outbox.ts';
import { removePeer } from './pairing.ts';
import { assembly } from './part.ts';
import { OWES, peer, row } from './peers.ts';
import { message, NEW_MESSAGE, sender, senderId } from './public.ts';
import { decode, decoded } from './text.ts';

export const DELIVER = 'cloudpost deliver';

export const inbox = list('inbox', 'shared');
const inboxSenders = list('inbox senders', 'shared');
export const inboxSenderIds = list('inbox sender ids', 'shared');
export const INBOX_LISTS = [inbox, inboxSenders, inboxSenderIds];
export const delivering = variable('_delivering', 'sprite', 'no');

const parcelStart = variable('parcel start');
const parcelKind = variable('parcel kind');
const parcelSize = variable('parcel size');
const parcelEnd = variable('parcel end');

export const isInboxFull = not(below(inbox.length, MAX_INBOX));

const isParcel = (kind: string, longestDigits: number): Reporter =>
  and(equals(parcelKind, kind), not(above(parcelSize, longestDigits)));

export const unpackParcels = define(
  'unpack the parcels',
  'Moves each whole message in "_source" to the inbox. "parcel start" ends up at the first unfinished one, or at 0 if they make no sense.',
  () => {
    const giveUp = (): void => parcelStart.set(0);
    const others = assembly().parts.flatMap(({ parcel }) => parcel ?? []);
    const isKnown = others.reduce(
      (either, { kind, longestDigits }) => or(either, isParcel(kind, longestDigits)),
      isParcel(TEXT_PARCEL, 2 * MAX_LETTERS),
    );
    at.set(1);
    forever(() => {
      parcelStart.set(at);
      readInto(parcelKind, TEXT_PARCEL.length);
      read(1);
      readInto(parcelSize, piece);
      stopIf(above(at, endOfSource));
      stopIf(or(equals(parcelSize, ''), not(isKnown)), giveUp);
      parcelEnd.set(plus(at, parcelSize));
      stopIf(above(parcelEnd, endOfSource));
      for (const { kind, take } of others) when(equals(parcelKind, kind), () => take(parcelEnd));
      when(equals(parcelKind, TEXT_PARCEL), () => {
        decode(parcelSize);
        stopIf(below(times(2, length(decoded)), parcelSize), giveUp);
        inbox.add(decoded);
        inboxSenders.add(peer.name);
        inboxSenderIds.add(peer.id);
      });
      at.set(parcelEnd);
    });
  },
);

export const addToStream = define(
  'add (digits) of kind (kind) to their stream',
  '"peer stream" keeps the digits of a message that has not all come yet.',
  (digits, kind) => {
    peer.nextIn.set(mod(plus(peer.nextIn, 1), SEQNO_MODULUS));
    when(equals(kind, KIND.dataStart), () => peer.stream.set(''));
    source.set(join(peer.stream, digits));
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

export const takeSegment = define(
  'take a segment of kind (kind) that ends at (end)',
  'Messages travel in numbered segments. We only take the very next one, so nothing arrives twice or out of order. Our acknowledgement tells the sender which one we want.',
  (kind, end) => {
    read(WIDTH.seqno);
    const place = mod(plus(minus(piece, peer.nextIn), WINDOW_SEGMENTS), SEQNO_MODULUS);
    stopIf(above(place, 2 * WINDOW_SEGMENTS), () => peer.owedGreeting.set(OWES.question));
    oweAck(0);
    stopIf(or(differs(piece, peer.nextIn), isInboxFull));
    read(minus(end, at));
    computeCrc(length(piece), piece, peer.crcIn);
    peer.crcIn.set(crc);
    addToStream(piece, kind);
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
