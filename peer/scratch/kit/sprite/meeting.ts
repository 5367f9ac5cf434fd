import { CHALLENGE } from '../../../../protocol/roster/records.ts';
import { WIDTH } from '../../../../protocol/wire/fields.ts';
import {
  above,
  and,
  define,
  differs,
  equals,
  not,
  or,
  sameText,
  stopIf,
  variable,
  when,
} from '../language/index.ts';
import { resume, takeAwayGreeting } from './away.ts';
import { i, piece, read, readInto } from './digits.ts';
import { hello } from './hello.ts';
import { NEVER } from './limits.ts';
import { restartPairing, startPairing } from './pairing.ts';
import {
  eachUser,
  expectAnswer,
  isAway,
  isListed,
  isPaired,
  OWES,
  peer,
  STATE,
  setRoundTrip,
  showUsers,
  timeAnswer,
} from './peers.ts';
import { doubt } from './presence.ts';
import { announcedAt, isEarlierEpoch } from './self.ts';
import { now, since } from './time.ts';
import { isAwaitingAck } from './window.ts';

const echoed = variable('greeting echo');
const asks = variable('greeting asks');

export const addUser = define(
  'add this peer to the users',
  'A user with the same name may be the same person, back after a reload, so we check on them quickly.',
  () => {
    eachUser(() => when(sameText(peer.name.all.item(i), hello.name), () => doubt(i)));
    peer.state.set(STATE.listed);
    peer.id.set(hello.id);
    peer.name.set(hello.name);
    peer.reads.set(hello.reads);
    peer.helloEpoch.set(hello.epoch);
    // With no row before this frame, it was our hello that they answered.
    when(equals(peer.askedAt, now), () => peer.askedAt.set(announcedAt));
    setRoundTrip(since(peer.askedAt));
    startPairing();
    showUsers();
  },
);

export const takeGreeting = define(
  'take a greeting',
  'A greeting holds their epoch, then ours as far as they know it, and then 0 for an answer, 1 for a question or 2 for a challenge. If they have ours right, they are alive and can hear us.',
  () => {
    read(WIDTH.epoch);
    stopIf(and(isPaired, isEarlierEpoch(piece, peer.theirs)));
    peer.echo.set(piece);
    readInto(echoed, WIDTH.epoch);
    readInto(asks, 1);
    when(equals(asks, CHALLENGE), () => peer.isChallenging.set('yes'));
    stopIf(isAway, () => {
      when(differs(asks, CHALLENGE), () => peer.isChallenging.set('no'));
      takeAwayGreeting(peer.echo, echoed);
    });
    stopIf(or(differs(echoed, peer.mine), equals(asks, CHALLENGE)), () => {
      peer.owedGreeting.set(OWES.question);
      when(isListed, () => expectAnswer(0));
    });
    when(not(isListed), addUser);
    when(differs(peer.echo, peer.theirs), restartPairing);
    when(equals(peer.isChallenging, 'yes'), () => {
      peer.isChallenging.set('no');
      resume();
    });
    stopIf(equals(asks, 1), () =>
      when(equals(peer.owedGreeting, OWES.nothing), () => peer.owedGreeting.set(OWES.answer)),
    );
    when(not(isAwaitingAck), () => {
      when(above(peer.probes, 0), timeAnswer);
      peer.answerDueAt.set(NEVER);
    });
    peer.probes.set(0);
  },
);
