import { BASE_LANES } from '../../../../protocol/limits.ts';
import { LONELY_HELLO_MS } from '../../../../protocol/roster/heartbeat.ts';
import { CHALLENGE, GREETING_DIGITS, PURPOSE } from '../../../../protocol/roster/records.ts';
import { HELLO_PAUSES_MS } from '../../../../protocol/roster/self.ts';
import { ANNOUNCED } from '../../../../protocol/wire/capabilities.ts';
import { KIND, WIDTH } from '../../../../protocol/wire/fields.ts';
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
  not,
  or,
  plus,
  stopIf,
  variable,
  when,
} from '../language/index.ts';
import { nonce } from './away.ts';
import { frameLanes, keepToLanesOf } from './crowd.ts';
import { pad, piece } from './digits.ts';
import { seconds } from './limits.ts';
import { assembly } from './part.ts';
import { eachPeerFairly, isAway, isListed, OWES, peer, row } from './peers.ts';
import { myId, users } from './public.ts';
import {
  addHello,
  addRecord,
  addRecordOf,
  capabilityDigits,
  HELLO_DIGITS,
  RECORD_HEADER_DIGITS,
  records,
  room,
} from './records.ts';
import { mustWrite } from './segments.ts';
import { helloAt, hellosSaid, myNameDigits, nextEpoch } from './self.ts';
import { isPast, later, now, since } from './time.ts';

/** A hidden tab sees one frame a second, so from then on every frame that we write carries the probe. */
const PROBES_BEFORE_ALARM = 4;
/** With few lanes we say so this often, or a stranger would greet us where we never look. */
const SIGNATURE_SECONDS = 1;

const signedAt = variable('signed at');
const greetings = variable('_greetings', 'sprite', '');

const INTRODUCTION_DIGITS = HELLO_DIGITS + WIDTH.subtype + ANNOUNCED.length + 2 * RECORD_HEADER_DIGITS;
const hasNoRoom = below(
  room,
  plus(length(greetings), length(myNameDigits), INTRODUCTION_DIGITS + RECORD_HEADER_DIGITS + GREETING_DIGITS),
);
const isHelloDue = and(
  isPast(helloAt),
  or(below(hellosSaid, HELLO_PAUSES_MS.length + 1), equals(users.length, 0)),
);

const readsFewLanes = (): boolean => assembly().lanes < BASE_LANES;

/** For a frame that is being written. */
export function noteSignature(): void {
  if (readsFewLanes()) when(contains(records, myId), () => signedAt.set(now));
}

export const greetPeer = define(
  'greet this peer if we should',
  'Adds to "_greetings": their alias, our epoch, their epoch, and 1 if we want an answer. A user who is away gets a challenge instead.',
  () => {
    const isOwed = differs(peer.owedGreeting, OWES.nothing);
    stopIf(not(or(isOwed, and(isListed, above(peer.probes, PROBES_BEFORE_ALARM)))));
    stopIf(hasNoRoom);
    when(isOwed, () => mustWrite.set('yes'));
    keepToLanesOf(frameLanes, row);
    pad(peer.echo, WIDTH.epoch);
    stopIf(isAway, () => {
      // Someone else may have taken its alias.
      when(above(peer.alias, 0), () => greetings.set(join(greetings, peer.alias, nonce, piece, CHALLENGE)));
      peer.owedGreeting.set(OWES.nothing);
    });
    greetings.set(join(greetings, peer.alias, peer.mine, piece));
    when(
      equals(peer.owedGreeting, OWES.answer),
      () => greetings.set(join(greetings, 0)),
      () => greetings.set(join(greetings, 1)),
    );
    peer.owedGreeting.set(OWES.nothing);
  },
);

export const planHello = define(
  'plan the next hello',
  'While we are alone we keep saying hello, each time with a new epoch, as we cannot tell whether we are connected.',
  () => {
    mustWrite.set('yes');
    hellosSaid.change(1);
    helloAt.set(later(seconds(LONELY_HELLO_MS)));
    HELLO_PAUSES_MS.forEach((pauseMs, index) => {
      when(equals(hellosSaid, index + 1), () => helloAt.set(later(seconds(pauseMs))));
    });
    when(above(hellosSaid, HELLO_PAUSES_MS.length + 1), nextEpoch);
  },
);

export const addGreetings = define(
  'add hello and greetings',
  'Greetings always travel with a hello, so that everyone knows who they are from.',
  () => {
    greetings.set('');
    stopIf(hasNoRoom);
    eachPeerFairly(greetPeer);
    const hasNoGreetings = equals(greetings, '');
    const isSigned = below(since(signedAt), SIGNATURE_SECONDS);
    when(isHelloDue, planHello, () =>
      stopIf(readsFewLanes() ? and(hasNoGreetings, isSigned) : hasNoGreetings),
    );
    addHello(PURPOSE.hello);
    const [first, ...more] = capabilityDigits();
    if (first !== undefined)
      addRecordOf(
        KIND.capabilities,
        more.reduce((all, one) => join(all, one), first),
      );
    when(differs(greetings, ''), () => addRecord(KIND.greetings, greetings));
  },
);
