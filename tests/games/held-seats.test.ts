import { expect, test } from 'vitest';
import { joinTable, remainingMs, turnTimers } from '../../peer/games/index.ts';
import { matchesRules } from './support/documented-game.ts';
import { agree, stateOf, tableOf } from './support/list-game.ts';
import { joinSkewed } from './support/room.ts';
import { slowGames, strike } from './support/table-trials.ts';

const matchesTable = (count = 2) => tableOf(2, count, {}, matchesRules);

test.each([
  ['both', 0],
  ['both', 1],
  ['pause', 0],
  ['pause', 1],
  ['restart', 1],
] as const)('a turn of 10 s is not missed in 50 s of fault (%s) at seat %i', async (fault, seat) => {
  const { world, people } = await matchesTable();
  if (seat === 1) await world.settle(people[0].table.move(1));
  await world.runUntil(() => agree(people));
  const { table } = people[seat];
  strike(world, fault, people[seat], 50_000);
  await world.run(fault === 'restart' ? 15_000 : 50_000);
  const timeLeftMs = () => remainingMs(table.getSnapshot().state.turn, table.clock.now());
  await world.runUntil(() => agree(people) && timeLeftMs() > 5000, 40_000);
  expect(stateOf(people[0]).turn).toMatchObject({ seat, missedInARow: [0, 0] });
  await world.settle(table.move(1), 5000);
  expect(stateOf(people[seat]).turn.allowancesMs).toEqual([10_000, 10_000]);
});

test('a game is abandoned when the seat runs out, and starts afresh for a new opponent', async () => {
  const { world, people } = await matchesTable();
  await world.settle(people[0].table.move(3));
  people[1].machine.kill();
  expect(await world.runUntil(() => stateOf(people[0]).result, 90_000)).toBeGreaterThan(60_000);
  expect(stateOf(people[0]).result).toBe('abandoned');
  const [{ peer }] = await joinSkewed(world, ['next']);
  const table = joinTable(peer, 'list', matchesRules);
  await world.settle(table.ready, 10_000);
  expect(table.getSnapshot().state).toMatchObject({ matches: 10, turn: { seat: 0 }, result: null });
});

test("among three, only the missing player's own turn stands still", async () => {
  const timers = turnTimers({ seats: 3, turnMs: 2000 });
  const rules = {
    seats: 3,
    initial: () => ({ clocks: [{ turn: null }] }),
    parseMove: (data) => data,
    parseState: (data) => data,
    play: (_state, seat, { nowMs }) => ({ clocks: [{ turn: timers.start({ seat, nowMs }) }] }),
    dueAtMs: ({ clocks: [{ turn }] }, { lagMs }) => (turn ? timers.dueAtMs(turn, lagMs) : undefined),
    onDue: () => rules.initial(),
  };
  const { world, people } = await tableOf(3, 3, {}, rules);
  const turn = () => stateOf(people[0]).clocks[0].turn;
  people[2].machine.kill();
  await world.settle(people[0].table.move(2));
  await world.run(30_000);
  expect(turn()).toMatchObject({ seat: 2 });
  await world.settle(people[0].table.move(1));
  await world.runUntil(() => !turn(), 7000);
});

test('no game is abandoned when the delay jumps to 10 s for two minutes', async () => {
  expect(await slowGames({ seed: 1 })).toEqual({ games: 2, abandoned: 0 });
});
