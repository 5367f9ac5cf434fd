import { describe, expect, test } from 'vitest';
import { World } from '../sim/world.ts';
import { bareProject } from './bare-project.ts';
import { ADD, addBlocks, meet, outcome, textsOf } from './players.ts';

const json = bareProject();

describe.each(['Node'])('a send by name from %s', (kind) => {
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
