import { expect, test, vi } from 'vitest';
import { joinTable, listTables } from '../../peer/games/index.ts';
import { routerOf } from '../../peer/games/table/router.ts';
import { TIMINGS } from '../../peer/games/table/timings.ts';
import { agree, listRules, stateOf, tableOf } from './support/list-game.ts';
import { joinSkewed } from './support/room.ts';

/** Two pairs have opened one table. The keeper of the second has just heard of the first's, which has a move. */
async function meeting(delayMs: number) {
  const { world, people } = await tableOf(4, 2);
  await world.settle(people[1].table.move(0));
  const machines = await joinSkewed(world, ['late', 'later']);
  world.split(
    people.map(({ machine }) => machine.peer),
    machines.map(({ peer }) => peer),
  );
  await world.runUntil(() => listTables(machines[0].peer).getSnapshot().length === 0, 30_000);
  for (const machine of machines) {
    people.push({ machine, table: joinTable(machine.peer, 'list', listRules(4)) });
    await world.settle(people.at(-1)?.table.ready, 20_000);
  }
  await world.runUntil(() => agree(people.slice(2)));
  const send = vi.spyOn(routerOf(machines[0].peer), 'send');
  world.heal();
  world.setNetwork(people[0].machine.peer, { delayMs });
  await world.runUntil(() => send.mock.calls.some(([, , [kind]]) => kind === 'enter'), 30_000);
  return { world, people };
}

test('a keeper who has heard of a better branch does not outplay it while its snapshot is on the way', async () => {
  const { world, people } = await meeting(800);
  const resolved = [0];
  const moves = [1, 2, 3].map((move) => people[2].table.move(move).then(() => resolved.push(move)));
  await world.settle(Promise.allSettled(moves), 30_000);
  await world.runUntil(() => agree(people), 30_000);
  expect(stateOf(people[0])).toEqual(resolved);
});

test('once it is on that branch, it can keep it and play at once', async () => {
  const { world, people } = await meeting(30);
  await world.runUntil(() => agree(people));
  for (const { table } of people.slice(0, 2).reverse()) await world.settle(table.leave());
  await world.settle(people[2].table.move(1), 2000);
  expect(stateOf(people[2])).toEqual([0, 1]);
});

test.each([
  ['lanes', 2000],
  ['classic', 24_000],
] as const)(
  'on %s, a better branch that is heard every %i ms and sends no snapshot holds moves back only once',
  async (link, everyMs) => {
    const { retryMs, lagMs } = TIMINGS[link];
    const { world, people } = await tableOf(2, 2, { link });
    const [{ peer }] = await joinSkewed(world, ['boaster']);
    const boast = { ...routerOf(people[1].machine.peer).lastAnnouncement('list'), epoch: 1, moves: 99 };
    const announce = () => {
      routerOf(peer).announce('list', boast);
      world.clock.after(everyMs, announce);
    };
    announce();
    await world.run(lagMs / 2);
    const moved = people[1].table.move(1);
    await world.run(retryMs / 2);
    expect(stateOf(people[1])).toEqual([]);
    await world.settle(moved, retryMs / 2 + lagMs);
    for (let move = 2; move < 12; move++) {
      await world.run(retryMs / 3);
      await world.settle(people[1].table.move(move), lagMs);
    }
  },
);
