import { describe, expect, test } from 'vitest';
import { World } from '../sim/world.ts';
import { bareProject } from './bare-project.ts';
import { ADD, addBlocks, meet, outcome, textsOf } from './players.ts';

const json = bareProject();

describe.each(['blocks', 'Node'])('a send by name from %s', (kind) => {
  async function pair() {
    const world = new World();
    const addBob = () => addBlocks(world, 'bob', { json });
    const [alice, bob] = [await ADD[kind](world, 'alice', { json }), await addBob()];
    await meet(world, [alice, bob]);
    return { world, alice, bob, addBob };
  }

  test('reaches a project that reloads, whether it is made before or after the new one is listed', async () => {
    const { world, alice, bob, addBob } = await pair();
    bob.project.kill();
    const statuses = [alice.send('bob', 'while loading')];
    await world.run(1000);
    const reloaded = await addBob();
    await world.runUntil(() => alice.userIds.length === 2);
    statuses.push(alice.send('Bob', 'once listed'));
    await world.runUntil(() => reloaded.received.length === 2, 3000);
    expect(textsOf(reloaded)).toEqual(['while loading', 'once listed']);
    for (const status of statuses) expect(await outcome(world, status)).toBe('delivered');
  });

  test('is refused if the namesake is only in a hidden tab, which stays listed', async () => {
    const { world, alice, bob, addBob } = await pair();
    bob.project.frameMs = 1000;
    const twin = await addBob();
    await world.runUntil(() => alice.userIds.length === 2);
    expect(await outcome(world, alice.send('bob', 'Hello!'), 3000)).toMatch(/^not.sent: (several|2) users/);
    expect([alice.awayIds, bob.received, twin.received]).toEqual([[], [], []]);
  });
});

test('a restarted program gets what a project sends by name, but nothing that the old one may have had', async () => {
  const world = new World();
  const [alice, bot] = [await addBlocks(world, 'alice', { json }), await ADD.Node(world, 'bot')];
  await meet(world, [alice, bot]);
  bot.machine.kill();
  const doubtful = alice.send('bot', 'pay 5');
  await world.runUntil(() => alice.awayIds.length > 0);
  const fresh = alice.send('bot', 'pay 6');
  const restarted = await ADD.Node(world, 'bot');
  expect(await outcome(world, fresh, 2000)).toBe('delivered');
  expect([doubtful(), textsOf(restarted)]).toEqual([
    expect.stringMatching(/^unknown: they started afresh/),
    ['pay 6'],
  ]);
});
