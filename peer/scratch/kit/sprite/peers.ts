import { PROBE_INTERVAL_MS } from '../../../../protocol/roster/suspicion.ts';
import { ANNOUNCED, type Announced, READS } from '../../../../protocol/wire/capabilities.ts';
import {
  above,
  and,
  below,
  define,
  equals,
  letter,
  minus,
  not,
  or,
  over,
  plus,
  type Reporter,
  sameText,
  stopIf,
  times,
  type Value,
  variable,
  when,
} from '../language/index.ts';
import { i } from './digits.ts';
import { LONG_AGO, NEVER, seconds } from './limits.ts';
import { countDown, countUp, goRound } from './loops.ts';
import { assembly, eachPart, type PeerField } from './part.ts';
import { awayUserIds, awayUsers, userIds, users } from './public.ts';
import { myEpoch } from './self.ts';
import { type Cell, cell } from './table.ts';
import { later, now, since } from './time.ts';

const PROBE_SECONDS = seconds(PROBE_INTERVAL_MS);
const PROBES_PER_ROUND_TRIP = 6;
/** An answer that comes later than this says nothing about the link. */
const SLOWEST_ANSWER_SECONDS = 20;
/** Of a busy user's frames we check only one a second. */
const AUDIBLE_SECONDS = 1.5;
const ROUND_TRIP_GROWTH = 1.15;

export const row = variable('_row');
export const found = variable('_found');
export const matches = variable('_matches');

export const OWES = { nothing: '', answer: 'answer', question: 'question' } as const;
/** Numbers, which Scratch compares faster than words. */
export const STATE = { candidate: 0, listed: 1, away: 2 } as const;

export const field = (name: string, initial: Value): Cell & PeerField =>
  Object.assign(cell(`peer ${name}`, row), { initial });

export const peer = {
  alias: field('alias', 0),
  state: field('state', STATE.candidate),
  id: field('id', ''),
  name: field('name', ''),
  reads: field('reads', 0),
  announced: field('capabilities', ''),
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
  awayAt: field('away at', NEVER),
  isChallenging: field('is challenging', 'no'),
  nextIn: field('next in', 0),
  crcIn: field('crc in', 0),
  stream: field('stream', ''),
  nextOut: field('next out', 0),
  crcOut: field('crc out', 0),
  unconfirmed: field('unconfirmed', 0),
  written: field('written', 0),
  timeouts: field('timeouts', 0),
  waitingSince: field('waiting since', LONG_AGO),
};

const allFields = (): PeerField[] => [
  ...Object.values(peer),
  ...assembly().parts.flatMap((part) => part.peerFields ?? []),
];

export const peerCount = peer.alias.all.length;
export const isListedAt = (index: Value): Reporter => equals(peer.state.all.item(index), STATE.listed);
export const isAwayAt = (index: Value): Reporter => equals(peer.state.all.item(index), STATE.away);
/** Until it is heard again. */
export const isInDoubtAt = (index: Value): Reporter => equals(peer.heardAt.all.item(index), LONG_AGO);
export const isListed = isListedAt(row);
export const isAway = isAwayAt(row);
export const isAudible = below(since(peer.heardAt), AUDIBLE_SECONDS);
/** Only blocks read nothing but plain text. */
export const isProject = equals(peer.reads, READS.asciiText);
/** Listed or away. */
export const isPaired = above(peer.state, STATE.candidate);

/** A capability's digit, for the peer in that row. */
export const capability = (name: keyof Announced, index: Value = row): Reporter =>
  plus(letter(ANNOUNCED.indexOf(name) + 1, peer.announced.all.item(index)), 0);

export const eachPeer = (body: () => void): void => countDown(row, peerCount, body);
export const eachPeerFairly = (body: () => void): void => goRound(row, peerCount, body);
const eachRow = (body: () => void): void => countUp(i, peerCount, body);

/** Uses `i`, and leaves `row` alone. */
export const eachUser = (body: () => void): void => eachRow(() => when(isListedAt(i), body));

export const addRow = define(
  'add a row for (alias)',
  'The "peer" lists make a table, with a row for each peer that we hear. "_row" says which one we are working on. Its state is 0 while it is only a candidate, 1 when it is in "users", and 2 when it is away.',
  (alias) => {
    for (const one of allFields()) one.all.add(one === peer.alias ? alias : one.initial);
    row.set(peerCount);
  },
);

export const deleteRow = define('delete the row', 'Takes the current row out of the table.', () => {
  for (const { all } of allFields()) all.delete(row);
});

export const findId = define(
  'find the id (id)',
  'Sets "_found" to the row of the user with that id, here or away, or to 0.',
  (id) => {
    found.set(peer.id.all.indexOf(id));
    when(or(equals(id, ''), not(sameText(peer.id.all.item(found), id))), () => found.set(0));
  },
);

export const findUser = define(
  'find (name or id)',
  'Sets "_found" to the row of that user, or to 0. "_matches" says how many fit, because two users can have one name. Someone who is away only counts if nobody here has their name.',
  (wanted) => {
    findId(wanted);
    stopIf(above(found, 0), () => matches.set(1));
    matches.set(0);
    eachRow(() =>
      when(sameText(peer.name.all.item(i), wanted), () => {
        when(isListedAt(i), () => {
          found.set(i);
          matches.change(1);
        });
        when(and(isAwayAt(i), equals(matches, 0)), () => found.set(i));
      }),
    );
    when(isAwayAt(found), () => matches.set(1));
  },
);

export const usersChanged = variable('users have changed', 'sprite', 'no');

export const showUsers = define(
  'show the users',
  'Fills "users", "away users" and their ids from the table.',
  () => {
    for (const one of [users, userIds, awayUsers, awayUserIds]) one.clear();
    eachPart('clearUsers');
    eachRow(() => {
      when(isListedAt(i), () => {
        users.add(peer.name.all.item(i));
        userIds.add(peer.id.all.item(i));
        eachPart('showUser');
      });
      when(isAwayAt(i), () => {
        awayUsers.add(peer.name.all.item(i));
        awayUserIds.add(peer.id.all.item(i));
      });
    });
    usersChanged.set('yes');
  },
);

export const expectAnswer = define(
  'expect an answer within (seconds)',
  'If none comes by then, we start asking whether this peer is still there.',
  (delay) => when(above(minus(peer.answerDueAt, now), delay), () => peer.answerDueAt.set(later(delay))),
);

/** As far as we know. It is never less than a few probes. */
export const roundTrip = times(peer.probePause, PROBES_PER_ROUND_TRIP);

export const setRoundTrip = define(
  'take (seconds) as their round trip',
  'When the cloud is slow, we must be more patient before we decide that someone is away.',
  (duration) => {
    stopIf(above(duration, SLOWEST_ANSWER_SECONDS));
    peer.probePause.set(over(duration, PROBES_PER_ROUND_TRIP));
    when(below(peer.probePause, PROBE_SECONDS), () => peer.probePause.set(PROBE_SECONDS));
  },
);

export const timeAnswer = define(
  'time their answer',
  'A quick answer shows that the cloud is quick. A slow one may only show that something got lost, so it counts for less.',
  () => {
    const longest = times(roundTrip, ROUND_TRIP_GROWTH);
    when(
      below(since(peer.askedAt), longest),
      () => setRoundTrip(since(peer.askedAt)),
      () => setRoundTrip(longest),
    );
  },
);
