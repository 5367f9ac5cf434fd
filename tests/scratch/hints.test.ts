import { expect, test } from 'vitest';
import { World } from '../sim/world.ts';
import { bareProject } from './bare-project.ts';
import { addBlocks } from './players.ts';
import { FRAME_MS } from './running-project.ts';

const json = bareProject();

test('a lonely project names the causes that fit, and its bubble soon leaves the stage', async () => {
  const world = new World();
  const { project } = await addBlocks(world, 'alice', { json });
  const envelope = project.vm.runtime.getSpriteTargetByName('cloudpost');
  const bubble = () => envelope.getCustomState('Scratch.looks')?.text;
  await world.runUntil(bubble, 6000);
  expect(bubble().length).toBeLessThan(20);
  expect(project.read('hint')).toMatch(/"See inside".*Video Sensing.*New Scratcher.*cloud variables/);
  await world.runUntil(() => !bubble(), 6000);
  project.click(envelope);
  await world.runUntil(() => bubble() === project.read('hint'), 100);
  await world.runUntil(() => !bubble(), 11_000);
});

test('someone who is signed out is told so', async () => {
  const world = new World();
  const { project } = await addBlocks(world, '', { json });
  await world.run(6000);
  expect(project.read('hint')).toMatch(
    /^Nobody seems to hear you. Scratch has no cloud while you are signed out/,
  );
});

test('a cloud variable that is set in every frame brings a hint, and a short run of changes does not', async () => {
  const world = new World();
  const { project } = await addBlocks(world, 'alice', { json });
  const hintAfter = async (frames) => {
    for (let frame = 1; frame <= frames; frame++) {
      project.call('really set my cloud variable %s to %s', 1, frame);
      await world.run(FRAME_MS);
    }
    await world.run(500);
    return project.read('hint');
  };
  expect(await hintAfter(60)).toBe('');
  expect(await hintAfter(120)).toMatch(/cloud variable.*changes all the time/);
});

test('a stand-in for a username becomes a name that can be said, and a chosen one stays', async () => {
  const world = new World();
  const { project } = await addBlocks(world, '', { json });
  const nameFor = async (username, typed = username) => {
    project.vm.postIOData('userData', { username });
    project.call('join as %s', typed);
    await world.run(100);
    return project.read('my name');
  };
  const madeUp = [];
  for (const username of ['', 'player4501', 'player0007', 'player987654'])
    madeUp.push(await nameFor(username));
  for (const name of madeUp) expect(name).toMatch(/^([A-Z][a-z]+){2}[2-9]$/);
  expect(new Set(madeUp).size).toBe(4);
  expect([await nameFor('player4501'), project.read('hint')]).toEqual([madeUp[1], '']);
  for (const chosen of ['player1', 'player_4501', 'playerwolf', 'player-4501', 'Ada'])
    expect(await nameFor(chosen)).toBe(chosen);
  expect(await nameFor('ada', 'player4501')).toBe('player4501');
});
