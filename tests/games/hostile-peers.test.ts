import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buzzerRules } from '../../peer/games/buzzer/table-rules.ts';
import { LOBBY_TOPIC } from '../../peer/games/checkers/lobby.ts';
import { checkersRules, newMatch } from '../../peer/games/checkers/table-rules.ts';
import { CLOCK_TOPIC } from '../../peer/games/clock/clock-beacon.ts';
import {
  checkersLobby,
  GameError,
  joinBuzzer,
  notation,
  OPENING,
  sharedClock,
} from '../../peer/games/index.ts';
import { tagOf } from '../../peer/games/per-peer.ts';
import { encodeAnnouncement } from '../../peer/games/table/branch.ts';
import { emptyLedger } from '../../peer/games/table/ledger.ts';
import { ANNOUNCE_PREFIX, parseMessage, TABLE_TOPIC } from '../../peer/games/table/messages.ts';
import { World } from '../sim/world.ts';
import { listRules } from './support/list-game.ts';
import { joinSkewed, startMatch } from './support/room.ts';

/** `FUZZ_RUNS=100` makes a long run of these. */
const SCALE = Number(process.env.FUZZ_RUNS ?? 1);

const nasty = fc.oneof(
  fc.constantFrom(
    0,
    1,
    2,
    -1,
    0.5,
    2 ** 32 - 1,
    2 ** 53,
    1e308,
    '',
    '__proto__',
    '\u001b[2J',
    null,
    true,
    [],
    {},
  ),
  fc.jsonValue({ maxDepth: 2 }),
);

/** A well-formed value with one part replaced, which gets much further into a parser than noise does. */
function mutationOf(value: unknown): fc.Arbitrary<unknown> {
  if (typeof value !== 'object' || value === null || Object.keys(value).length === 0) return nasty;
  const parts = Object.entries(value).map(([key, part]) =>
    mutationOf(part).map((mutant) => Object.assign(structuredClone(value), { [key]: mutant })),
  );
  return fc.oneof(nasty, ...parts, ...parts, ...parts);
}

async function watchedGame() {
  const world = new World();
  const [alice, bob, carol] = await joinSkewed(world, ['alice', 'bob', 'carol']);
  const [black, white] = await startMatch(world, alice, bob);
  const watcher = checkersLobby(carol.peer).watch(black.id);
  await world.runUntil(() => [white, watcher].every((match) => match.getSnapshot().spectators.length === 1));
  return { world, alice, bob, carol, black, white, watcher };
}

test('the keeper refuses illegal, out-of-turn and malformed moves, and those of a spectator', async () => {
  const { world, alice, bob, carol, black, white } = await watchedGame();
  let number = 100;
  const forge = ({ peer }: typeof bob, move: unknown) =>
    world.settle(peer.notify(alice.peer.id, TABLE_TOPIC, [black.id, 'move', number++, 0, move]));
  for (const what of ['11-15', 'resign']) await forge(carol, [1, 0, what]);
  for (const move of [[1, 0, '22-18'], [1, 0, '11-15'], [2, 0, 'resign'], 'resign', null])
    await forge(bob, move);
  await world.settle(black.move('11-15'));
  for (const what of ['22-15', '15-19', '22-18-14']) await forge(bob, [1, 1, what]);
  await forge(bob, [1, 1, '22-18']);
  await world.run(2000);
  for (const match of [black, white])
    expect(match.getSnapshot().moves.map(notation)).toEqual(['11-15', '22-18']);
  expect(black.getSnapshot().result).toBeUndefined();
});

test('an illegal move from the keeper is refused too, and the keeper is replaced', async () => {
  const { world, alice, bob, carol, black, white, watcher } = await watchedGame();
  const cheat = [black.id, 'events', 1, 2, 0, [['move', 0, 0, 50, 0, [1, 0, '11-27']]]];
  await world.settle(
    Promise.all([bob, carol].map(({ peer }) => alice.peer.notify(peer.id, TABLE_TOPIC, cheat))),
  );
  await world.run(10_000);
  expect([white, watcher].map((match) => match.getSnapshot().position)).toEqual([OPENING, OPENING]);
  await world.settle(white.resign());
  await world.runUntil(() => watcher.getSnapshot().result, 2000);
});

test('floods of invitations and tables are bounded', async () => {
  const { world, bob, carol } = await watchedGame();
  const announcement = {
    keeperId: '',
    epoch: 1,
    term: 1,
    seq: 0,
    moves: 0,
    seated: 1,
    tags: [tagOf(carol.peer.id)],
  };
  for (let index = 0; index < 60; index++) {
    const id = `ck-${tagOf(carol.peer.id).toString(36)}-${index}`;
    carol.peer.beacon(ANNOUNCE_PREFIX + id, encodeAnnouncement(announcement, 24));
    void carol.peer.notify(bob.peer.id, LOBBY_TOPIC, ['invite', id]);
  }
  await world.run(11_000);
  const { invitations, games } = checkersLobby(bob.peer).getSnapshot();
  expect([invitations.length, games.length]).toEqual([4, 1 + 32]);
});

const users = [
  { id: 'a', name: 'alice' },
  { id: 'b', name: 'bob' },
];

test.each([
  ['checkers', checkersRules, newMatch(users, 5000, 0), [1, 0, '11-15']],
  ['buzzer', buzzerRules, { ...buzzerRules.initial(), phase: 'buzzing', played: [0] }, ['press', 0]],
])('mutated %s snapshots and events are refused, or leave a table that works', (_, rules, state, move) => {
  const ledger = emptyLedger<unknown, unknown>(rules, 2000).opened(users, state);
  const events = [
    ['move', 5, 0, 1, 5, move],
    ['arrived', 5, 'c', 'carol'],
    ['away', 5, 'a', 60_005],
    ['back', 5, 'a', 'd', 'alice'],
    ['gone', 5, 'b'],
    ['sat', 5, 'c', 1],
    ['due', 1e6],
  ];
  const wire = (value: unknown) => JSON.parse(JSON.stringify(value));
  const received = (...message: unknown[]) => parseMessage(wire(['table', ...message]))?.message;
  let accepted = 0;
  const property = fc.property(mutationOf(wire({ packed: ledger.pack(), events })), (mutant) => {
    const snapshot = received('snapshot', 1, 1, 0, false, Object(mutant).packed);
    const batch = received('events', 1, 1, 0, Object(mutant).events);
    if (snapshot?.[0] !== 'snapshot' || batch?.[0] !== 'events') return;
    let current = ledger.unpack(snapshot[5]);
    if (!current) return;
    accepted++;
    for (const event of batch[4]) {
      try {
        current = current.after(event);
      } catch (error) {
        expect(error).toBeInstanceOf(GameError);
      }
      expect(current.dueAtMs()).not.toBeNaN();
    }
    expect(JSON.stringify(current.pack())).not.toContain('\\u001b');
  });
  fc.assert(property, { seed: 1, numRuns: 1000 * SCALE });
  expect(accepted).toBeGreaterThan(30);
});

test('a move with a number that could not be passed on is refused, whatever the rules say', () => {
  const rules = { ...listRules(2), parseMove: () => 1 };
  const ledger = emptyLedger(rules, 2000).opened([{ id: 'a', name: 'ada' }], []);
  const play = (json: string) => ledger.after(['move', 0, 0, 1, 0, JSON.parse(json)]);
  expect(play('{"spare":1e308}').state).toEqual([1]);
  expect(() => play('{"spare":1e999}')).toThrow('That is not a move in this game.');
});

test('a stranger who sends mutated game messages and random beacons crashes nobody', async () => {
  const { world, alice, bob, black, white } = await watchedGame();
  const buzzers = [alice, bob].map(({ peer }) => joinBuzzer(peer));
  const [{ peer: stranger }] = await joinSkewed(world, ['stranger']);
  await world.run(10_000);
  const messages = [black.id, 'buzzer-main'].flatMap((name) => [
    [name, 'hello', false],
    [name, 'enter', false, false],
    [name, 'ack', 1, 2],
    [name, 'elect', 1, 2, 0, 1, alice.peer.id, 1],
    [name, 'vote', 2, null],
    [name, 'move', 1, 0, [1, 0, 'resign']],
    [name, 'events', 1, 2, 0, [['gone', 0, alice.peer.id]]],
    [name, 'refused', 1],
    [name, 'bye'],
  ]);
  const step = fc.record({
    table: fc.oneof(...messages.map(mutationOf)),
    lobby: mutationOf(['accept', black.id]),
    topic: fc.constantFrom(CLOCK_TOPIC, ANNOUNCE_PREFIX + black.id, ANNOUNCE_PREFIX),
    bytes: fc.uint8Array({ maxLength: 40, size: 'max' }),
  });
  for (const { table, lobby, topic, bytes } of fc.sample(step, { seed: 1, numRuns: 100 * SCALE })) {
    const beforeMs = sharedClock(bob.peer).now();
    stranger.beacon(topic, bytes);
    const sends = [alice, bob].flatMap(({ peer }) => [
      stranger.notify(peer.id, TABLE_TOPIC, table as never),
      stranger.notify(peer.id, LOBBY_TOPIC, lobby as never),
    ]);
    await world.settle(Promise.all(sends));
    expect(sharedClock(bob.peer).now()).toBeGreaterThan(beforeMs);
    expect(black.getSnapshot().result?.kind).not.toBe('won');
    expect(white.getSnapshot().moves).toEqual([]);
  }
  await world.settle(black.getSnapshot().result ? black.rematch() : black.move('11-15'));
  await world.run(3000);
  expect(white.getSnapshot().position).toEqual(black.getSnapshot().position);
  // The stranger may have asked for a free seat, which is its right.
  for (const game of buzzers) expect(game.getSnapshot().me?.seat).toBeLessThan(2);
});
