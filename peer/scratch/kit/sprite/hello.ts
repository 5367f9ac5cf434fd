import { PURPOSE } from '../../../../protocol/roster/records.ts';
import { WIDTH } from '../../../../protocol/wire/fields.ts';
import {
  above,
  and,
  define,
  differs,
  equals,
  length,
  minus,
  not,
  or,
  sameText,
  stopIf,
  until,
  variable,
  when,
} from '../language/index.ts';
import { STOPPED_ANSWERING } from './away.ts';
import { at, readInto } from './digits.ts';
import { LONG_AGO, MAX_PEERS } from './limits.ts';
import { removePeer } from './pairing.ts';
import {
  addRow,
  expectAnswer,
  findId,
  found,
  isAway,
  isListed,
  isPaired,
  OWES,
  peer,
  peerCount,
  row,
  STATE,
} from './peers.ts';
import { myId } from './public.ts';
import { announce, isEarlierEpoch, myAlias, nextEpoch, randomAlias } from './self.ts';
import { checkName, decode, decoded, name } from './text.ts';

/** Ten frames from the alias's new owner use up all the time that its old owner has to answer. */
const CLASH_PENALTY_SECONDS = 6;
const SIZE_DIGITS = 1;

/** The alias that wrote the frame being read. */
export const from = variable('_from');

/** The hello in the frame being read. Its id is empty if there is none. */
export const hello = {
  purpose: variable('hello purpose'),
  id: variable('hello id', 'sprite', ''),
  epoch: variable('hello epoch'),
  reads: variable('hello reads'),
  name: variable('hello name', 'sprite', ''),
  /** From the capabilities record beside it, if there is one. */
  announced: variable('hello capabilities', 'sprite', ''),
};
export const hasHello = above(length(hello.id), 0);
export const isHelloFor = (purpose: number) => and(hasHello, equals(hello.purpose, purpose));

export const readHello = define(
  'read a hello that ends at (end)',
  'A hello says who wrote the frame. If its name makes no sense, "hello name" ends up empty.',
  (end) => {
    readInto(hello.purpose, 1);
    readInto(hello.id, WIDTH.id);
    readInto(hello.epoch, WIDTH.epoch);
    readInto(hello.reads, 1);
    at.change(SIZE_DIGITS);
    decode(minus(end, at));
    checkName(decoded);
    hello.name.set(name);
  },
);

export const pickAlias = define(
  'pick a new alias',
  'Frames carry a short alias instead of our long id. If someone else has the same one, we both pick again.',
  () => {
    myAlias.set(randomAlias);
    until(and(differs(myAlias, from), not(peer.alias.all.contains(myAlias))), () => myAlias.set(randomAlias));
    nextEpoch();
    announce();
  },
);

export const followUser = define(
  'follow the user that we found',
  'A user may have picked a new alias. An old hello must not bring the old one back.',
  () => {
    stopIf(isEarlierEpoch(hello.epoch, peer.helloEpoch.all.item(found)), () =>
      when(differs(row, found), () => row.set(0)),
    );
    when(differs(row, found), () => {
      peer.alias.set(0);
      peer.heardAt.set(LONG_AGO);
      peer.owedGreeting.set(OWES.nothing);
      row.set(found);
      peer.alias.set(from);
    });
    peer.helloEpoch.set(hello.epoch);
  },
);

export const addCandidate = define(
  'add the writer as a candidate',
  'If the table is full, someone who is away makes way.',
  () => {
    when(equals(peerCount, MAX_PEERS), () => {
      row.set(peer.state.all.indexOf(STATE.away));
      stopIf(equals(row, 0));
      removePeer(STOPPED_ANSWERING);
    });
    addRow(from);
  },
);

export const findWriter = define(
  'find who wrote the frame',
  'Sets "_row" to the writer, or to 0 if the frame should be ignored. Someone new gets a row as a candidate.',
  () => {
    row.set(0);
    found.set(0);
    when(hasHello, () => {
      findId(hello.id);
      stopIf(or(sameText(hello.id, myId), and(equals(hello.purpose, PURPOSE.goodbye), equals(found, 0))));
    });
    when(equals(from, myAlias), () => {
      stopIf(not(hasHello), announce);
      pickAlias();
    });
    row.set(peer.alias.all.indexOf(from));
    stopIf(and(hasHello, and(isListed, differs(row, found))), () => {
      expectAnswer(0);
      peer.answerDueAt.change(-CLASH_PENALTY_SECONDS);
      row.set(0);
    });
    stopIf(above(found, 0), followUser);
    when(and(hasHello, isAway), () => {
      peer.alias.set(0);
      row.set(0);
    });
    when(equals(row, 0), addCandidate);
    when(and(hasHello, not(isPaired), equals(peer.echo, 0)), () => peer.echo.set(hello.epoch));
  },
);
