import { expect, test } from 'vitest';
import { openWrapping } from '../../protocol/wire/frame.ts';
import { World } from '../sim/world.ts';
import { bareProject } from './bare-project.ts';
import { addBlocks, addNode, listsAgree, meet, mixedRoom, outcome, textsOf } from './players.ts';
import { FRAME_MS, RunningProject } from './running-project.ts';

const HOUR_MS = 3_600_000;

/** Runs for that long, and fails if the lists ever disagree. */
async function stayTogether(world, players, durationMs) {
  const endMs = world.nowMs + durationMs;
  await world.runUntil(() => world.nowMs >= endMs || !listsAgree(players));
  expect(listsAgree(players)).toBe(true);
}

test('four projects and four Node peers agree, and remove the stopped and the killed', async () => {
  const world = new World({ faults: { loss: 0.1 } });
  const { projects, nodes, everyone } = await mixedRoom(world, 4, 4);
  expect(projects[0].project.read('users').toSorted()).toEqual([
    ...['blocks1', 'blocks2', 'blocks3'],
    ...nodes.map(({ machine }) => machine.peer.name),
  ]);
  await stayTogether(world, everyone, 7000);
  projects[0].project.stopSign();
  await meet(world, everyone.slice(1), 1500);
  projects[1].project.kill();
  nodes[3].machine.kill();
  await meet(world, everyone.slice(2, -1), 40_000);
});

test('projects take heartbeat turns, and notice a killed one by themselves', async () => {
  const world = new World();
  // With no parts, since those write for reasons of their own.
  const json = bareProject();
  const projects = [];
  for (const name of ['ada', 'bob', 'cleo']) projects.push(await addBlocks(world, name, { json }));
  await meet(world, projects);
  await world.run(3000);
  for (const { project } of projects) project.writes.length = 0;
  await stayTogether(world, projects, 28_000);
  expect(projects.map(({ project }) => project.writes.length)).toEqual([3, 3, 3]);
  projects[2].project.kill();
  await meet(world, projects.slice(0, 2), 22_000);
});

test('a send to a killed peer fails when the grace is over, and says what is known', async () => {
  const world = new World();
  const { projects, nodes } = await mixedRoom(world, 1, 1);
  nodes[0].machine.kill();
  const statuses = ['short', 'x'.repeat(500)].map((text) => projects[0].send('node0', text));
  await world.run(65_000);
  expect(statuses.map((status) => status())).toEqual(['waiting', 'waiting']);
  expect(await outcome(world, statuses[0], 5000)).toMatch(/^unknown: they stopped answering/);
  expect(statuses[1]()).toBe('not sent: they stopped answering');
});

test.each(['twin', ''])('two projects with the username "%s" both work', async (username) => {
  const world = new World();
  const twins = [await addBlocks(world, username), await addBlocks(world, username)];
  const carol = await addBlocks(world, 'carol');
  await meet(world, [...twins, carol]);
  for (const name of carol.project.read('users'))
    expect(name).toMatch(username ? /^twin$/ : /^([A-Z][a-z]+){2}\d$/);
  for (const [side, from] of twins.entries())
    await outcome(world, from.send(twins[1 - side].id, `from ${side}`));
  expect(twins.map(textsOf)).toEqual([['from 1'], ['from 0']]);
  if (username)
    expect(await outcome(world, carol.send(username, 'Hello!'))).toMatch(/^not sent: several users/);
});

test('a name that is not allowed is replaced, with a hint', async () => {
  const world = new World();
  const { project } = await addBlocks(world, 'Zoë');
  await world.run(100);
  expect(project.read('my name')).toMatch(/^([A-Z][a-z]+){2}\d$/);
  expect(project.read('hint')).toMatch(/^A name needs 3 to 20/);
});

test('"leave" lets the last message through, and then the sprite rests', async () => {
  const world = new World({ faults: { loss: 0.2 } });
  const { projects, nodes } = await mixedRoom(world, 1, 1);
  const { project } = projects[0];
  const status = projects[0].send('node0', 'Bye!');
  project.call('leave');
  await meet(world, nodes, 4000);
  expect([status(), textsOf(nodes[0])]).toEqual(['delivered', ['Bye!']]);
  await world.run(1000);
  const rest = () => [project.read('last tick at'), project.writes.length];
  const before = rest();
  await world.run(15_000);
  expect(rest()).toEqual(before);
  expect(await outcome(world, projects[0].send('node0', 'Hello!'))).toBe('not sent: join first');
});

test('the green flag again replaces the old entry at once', async () => {
  const world = new World();
  const { projects, everyone } = await mixedRoom(world, 1, 1);
  const oldId = projects[0].id;
  projects[0].project.greenFlag();
  await world.runUntil(() => projects[0].id !== oldId, 100);
  await meet(world, everyone, 1500);
});

test('it survives "reset timer" and jumps of the clock, and still notices the stop sign', async () => {
  const world = new World();
  const projects = [await addBlocks(world, 'alice', { passes: 5 }), await addBlocks(world, 'bob')];
  const everyone = [...projects, await addNode(world, 'carol')];
  await meet(world, everyone);
  const { project } = projects[0];
  const step = project.vm.runtime._step.bind(project.vm.runtime);
  project.vm.runtime._step = () => {
    step();
    project.vm.runtime.ioDevices.clock.resetProjectTimer();
  };
  for (const jumpMs of [5 * HOUR_MS, -9 * HOUR_MS, 400, -400]) {
    const status = projects[0].send('bob', 'x'.repeat(300));
    await world.run(200);
    project.clockOffsetMs += jumpMs;
    await stayTogether(world, everyone, 4000);
    expect(status()).toBe('delivered');
  }
  expect([projects[1].received.length, project.throttle.dropped]).toEqual([4, 0]);
  project.stopSign();
  await meet(world, everyone.slice(1), 1000);
});

test('a hidden tab, with one frame a second, stays listed and gets 10 KB', async () => {
  const world = new World();
  const { projects, nodes, everyone } = await mixedRoom(world, 2, 1);
  projects[0].project.frameMs = 1000;
  const texts = [...'abcde'].map((letter) => letter.repeat(2000));
  for (const text of texts) nodes[0].send('blocks0', text);
  projects[1].send('blocks0', 'Hello!');
  await world.runUntil(() => projects[0].received.length === 6 || !listsAgree(everyone), 600_000);
  expect(textsOf(projects[0]).filter((text) => text !== 'Hello!')).toEqual(texts);
  await stayTogether(world, everyone, 10_000);
});

test('after sleeping through its own removal it is listed again, and nothing arrives twice', async () => {
  const world = new World();
  const { projects, nodes, everyone } = await mixedRoom(world, 1, 1);
  const status = projects[0].send('node0', 'once');
  await world.runUntil(() => nodes[0].received.length > 0);
  projects[0].project.isOnline = false;
  projects[0].project.freeze(90_000);
  await world.run(89_990);
  expect([nodes[0].userIds, nodes[0].machine.peer.away]).toEqual([[], []]);
  projects[0].project.connect();
  await meet(world, everyone);
  expect(await outcome(world, status)).toMatch(/^unknown: contact broke off/);
  await outcome(world, projects[0].send('node0', 'again'));
  expect(textsOf(nodes[0])).toEqual(['once', 'again']);
});

test.each(['offline', 'asleep'])('an answer that was left while it was %s lists nobody', async (how) => {
  const world = new World();
  const bob = await addNode(world, 'bob');
  const alice = await addBlocks(world, 'alice');
  const { project } = alice;
  await world.runUntil(() => project.writes.length > 0);
  if (how === 'offline') project.isOnline = false;
  else project.freeze(40_000);
  await world.run(2000);
  bob.machine.kill();
  await world.run(37_000);
  expect(bob.machine.writes.at(-1).value).toContain(project.writes[0].value.slice(30, 35));
  project.connect();
  const endMs = world.nowMs + 10_000;
  await world.runUntil(() => world.nowMs > endMs || alice.userIds.length > 0);
  expect([project.read('peer alias').length, alice.userIds]).toEqual([1, []]);
});

test("yesterday's frames yield no user and no message, but a hint that goes when someone comes", async () => {
  const world = new World();
  const { projects, nodes } = await mixedRoom(world, 1, 1);
  await outcome(world, nodes[0].send('blocks0', 'old'));
  projects[0].project.kill();
  nodes[0].machine.kill();
  const late = await addBlocks(world, 'blocks0');
  await world.run(8000);
  expect([late.userIds, late.received]).toEqual([[], []]);
  expect(late.project.read('hint')).toMatch(/^Nobody seems to hear you/);
  await meet(world, [late, await addNode(world, 'bob')]);
  await world.runUntil(() => late.project.read('hint') === '', 100);
});

test('a project whose writes go nowhere lists nobody, and gives the hint', async () => {
  const world = new World();
  await mixedRoom(world, 0, 2);
  const { project } = await addBlocks(world, 'newbie');
  project.throttle.write = () => {};
  await world.run(8000);
  expect(project.read('users')).toEqual([]);
  expect(project.read('hint')).toMatch(/Others are here.*New Scratcher/);
});

test("a copy that was saved mid-game neither speaks for its author nor sends the author's messages", async () => {
  const world = new World();
  const { projects, nodes, everyone } = await mixedRoom(world, 1, 1);
  projects[0].send('node0', 'mine');
  await world.run(FRAME_MS);
  const json = projects[0].project.vm.toJSON();
  await world.run(10_000);
  const copy = await RunningProject.open(world, { json, username: 'copy' });
  await stayTogether(world, everyone, 2000);
  expect([copy.writes, copy.read('users')]).toEqual([[], []]);
  copy.greenFlag();
  await world.runUntil(() => copy.read('users').length === 2 && nodes[0].userIds.length === 2, 3000);
  expect(textsOf(nodes[0])).toEqual(['mine']);
});

test("a peer whose alias is taken moves, and everyone's pairings carry on", async () => {
  const world = new World();
  const { projects, nodes, everyone } = await mixedRoom(world, 2, 1);
  const aliasOf = ({ project }) => Number(project.read('my alias'));
  const clash = aliasOf(projects[0]);
  const late = await addBlocks(world, 'late');
  // Kept deaf, or it would see the clash and move before anyone heard of it.
  late.project.computer.network.cut = 'in';
  await world.run(500);
  late.project.variable('my alias').value = clash;
  // As after any new alias. One hello alone may be hidden by the sends below.
  late.project.call('announce ourselves');
  const statuses = [projects[1], nodes[0]].map((from) => from.send('blocks0', 'x'.repeat(1000)));
  await world.runUntil(() => aliasOf(projects[0]) !== clash, 1000);
  late.project.computer.network.heal();
  await meet(world, [...everyone, late]);
  for (const status of statuses) expect(await outcome(world, status)).toBe('delivered');
  expect(late.received).toEqual([]);
});

test('junk, and nonsense with a good CRC, disturb nothing', async () => {
  const world = new World();
  const { projects, nodes, everyone } = await mixedRoom(world, 1, 1);
  const write = world.addStranger();
  const digits = (count) => Array.from({ length: count }, () => Math.floor(10 * world.random())).join('');
  const status = nodes[0].send('blocks0', 'x'.repeat(1000));
  for (let round = 0; round < 150; round++) {
    await world.run(110);
    const size = Math.floor(60 * world.random());
    const record = `${round % 8}${String(size + (round % 3 === 0)).padStart(3, '0')}${digits(size)}`;
    write(
      `☁ lane ${1 + (round % 8)}`,
      round % 5 ? openWrapping.wrap(`9${digits(4)}${record}`) : `1${digits(size)}`,
    );
  }
  expect([status(), listsAgree(everyone)]).toEqual(['delivered', true]);
  expect(projects[0].received.length).toBe(1);
});

test('on a link that takes 7 s each way, nobody is removed', async () => {
  const world = new World({ faults: { delayMs: 7000 } });
  const alice = await addBlocks(world, 'alice');
  await world.run(12_000);
  const pair = [alice, await addBlocks(world, 'bob')];
  await meet(world, pair, 60_000);
  const statuses = pair.map((from, side) => from.send(pair[1 - side].id, 'x'.repeat(150)));
  await stayTogether(world, pair, 40_000);
  expect(statuses.map((status) => status())).toEqual(['delivered', 'delivered']);
});
