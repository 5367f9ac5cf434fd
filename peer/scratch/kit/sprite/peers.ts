import { PROBE_INTERVAL_MS } from '../../../../protocol/roster/suspicion.ts';
import {
  above,
  below,
  define,
  length,
  list,
  minus,
  mod,
  over,
  type Place,
  plus,
  random,
  repeat,
  sameText,
  stopIf,
  type Value,
  variable,
  when,
} from '../language/index.ts';
import { i } from './digits.ts';
import { LONG_AGO, NEVER, seconds } from './limits.ts';
import { assembly, eachPart, type PeerField } from './part.ts';
import { userIds, users } from './public.ts';
import { myEpoch } from './self.ts';
import { later, now, since } from './time.ts';

const PROBE_SECONDS = seconds(PROBE_INTERVAL_MS);
const PROBES_PER_ROUND_TRIP = 6;
/** An answer that comes later than this says nothing about the link. */
const SLOWEST_ANSWER_SECONDS = 20;

export const row = variable('row');
export const found = variable('found');
export const matches = variable('matches');

export const OWES = { nothing: '', answer: 'answer', question: 'question' } as const;

/** One list of the table. Used as a value, it is the item in the current row. */
type Field = Place & PeerField;

export function field(name: string, initial: Value): Field {
  const all = list(`peer ${name}`);
  return Object.assign(all.item(row), { all, initial });
}

export const peer = {
  alias: field('alias', 0),
  id: field('id', ''),
  name: field('name', ''),
  mine: field('my epoch', myEpoch),
  theirs: field('their epoch', 0),
  echo: field('echo', 0),
  helloEpoch: field('hello epoch', 0),
  owedGreeting: field('owed greeting', OWES.nothing),
  heardAt: field('heard at', now),
  answerDueAt: field('answer due at', NEVER),
  probes: field('probes', 0),
  probeAt: field('probe at', LONG_AGO),
  probePause: field('probe pause', PROBE_SECONDS),
  askedAt: field('asked at', now),
  nextIn: field('next in', 0),
  crcIn: field('crc in', 0),
  stream: field('stream', ''),
  owedAck: field('owed ack', 'no'),
  nextOut: field('next out', 0),
  crcOut: field('crc out', 0),
  segment: field('segment', ''),
  segmentKind: field('segment kind', 0),
  retryAt: field('retry at', NEVER),
};

const allFields = (): PeerField[] => [
  ...Object.values(peer),
  ...assembly().parts.flatMap((part) => part.peerFields ?? []),
];

export const peerCount = peer.alias.all.length;
const isListedAt = (index: Value) => above(length(peer.id.all.item(index)), 0);
export const isListed = isListedAt(row);

/** Goes from the last row to the first, so that `body` may delete its row. */
export function eachPeer(body: () => void): void {
  row.set(peerCount);
  repeat(peerCount, () => {
    body();
    row.change(-1);
  });
}

/** Starts anywhere, so that the same peer is not always the one for whom a frame has no room. */
export function eachPeerFairly(body: () => void): void {
  row.set(random(1, peerCount));
  repeat(peerCount, () => {
    row.set(plus(mod(row, peerCount), 1));
    body();
  });
}

/** Uses `i`, and leaves `row` alone. */
export function eachUser(body: () => void): void {
  i.set(0);
  repeat(peerCount, () => {
    i.change(1);
    when(isListedAt(i), body);
  });
}

export const addRow = define(
  'add a row for (alias)',
  'The "peer" lists make a table, with a row for each peer that we hear. "row" says which one we are working on. A peer with no id yet is only a candidate, and is not in "users".',
  (alias) => {
    for (const one of allFields()) one.all.add(one === peer.alias ? alias : one.initial);
    row.set(peerCount);
  },
);

export const deleteRow = define('delete the row', 'Takes the current row out of the table.', () => {
  for (const { all } of allFields()) all.delete(row);
});

export const findUser = define(
  'find (name or id)',
  'Sets "found" to the row of that user, or to 0. "matches" says how many fit, because two users can have one name.',
  (wanted) => {
    found.set(0);
    matches.set(0);
    eachUser(() => {
      stopIf(sameText(peer.id.all.item(i), wanted), () => {
        found.set(i);
        matches.set(1);
      });
      when(sameText(peer.name.all.item(i), wanted), () => {
        found.set(i);
        matches.change(1);
      });
    });
  },
);

export const usersChanged = variable('users have changed', 'sprite', 'no');

export const showUsers = define('show the users', 'Fills "users" and "user ids" from the table.', () => {
  users.clear();
  userIds.clear();
  eachPart('clearUsers');
  eachUser(() => {
    users.add(peer.name.all.item(i));
    userIds.add(peer.id.all.item(i));
    eachPart('showUser');
  });
  usersChanged.set('yes');
});

export const expectAnswer = define(
  'expect an answer within (seconds)',
  'If none comes by then, we start asking whether this peer is still there.',
  (delay) => when(above(minus(peer.answerDueAt, now), delay), () => peer.answerDueAt.set(later(delay))),
);

export const timeAnswer = define(
  'time their answer',
  'When the cloud is slow, we must be more patient before we decide that someone has gone.',
  () => {
    stopIf(above(since(peer.askedAt), SLOWEST_ANSWER_SECONDS));
    peer.probePause.set(over(since(peer.askedAt), PROBES_PER_ROUND_TRIP));
    when(below(peer.probePause, PROBE_SECONDS), () => peer.probePause.set(PROBE_SECONDS));
  },
);
