import { describe, expect, test, vi } from 'vitest';
import { buzzerBot, checkersBot, joinBuzzer, joinTable, listTables, refuse } from '../../peer/games/index.ts';
import { LINKS, names, World } from '../sim/world.ts';
import { agree, listRules, type Seated, seatNamesOf, stateOf, tableOf } from './support/list-game.ts';
import { addSkewed, joinSkewed, reload } from './support/room.ts';

function recordEvents({ table }: Seated) {
  const events: { kind: string; seq: number }[] = [];
  table.on('event', (event) => events.push(event));
  return events;
}

describe.each(LINKS)('on the %s link', (link) => {
  test('five who sit down at once agree on four seats and their colours', async () => {
    const world = new World({ link, faults: { loss: 0.1 } });
    const machines = await joinSkewed(world, names(5));
    const people = machines.map((machine) => ({
      machine,
      table: joinTable(machine.peer, 'list', listRules(4)),
    }));
    const isFull = () => people[0].table.getSnapshot().spectators.length === 1;
    await world.runUntil(() => agree(people) && isFull(), 120_000);
    const { seats } = people[0].table.getSnapshot();
    expect(seats.map((player) => player?.colour)).toEqual(['red', 'blue', 'green', 'yellow']);
    expect(people.map(({ table }) => table.getSnapshot().mySeat).sort()).toEqual([0, 1, 2, 3, undefined]);
  });

  test('a table for four keeps going when its opener dies, and a move on its way is played once', async () => {
    const { world, people } = await tableOf(4, 4, { link });
    const [opener, ...rest] = people;
    await world.settle(opener.table.move(1));
    await world.runUntil(() => agree(people));
    opener.machine.kill();
    await world.settle(Promise.all(rest.map(({ table }, index) => table.move(2 + index))), 90_000);
    await world.runUntil(() => agree(rest), 60_000);
    expect(stateOf(rest[0]).toSorted()).toEqual([1, 2, 3, 4]);
    expect(rest[2].table.getSnapshot()).toMatchObject({ term: 2, keeper: { name: 'peer2' } });
  });
});

test('a latecomer gets a snapshot and then every event, and cannot move', async () => {
  const { world, people } = await tableOf(2, 2);
  await world.settle(people[1].table.move(7));
  const machine = addSkewed(world, 'late');
  const late = { machine, table: joinTable(machine.peer, 'list', listRules(2)) };
  const events = recordEvents(late);
  void machine.peer.join();
  await world.settle(late.table.ready, 10_000);
  expect(late.table.getSnapshot()).toMatchObject({ name: 'list', ownId: machine.peer.id, state: [7] });
  expect(seatNamesOf(late)).toEqual(['peer1', 'peer2']);
  expect(listTables(machine.peer).getSnapshot()).toMatchObject([{ name: 'list', players: [{}, {}] }]);

  await expect(late.table.move(1)).rejects.toThrow('A spectator cannot move.');
  await expect(late.table.sit()).rejects.toThrow('No seat is free.');
  await world.settle(Promise.all([8, 9, 10].map((move) => people[1].table.move(move))));
  await world.runUntil(() => agree([...people, late]), 5000);
  expect(events).toMatchObject([{ kind: 'snapshot' }, { move: 8 }, { move: 9 }, { move: 10 }]);
  expect(events.map(({ seq }) => seq - events[0].seq)).toEqual([0, 1, 2, 3]);
});

test('of two moves that cannot both be played, one is refused with the reason', async () => {
  const { world, people } = await tableOf(3, 3);
  const outcomes = await world.settle(Promise.allSettled([people[1].table.move(5), people[2].table.move(5)]));
  expect(outcomes.flatMap((outcome) => outcome.reason?.message ?? [])).toEqual(['That number is taken.']);
  for (const move of ['five', undefined, 5n, 'x'.repeat(2000)]) {
    await expect(people[0].table.move(move as never)).rejects.toMatchObject({ code: 'refused' });
  }
  expect(people.map(stateOf)).toEqual([[5], [5], [5]]);
});

test('a seat is held for 60 s, and is kept by a player who comes back', async () => {
  const { world, people } = await tableOf(3, 3);
  const [keeper, returning, dying] = people;
  const seat = (index: number) => keeper.table.getSnapshot().seats[index];
  returning.machine.cut('both');
  await world.runUntil(() => seat(1)?.heldUntilMs, 60_000);
  returning.machine.heal();
  await world.runUntil(() => agree(people) && !seat(1)?.heldUntilMs, 55_000);
  expect(seatNamesOf(returning)).toEqual(['peer1', 'peer2', 'peer3']);

  dying.machine.kill();
  await world.runUntil(() => seat(2)?.heldUntilMs, 60_000);
  expect(Math.round((await world.runUntil(() => !seat(2))) / 2000)).toBe(30);
});

test.each([0, 1])('seat %i is freed at once by a goodbye that comes while it is held', async (seat) => {
  const { world, people } = await tableOf(2, 2);
  const [{ machine }, { table }] = [people[seat], people[1 - seat]];
  machine.cut('both');
  await world.runUntil(() => table.getSnapshot().seats[seat].heldUntilMs, 60_000);
  machine.cut('in');
  await world.settle(machine.peer.close({ drainMs: 0 }));
  await world.runUntil(() => !table.getSnapshot().seats[seat], 1000);
  await world.settle(table.move(1), 1000);
});

test('when the last player leaves, the table resets and spectators are told', async () => {
  const { world, people } = await tableOf(2, 3);
  const [first, second, watcher] = people;
  const events = recordEvents(watcher);
  await world.settle(first.table.move(1));
  await world.settle(first.table.leave());
  await world.settle(second.table.move(2), 3000);
  await world.settle(second.machine.peer.close());
  await world.runUntil(() => events.at(-1)?.kind === 'reset', 3000);
  expect(watcher.table.getSnapshot()).toMatchObject({ state: [], seats: [undefined, undefined] });
  await expect(second.table.move(3)).rejects.toMatchObject({ code: 'closed' });

  await world.settle(watcher.table.sit());
  await world.settle(watcher.table.move(4));
  expect(stateOf(watcher)).toEqual([4]);
});

test('after a split that outlasts the held seats, a peer on the losing branch gets a fresh snapshot', async () => {
  const { world, people } = await tableOf(4, 4);
  world.split(people.slice(0, 2).map(({ machine }) => machine.peer));
  await world.settle(
    Promise.all([people[1].table.move(1), people[2].table.move(2), people[3].table.move(3)]),
  );
  const events = recordEvents(people[1]);
  world.heal();
  await world.runUntil(() => agree(people), 120_000);
  expect(stateOf(people[0]).toSorted()).toEqual([2, 3]);
  expect(events.map(({ kind }) => kind)).toContain('snapshot');
});

test('a spectator who was cut off, and saw the table reset, does not undo the game', async () => {
  const { world, people } = await tableOf(2, 3);
  await world.settle(people[1].table.move(1));
  await world.runUntil(() => agree(people));
  people[2].machine.cut('both');
  await world.runUntil(() => stateOf(people[2]).length === 0, 300_000);
  people[2].machine.heal();
  await world.runUntil(() => agree(people), 120_000);
  expect(people.map(stateOf)).toEqual([[1], [1], [1]]);
});

test("tables leave the application's messages and state alone", async () => {
  const { world, people } = await tableOf(2, 2);
  const [a, b] = people.map(({ machine }) => machine.peer);
  const heard = vi.fn();
  b.on('message', ({ data }) => heard(data));
  b.on('state', ({ data }) => heard(data));
  const others = [a, b].map((peer) => joinTable(peer, 'other', listRules(2)));
  await world.settle(Promise.all(others.map(({ ready }) => ready)));
  await world.settle(Promise.all([others[0].move(1), people[1].table.move(2), a.send(b.id, 'Wazzup!')]));
  await world.run(5000);
  expect(heard.mock.calls).toEqual([['Wazzup!']]);
  expect([others[1].getSnapshot().state, stateOf(people[0])]).toEqual([[1], [2]]);
});

test('a wrong name or seat count, a missing rule, or joining twice, is refused at once', () => {
  const { peer } = new World().add('alice');
  expect(() => joinTable(peer, 'two words', listRules(2))).toThrow("A table's name");
  expect(() => joinTable(peer, 'list', listRules(9))).toThrow('1 to 8 seats');
  expect(() => joinTable(peer, 'list', { ...listRules(2), parseState: undefined })).toThrow('parseState');
  joinTable(peer, 'list', listRules(2));
  expect(() => joinTable(peer, 'list', listRules(2))).toThrow('already');
});

test('a spectator can leave and come straight back, and a table that all have left is unlisted', async () => {
  const { world, people } = await tableOf(1, 2);
  const { peer } = people[1].machine;
  void people[1].table.leave();
  const table = joinTable(peer, 'list', listRules(1));
  await world.settle(table.ready, 2000);
  expect(table.getSnapshot().keeper?.name).toBe('peer1');
  await world.settle(table.leave());
  await world.settle(people[0].table.leave());
  await world.runUntil(() => listTables(peer).getSnapshot().length === 0, 1000);
});

test('joining a table that plays another game fails with the cause', async () => {
  const { world } = await tableOf(2, 1);
  const [{ peer }] = await joinSkewed(world, ['other']);
  const { ready } = joinTable(peer, 'list', { ...listRules(2), parseState: () => refuse('Not a board.') });
  await expect(world.settle(ready, 5000)).rejects.toThrow('The table list is playing by other rules.');
});

test.each([
  ['too large', 'x'.repeat(2 ** 20)],
  ['no JSON', new Map()],
])('joining a table whose state is %s fails with the cause', async (_, state) => {
  const rules = { ...listRules(2), initial: () => state };
  const { world, people } = await tableOf(2, 1, {}, rules);
  const [{ peer }] = await joinSkewed(world, ['other']);
  const table = joinTable(peer, 'list', rules);
  const cause = 'The table list cannot send its state, which must be plain JSON of under 1 MiB.';
  await expect(world.settle(table.ready, 5000)).rejects.toThrow(cause);
  await expect(table.move(1)).rejects.toThrow(cause);
  await world.runUntil(() => !seatNamesOf(people[0])[1], 1000);
});

test('no timer is left to keep a program alive, after a failed join or after closing', async () => {
  const world = new World();
  const timers = new Set();
  const after = (delayMs: number, callback: () => void) => {
    const cancel = world.clock.after(delayMs, () => timers.delete(cancel) && callback());
    timers.add(cancel);
    return () => void timers.delete(cancel);
  };
  const { peer } = world.add('alice', { runtime: { clock: { now: world.clock.now, after } } });
  buzzerBot(joinBuzzer(peer));
  checkersBot(peer);
  world.server.stop();
  await expect(world.settle(peer.join())).rejects.toMatchObject({ code: 'unreachable' });
  expect(timers.size).toBe(0);
  world.server.start();
  await world.settle(peer.join());
  await world.run(3000);
  expect(timers.size).toBeGreaterThan(0);
  await world.settle(peer.close());
  expect(timers.size).toBe(0);
});

test('a player who has reloaded is shown no seat and no event until it may move', async () => {
  const { world, people } = await tableOf(2, 2);
  const table = joinTable(reload(world, people[1].machine).peer, 'list', listRules(2));
  const events: string[] = [];
  table.on('event', ({ kind }) => events.push(`${kind} while ${table.getSnapshot().phase}`));
  await world.runUntil(() => table.getSnapshot().mySeat !== undefined);
  await world.settle(table.move(1));
  expect(events).toEqual(['snapshot while open', 'move while open']);
});

test('on a slow classic link, moves may wait for over two minutes', async () => {
  const { world, people } = await tableOf(2, 2, { link: 'classic' });
  world.setFaults({ delayMs: 4000 });
  const moves = Array.from({ length: 20 }, (_, move) => move);
  const startMs = world.nowMs;
  await world.settle(Promise.all(moves.map((move) => people[1].table.move(move))));
  expect(world.nowMs - startMs).toBeGreaterThan(120_000);
  expect(stateOf(people[1])).toEqual(moves);
});
