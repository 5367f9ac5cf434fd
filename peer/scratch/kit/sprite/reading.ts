import { DATA_HEADER_DIGITS } from '../../../../protocol/channel/window.ts';
import { GREETING_DIGITS, PURPOSE } from '../../../../protocol/roster/records.ts';
import { CRC_DIGITS } from '../../../../protocol/wire/digits.ts';
import { KIND, WIDTH } from '../../../../protocol/wire/fields.ts';
import { FRAME_HEADER_DIGITS, VERSION } from '../../../../protocol/wire/frame.ts';
import {
  above,
  and,
  below,
  contains,
  define,
  differs,
  equals,
  join,
  length,
  letter,
  list,
  minus,
  mod,
  not,
  or,
  plus,
  type Reporter,
  stopIf,
  until,
  variable,
  when,
} from '../language/index.ts';
import { overhearGreeting } from './away.ts';
import { computeCrc, crc } from './crc.ts';
import { at, digitsAt, piece, read, readInto, source } from './digits.ts';
import { findWriter, from, hasHello, hello, isHelloFor, readHello } from './hello.ts';
import { takeSegment } from './inbox.ts';
import { LONG_AGO } from './limits.ts';
import { countUp } from './loops.ts';
import { takeGreeting } from './meeting.ts';
import { removePeer } from './pairing.ts';
import { assembly } from './part.ts';
import { isListed, isPaired, peer, row } from './peers.ts';
import { noteFrame, ownFrameAt } from './presence.ts';
import { ACK_DIGITS, frame, RECORD_HEADER_DIGITS, recordKinds } from './records.ts';
import { takeAck } from './segments.ts';
import { myAlias } from './self.ts';
import { isPast, now, since } from './time.ts';

const FIRST_RECORD_AT = VERSION.open.length + FRAME_HEADER_DIGITS + 1;
/** How long one checked frame vouches for its writer being alive. */
const TRUST_SECONDS = 1;

const recordStarts = list('record starts');
const recordEnds = list('record ends');
const record = variable('record number');
const kind = variable('record kind');
const recordEnd = variable('record end');
const greetingAt = variable('greeting at');
const frameIsGood = variable('frame is good', 'sprite', 'no');

const crcAt = minus(length(frame), CRC_DIGITS - 1);
const bodyDigits = minus(recordEnd, at);
const isKind = (wanted: number): Reporter => equals(kind, wanted);

export const splitFrame = define(
  'split the frame into records',
  'Notes the kind of each record, and where what it holds starts and ends.',
  () => {
    for (const one of [recordKinds, recordStarts, recordEnds]) one.clear();
    recordEnd.set(FIRST_RECORD_AT);
    until(or(not(below(recordEnd, crcAt)), equals(letter(recordEnd, frame), KIND.padding)), () => {
      kind.set(letter(recordEnd, frame));
      at.set(plus(recordEnd, RECORD_HEADER_DIGITS));
      recordEnd.set(plus(at, digitsAt(frame, recordEnd, WIDTH.length, WIDTH.kind)));
      when(isKind(KIND.extended), () => {
        kind.set(join(kind, digitsAt(frame, at, WIDTH.subtype)));
        at.change(WIDTH.subtype);
      });
      recordKinds.add(kind);
      recordStarts.add(at);
      recordEnds.add(recordEnd);
    });
  },
);

/** "_at" is at the start of what the record holds. */
function eachRecord(body: () => void): void {
  countUp(record, recordKinds.length, () => {
    source.set(frame);
    kind.set(recordKinds.item(record));
    at.set(recordStarts.item(record));
    recordEnd.set(recordEnds.item(record));
    body();
  });
}

export const checkFrame = define(
  'check the frame',
  'A frame is good if its CRC matches and all its records are whole. This also reads its hello, if it has one.',
  () => {
    frameIsGood.set('no');
    at.set(crcAt);
    computeCrc(minus(length(frame), CRC_DIGITS), frame, 0);
    stopIf(differs(crc, digitsAt(frame, at, CRC_DIGITS)));
    hello.id.set('');
    hello.announced.set('');
    eachRecord(() => {
      stopIf(above(recordEnd, crcAt));
      when(isKind(KIND.capabilities), () => readInto(hello.announced, bodyDigits));
      when(below(kind, KIND.state), () => {
        stopIf(and(below(kind, KIND.ack), below(bodyDigits, DATA_HEADER_DIGITS)));
        stopIf(and(isKind(KIND.ack), below(bodyDigits, ACK_DIGITS)));
        stopIf(and(isKind(KIND.greetings), above(mod(bodyDigits, GREETING_DIGITS), 0)));
        when(isKind(KIND.hello), () => {
          readHello(recordEnd);
          stopIf(or(equals(hello.name, ''), equals(letter(1, hello.epoch), 0)));
        });
      });
    });
    frameIsGood.set('yes');
  },
);

export const takeGreetings = define('take our greetings', 'One record can greet several peers.', () =>
  eachRecord(() =>
    when(isKind(KIND.greetings), () => {
      greetingAt.set(at);
      until(equals(greetingAt, recordEnd), () => {
        at.set(greetingAt);
        read(WIDTH.alias);
        when(equals(piece, myAlias), takeGreeting, () => overhearGreeting(piece));
        greetingAt.change(GREETING_DIGITS);
      });
    }),
  ),
);

export const takeData = define(
  "take a user's records",
  'Kinds 1 and 2 are segments, and kind 3 is an acknowledgement. Each starts with who it is for.',
  () =>
    eachRecord(() => {
      stopIf(not(isListed));
      for (const [wanted, take] of assembly().parts.flatMap(({ records }) => Object.entries(records ?? {}))) {
        when(isKind(Number(wanted)), () => take(recordEnd));
      }
      when(below(kind, KIND.hello), () => {
        read(WIDTH.alias);
        when(equals(piece, myAlias), () =>
          when(isKind(KIND.ack), takeAck, () => takeSegment(kind, recordEnd)),
        );
      });
    }),
);

export const readFrame = define(
  'read the frame',
  "Checking a frame is slow. So we skip one that mentions neither us nor its writer's id, if we have only just heard from that user.",
  () => {
    row.set(peer.alias.all.indexOf(from));
    const wishes = assembly().parts.flatMap(({ wantsFrame }) => wantsFrame ?? []);
    // Only a part's wishes need the records of a frame that may be skipped.
    if (wishes.length > 0) splitFrame();
    when(and(isPaired, below(since(peer.heardAt), TRUST_SECONDS)), () =>
      stopIf(not(or(contains(frame, myAlias), contains(frame, peer.id), ...wishes)), () => noteFrame(from)),
    );
    if (wishes.length === 0) splitFrame();
    checkFrame();
    stopIf(equals(frameIsGood, 'no'));
    findWriter();
    stopIf(equals(row, 0));
    peer.heardAt.set(now);
    when(hasHello, () => {
      when(above(length(hello.announced), 0), () => peer.announced.set(hello.announced));
      takeGreetings();
    });
    takeData();
    // A user who owes us an answer may be unable to hear us.
    when(not(and(isListed, isPast(peer.answerDueAt))), () => peer.probes.set(0));
    stopIf(not(isPaired));
    when(isHelloFor(PURPOSE.rollCall), () => ownFrameAt.set(LONG_AGO));
    when(isHelloFor(PURPOSE.goodbye), () => removePeer('they left'));
    noteFrame(from);
  },
);
