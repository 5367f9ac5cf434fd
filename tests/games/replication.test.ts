import { expect, test, vi } from 'vitest';
import { joinTable, listTables } from '../../peer/games/index.ts';
import { routerOf } from '../../peer/games/table/router.ts';
import { randomBytes, seededRandom } from '../sim/random.ts';
import { agree, listRules, type Seated, seatNamesOf, stateOf, tableOf } from './support/list-game.ts';
import { addSkewed, joinSkewed, reload } from './support/room.ts';
import { faultyGame, strike } from './support/table-trials.ts';

function kindsSeenBy({ table }: Seated) {
  const kinds: string[] = [];
  table.on('event', ({ kind }) => kinds.push(kind));
  return kinds;
}

test.each(['in', 'out', 'both', 'disconnect', 'pause', 'kill'] as const)(
  "a keeper's resolved move outlives its fault (%s), and the other two carry on within 10 s",
  async (fault) => {
    const { world, people } = await tableOf(3, 3);
    const [keeper, ...rest] = people;
    await world.settle(keeper.table.move(1));
    strike(world, fault, keeper, 25_000);
    const whileCutOff = Promise.all([2, 3, 4].map((move) => keeper.table.move(move)));
    await world.settle(Promise.all([rest[0].table.move(5), rest[1].table.move(6)]), 10_000);
    await world.run(14_000);
    expect(stateOf(keeper)).not.toContain(2);
    if (fault !== 'kill') await world.settle(whileCutOff, 40_000);
    await world.runUntil(() => agree(fault === 'kill' ? rest : people), 20_000);
    expect(stateOf(rest[0]).toSorted()).toEqual(fault === 'kill' ? [1, 5, 6] : [1, 2, 3, 4, 5, 6]);
  },
);

test('those who return first from an outage do not go on without the two who hold a move', async () => {
  const { world, people } = await tableOf(5, 5);
  const [holders, others] = [people.slice(0, 2), people.slice(2)];
  for (const { machine } of others) world.disconnect(machine.peer);
  await world.settle(holders[1].table.move(1));
  for (const { machine } of holders) world.disconnect(machine.peer);
  for (const { machine } of others) machine.heal();
  const moves = Promise.all(others.map(({ table }, index) => table.move(2 + index)));
  await world.run(40_000);
  holders[1].machine.heal();
  await world.settle(moves, 40_000);
  await world.runUntil(() => agree(others), 2000);
  expect(stateOf(others[0]).toSorted()).toEqual([1, 2, 3, 4]);
});

test.each([0, 1])('a table of two waits for seat %i, says so once, and then plays on', async (seat) => {
  const { world, people } = await tableOf(2, 2);
  const [missing, waiting] = [people[seat], people[1 - seat]];
  const kinds = kindsSeenBy(waiting);
  missing.machine.cut('both');
  const moves = Promise.all([missing.table.move(1), waiting.table.move(2)]);
  await world.run(40_000);
  expect([people.map(stateOf), kinds]).toEqual([[[], []], ['away']]);
  expect(waiting.table.getSnapshot().seats[seat]?.heldUntilMs).toBeGreaterThan(waiting.table.clock.now());
  missing.machine.heal();
  await world.settle(moves, 35_000);
  await world.runUntil(() => agree(people), 10_000);
  expect(stateOf(waiting).toSorted()).toEqual([1, 2]);
  expect(waiting.table.getSnapshot().seats[seat]?.heldUntilMs).toBeUndefined();
});

test.each([0, 1])('when seat %i of two has run out, the other plays on alone', async (seat) => {
  const { world, people } = await tableOf(2, 2);
  const survivor = people[1 - seat];
  await world.settle(people[seat].table.move(1));
  people[seat].machine.kill();
  await world.settle(survivor.table.move(2), 72_000);
  expect([stateOf(survivor), seatNamesOf(survivor)[seat]]).toEqual([[1, 2], undefined]);
});

test.each([
  [3, 'both', 0],
  [3, 'both', 2],
  [2, 'both', 1],
  [2, 'out', 0],
] as const)(
  'at %i seats, a cut (%s) of seat %i that outlasts every hold undoes nothing',
  async (seats, way, seat) => {
    const { world, people } = await tableOf(seats, 3);
    const [cutOff, other] = [people[seat], people[seat === 0 ? 1 : 0]];
    const resolved = vi.fn();
    cutOff.machine.cut(way);
    const moved = other.table.move(1);
    for (let move = 2; move < 20; move++) {
      cutOff.table.move(move).then(resolved, () => {});
      await world.run(10_000);
    }
    await moved;
    expect(resolved).not.toHaveBeenCalled();
    cutOff.machine.heal();
    await world.runUntil(() => agree(people), 60_000);
    expect(stateOf(cutOff)[0]).toBe(1);
  },
);

test('one of three, whose fellows die together, plays on once anybody else shows that it is not cut off', async () => {
  const { world, people } = await tableOf(3, 3);
  for (const { machine } of people.slice(0, 2)) machine.kill();
  await world.runUntil(() => seatNamesOf(people[2]).filter(Boolean).length === 1, 120_000);
  const moved = people[2].table.move(1);
  await world.run(20_000);
  expect(stateOf(people[2])).toEqual([]);
  await joinSkewed(world, ['passer-by']);
  await world.settle(moved, 10_000);
});

test('an election ends, though a vote carries a state that takes half a minute to send', async () => {
  const padding = Buffer.from(randomBytes(15_000, seededRandom(1))).toString('base64');
  const rules = {
    ...listRules(3),
    packState: (list) => ({ list, padding: list.length > 0 ? padding : '' }),
    parseState: ({ list }) => list,
  };
  const { world, people } = await tableOf(3, 3, {}, rules);
  const [keeper, behind, ahead] = people;
  behind.machine.cut('in');
  await world.settle(ahead.table.move(1));
  keeper.machine.kill();
  behind.machine.heal();
  await world.settle(behind.table.move(2), 100_000);
  expect(stateOf(behind)).toEqual([1, 2]);
});

test('a newcomer waits for a table that has no keeper, and opens no second one', async () => {
  const { world, people } = await tableOf(2, 2);
  await world.settle(people[0].table.move(1));
  people[0].machine.pause(45_000);
  await world.run(20_000);
  const [{ peer }] = await joinSkewed(world, ['late']);
  const table = joinTable(peer, 'list', listRules(2));
  await world.settle(table.ready, 40_000);
  expect(table.getSnapshot()).toMatchObject({ state: [1], mySeat: undefined });
});

test('a newcomer who voted before its first snapshot, for a candidate who gave up, still gets to play', async () => {
  // With this seed, the shared time comes between the vote and the first commit.
  const { world, people } = await tableOf(3, 2, { seed: 11 });
  await world.settle(people[0].table.move(1));
  const [machine] = await joinSkewed(world, ['late']);
  const candidate = people[1].machine.peer;
  const { epoch, term } = routerOf(candidate).lastAnnouncement('list');
  const table = joinTable(machine.peer, 'list', listRules(3));
  void routerOf(candidate).send(machine.peer.id, 'list', [
    'elect',
    epoch,
    term + 1,
    0,
    term,
    candidate.id,
    0,
  ]);
  await world.settle(table.ready, 20_000);
  expect(table.getSnapshot().state).toEqual([1]);
  await world.settle(table.move(2), 5000);
  await world.runUntil(() => agree([...people, { machine, table }]), 5000);
  expect(table.getSnapshot()).toMatchObject({ state: [1, 2], mySeat: 2, term: term + 2 });
});

test('a newcomer who is cut off as it asks for a snapshot opens no second table', async () => {
  const { world } = await tableOf(3, 2);
  const [machine] = await joinSkewed(world, ['late']);
  await world.runUntil(() => listTables(machine.peer).getSnapshot().length > 0);
  machine.cut('both');
  world.clock.after(30_000, () => machine.heal());
  const table = joinTable(machine.peer, 'list', listRules(3));
  await world.settle(table.ready, 70_000);
  expect(table.getSnapshot().mySeat).toBe(2);
});

test('a table that a newcomer opened while cut off gives way, however much was played on it', async () => {
  const { world, people } = await tableOf(3, 2);
  await world.settle(people[1].table.move(0));
  const [machine] = await joinSkewed(world, ['late']);
  machine.cut('both');
  const table = joinTable(machine.peer, 'list', listRules(3));
  await world.settle(table.ready.then(() => Promise.all([1, 2, 3].map((move) => table.move(move)))));
  machine.heal();
  await world.runUntil(() => agree([...people, { machine, table }]), 60_000);
  expect(stateOf(people[0])).toEqual([0]);
});

test('it gives way too to a player who has only just stopped waiting for a dead opponent', async () => {
  const { world, people } = await tableOf(2, 2);
  await world.settle(people[1].table.move(1));
  people[0].machine.kill();
  const machine = addSkewed(world, 'late');
  machine.cut();
  const late = { machine, table: joinTable(machine.peer, 'list', listRules(2)) };
  await world.settle(machine.peer.join().then(() => late.table.ready));
  machine.heal();
  await world.runUntil(() => agree([people[1], late]), 100_000);
  expect(stateOf(late)).toEqual([1]);
});

test('a move that waited for a player who reloads resolves only once the new page has it', async () => {
  const { world, people } = await tableOf(2, 2);
  const machine = reload(world, people[1].machine);
  const reloaded = { machine, table: joinTable(machine.peer, 'list', listRules(2)) };
  await world.settle(people[0].table.move(1).then(() => people[0].machine.kill()));
  await world.settle(reloaded.table.ready);
  expect(stateOf(reloaded)).toEqual([1]);
});

test('a spectator who opened the table hands it to a player, so that its death holds nobody up', async () => {
  const { world, people } = await tableOf(2, 0);
  for (const machine of await joinSkewed(world, ['watcher', 'player'])) {
    people.push({ machine, table: joinTable(machine.peer, 'list', listRules(2), { spectate: !people[0] }) });
    await world.settle(people.at(-1)?.table.ready);
  }
  await world.runUntil(() => agree(people) && people[0].table.getSnapshot().keeper?.name === 'player', 3000);
  people[0].machine.kill();
  await world.settle(people[1].table.move(1), 100);
});

test.each([1, 2, 3, 5, 6, 10])('no resolved move is undone in the faulty game of seed %i', async (seed) => {
  const outcome = await faultyGame({ seed });
  expect(outcome).toMatchObject({ undone: [], resolvedWhileCutOff: 0 });
  expect(outcome.resolved).toBeGreaterThan(10);
});
