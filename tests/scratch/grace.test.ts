import { expect, test } from 'vitest';
import { openWrapping } from '../../protocol/wire/frame.ts';
import { World } from '../sim/world.ts';
import { bareProject } from './bare-project.ts';
import { addBlocks, addNode, listsAgree, meet, outcome, textsOf } from './players.ts';

const json = bareProject();

/** At ten frames a second, since these tests wait through minutes. */
async function addProject(world, name) {
  const player = await addBlocks(world, name, { json });
  player.project.frameMs = 100;
  return player;
}

async function room(world, ...adders) {
  const players = [];
  for (const add of adders) players.push(await add(world, `player${players.length}`));
  await meet(world, players);
  return players;
}

/** Each sends each other two texts. Returns a check that all arrive once, in order, with nobody given up. */
function tradeTexts(world, players) {
  const pairs = players.flatMap((from) => players.flatMap((to) => (to === from ? [] : { from, to })));
  const texts = ['x'.repeat(300), 'short'];
  const statuses = pairs.flatMap(({ from, to }) => texts.map((text) => from.send(to.id, text)));
  return async () => {
    for (const status of statuses) expect(await outcome(world, status, 20_000)).toBe('delivered');
    await meet(world, players, 5000);
    await world.run(1000);
    for (const { from, to } of pairs)
      expect(to.received.filter((one) => one.from === from.id).map(({ text }) => text)).toEqual(texts);
    expect(players.flatMap(({ gone = [], awayIds }) => [...gone, ...awayIds])).toEqual([]);
  };
}

test('sends wait out a tab that is frozen for 45 s', async () => {
  const world = new World({ faults: { loss: 0.1 } });
  const players = await room(world, addProject, addProject, addNode);
  const [frozen, awake] = players;
  const check = tradeTexts(world, players);
  await world.run(300);
  frozen.project.freeze(45_000);
  await world.run(44_000);
  expect([awake.userIds, awake.awayIds]).toEqual([[players[2].id], [frozen.id]]);
  expect(awake.project.read('away users')).toEqual(['player0']);
  await check();
});

test('sends wait out a restart of the server, after which a packaged page takes 31 s', async () => {
  const world = new World({ faults: { loss: 0.1 } });
  const players = await room(world, addProject, addProject, addNode);
  players[0].project.reconnectMs = () => 31_000;
  players[1].project.reconnectMs = () => 4000;
  const check = tradeTexts(world, players);
  await world.run(300);
  world.restartServer({ downMs: 13_000 });
  await world.run(30_000);
  expect(players[0].awayIds.length).toBe(2);
  expect(players[0].project.read('hint')).toContain('dropped');
  await check();
});

test('a second, short outage just after a return does not part two hidden tabs', async () => {
  const world = new World();
  const players = await room(world, addProject, addProject);
  for (const { project } of players) project.frameMs = 1000;
  const { network } = players[0].project.computer;
  network.cut = 'both';
  await world.runUntil(() => players.every(({ awayIds }) => awayIds.length > 0), 60_000);
  network.heal();
  await meet(world, players);
  network.cut = 'both';
  await world.run(2500);
  network.heal();
  const endMs = world.nowMs + 70_000;
  await world.runUntil(() => world.nowMs > endMs || !listsAgree(players), 80_000);
  expect(listsAgree(players)).toBe(true);
});

test('when one sleeps past the grace, both are told that the other is gone', async () => {
  const world = new World();
  const [sleeper, waiter] = await room(world, addProject, addProject);
  sleeper.project.freeze(90_000);
  const awayAtMs = await world.runUntil(() => waiter.awayIds.length > 0).then(() => world.nowMs);
  await world.runUntil(() => sleeper.gone.length > 0, 90_000);
  expect(waiter.gone).toMatchObject([{ id: sleeper.id, name: 'player0' }]);
  expect(waiter.gone[0].atMs - awayAtMs).toBeCloseTo(60_000, -3);
  expect(sleeper.gone).toMatchObject([{ id: waiter.id, name: 'player1' }]);
  await meet(world, [sleeper, waiter], 2000);
});

test('when only probes reach a project for a minute, as on a jammed lane, both sides are told and start again', async () => {
  const world = new World();
  const [project, sender] = await room(world, addProject, addNode);
  const { machine } = sender;
  machine.filterWrite = ({ value }) =>
    !openWrapping.unwrap(value).records?.some(({ type }) => type === 'data');
  const startMs = world.nowMs;
  await expect(world.settle(machine.peer.send(project.id, 'jammed'), 130_000)).rejects.toMatchObject({
    code: 'timeout',
  });
  expect(world.nowMs - startMs).toBeGreaterThanOrEqual(60_000);
  await world.runUntil(() => project.gone.length > 0, 5000);
  expect([project.gone[0].id, project.userIds]).toEqual([sender.id, [sender.id]]);
  machine.filterWrite = () => true;
  await world.settle(machine.peer.send(project.id, 'clear'), 10_000);
  await world.run(500);
  expect(textsOf(project)).toEqual(['clear']);
});

test('a goodbye is announced at once, after the last messages, and never our own', async () => {
  const world = new World();
  const [stays, ...leavers] = await room(world, addProject, addProject, addNode);
  for (const text of 'abcde') leavers[0].send(stays.id, text);
  leavers[0].project.call('leave');
  await world.settle(leavers[1].machine.peer.close());
  await world.runUntil(() => stays.gone.length === 2, 3000);
  expect(textsOf(stays).join('')).toBe('abcde');
  expect(stays.gone.find(({ name }) => name === 'player1').atMs).toBeGreaterThan(stays.received[4].atMs);
  expect(leavers[0].gone.filter(({ id }) => id === stays.id)).toEqual([]);
});

test('an answer to a challenge that lay in a lane brings nobody back', async () => {
  const world = new World();
  const [alice, bob] = await room(world, addProject, addNode);
  world.cut(bob.machine.peer, 'both');
  await world.runUntil(() => alice.awayIds.length > 0);
  alice.project.computer.network.cut = 'in';
  world.heal(bob.machine.peer);
  const writes = bob.machine.writes.length;
  await world.runUntil(() => bob.userIds.length > 0 || bob.machine.writes.length > writes + 20);
  bob.machine.kill();
  await world.run(15_000);
  alice.project.computer.network.heal();
  alice.project.connect();
  const endMs = world.nowMs + 5000;
  await world.runUntil(() => world.nowMs > endMs || alice.userIds.length > 0);
  expect([alice.userIds, alice.awayIds]).toEqual([[], [bob.id]]);
});

test('in a class of 25, the user that we keep an eye on is missed within 15 s', async () => {
  const world = new World();
  const [watcher, opponent] = await room(world, addProject, ...Array(24).fill(addNode));
  watcher.project.call('keep an eye on %s', opponent.id);
  await world.run(12_000);
  expect(watcher.awayIds).toEqual([]);
  opponent.machine.kill();
  await world.runUntil(() => watcher.awayIds.length > 0, 15_000);
  expect(watcher.awayIds).toEqual([opponent.id]);
});
