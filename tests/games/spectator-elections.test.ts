import { expect, test, vi } from 'vitest';
import { joinTable, listTables } from '../../peer/games/index.ts';
import { routerOf } from '../../peer/games/table/router.ts';
import { agree, listRules, type Seated, seatNamesOf, stateOf, tableOf } from './support/list-game.ts';
import { joinSkewed } from './support/room.ts';

function watchBids({ machine }: Seated) {
  const send = vi.spyOn(routerOf(machine.peer), 'send');
  return () => send.mock.calls.filter(([, , [kind]]) => kind === 'elect').length;
}

test('a table goes on when its keeper dies and only a spectator has had a snapshot', async () => {
  const { world, people } = await tableOf(2, 1);
  const [keeper] = people;
  await world.settle(keeper.table.move(1));
  const [watching, late] = await joinSkewed(world, ['watching', 'late']);
  const spectator = {
    machine: watching,
    table: joinTable(watching.peer, 'list', listRules(2), { spectate: true }),
  };
  await world.settle(spectator.table.ready);
  await world.runUntil(() => listTables(late.peer).getSnapshot().length > 0);
  late.cut('in');
  const player = { machine: late, table: joinTable(late.peer, 'list', listRules(2)) };
  await world.runUntil(() => seatNamesOf(spectator)[1] === 'late');
  keeper.machine.kill();
  await world.run(1000);
  late.heal();
  await world.settle(player.table.ready, 90_000);
  await world.settle(player.table.move(2), 30_000);
  await world.runUntil(() => agree([spectator, player]), 10_000);
  expect(stateOf(spectator)).toEqual([1, 2]);
});

test('a table goes on when its last player leaves it, unheard by the dead keeper, and stays in the room', async () => {
  const { world, people } = await tableOf(2, 3);
  const [keeper, leaver, spectator] = people;
  keeper.machine.kill();
  void leaver.table.leave();
  const [machine] = await joinSkewed(world, ['late']);
  const late = { machine, table: joinTable(machine.peer, 'list', listRules(2)) };
  await world.settle(late.table.ready, 90_000);
  await world.runUntil(() => agree([spectator, late]), 10_000);
  expect(seatNamesOf(spectator)).not.toContain(leaver.machine.peer.name);
});

test('a deaf spectator does not unseat a keeper whom the players hear', async () => {
  const { world, people } = await tableOf(2, 3);
  const bids = watchBids(people[2]);
  const { term } = people[0].table.getSnapshot();
  people[2].machine.cut('in');
  await world.run(40_000);
  people[2].machine.heal();
  await world.runUntil(() => agree(people), 30_000);
  expect(bids()).toBeGreaterThan(0);
  expect(people[0].table.getSnapshot().term).toBe(term);
});

test('a spectator leaves the election to players who are waiting for the missing', async () => {
  const { world, people } = await tableOf(4, 5);
  const bids = watchBids(people[4]);
  for (const { machine } of people.slice(0, 2)) machine.kill();
  await world.settle(people[2].table.move(1), 110_000);
  expect(bids()).toBe(0);
});
