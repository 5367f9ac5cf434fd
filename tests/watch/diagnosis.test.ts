import { expect, test } from 'vitest';
import { watchRoom } from '../../peer/client/watch.ts';
import { World } from '../sim/world.ts';
import { watch } from './watching.ts';

async function causesAfter(world, options = {}) {
  const { field } = watch(world, options);
  await world.run(40_000);
  return field('diagnosis', 'cause');
}

test('an empty room is called empty, once', async () => {
  expect(await causesAfter(new World())).toEqual(['empty']);
});

test("yesterday's frames are marked as stored, and are no sign of life", async () => {
  const world = new World();
  const machines = await world.joinAll(['alice', 'bob']);
  for (const machine of machines) machine.kill();
  await world.run(1000);
  const { sightings, field } = watch(world);
  await world.run(20_000);
  expect(field('diagnosis', 'cause')).toEqual(['stored-only']);
  const fromVariables = sightings.filter(({ variable }) => variable);
  expect(fromVariables.length).toBeGreaterThan(1);
  expect(fromVariables.filter(({ stored, text }) => !stored || !text.startsWith('stored: '))).toEqual([]);
});

test('a busy room needs no diagnosis until its peers vanish', async () => {
  const world = new World();
  const machines = await world.joinAll(['alice', 'bob']);
  const { field } = watch(world);
  await world.run(60_000);
  expect(field('diagnosis', 'cause')).toEqual([]);
  for (const machine of machines) machine.kill();
  await world.run(13_000);
  expect(field('diagnosis', 'cause')).toEqual(['gone-quiet']);
});

test.each([
  ['needs-secret', 'theirs', undefined],
  ['other-secret', 'theirs', 'ours'],
  ['open-room', undefined, 'ours'],
])('%s', async (cause, theirs, ours) => {
  const world = new World();
  await world.joinAll(['alice', 'bob'], { secret: theirs });
  expect(await causesAfter(world, { secret: ours })).toEqual([cause]);
});

test.each([
  ['☁ high score', '120', 'foreign', 'foreign-only'],
  ['☁ lane 3', '777', 'junk', 'junk-only'],
  ['☁ lane 3', '1123440070551613', 'bad-crc', 'junk-only'],
])('%s = %s is %s', async (variable, value, type, cause) => {
  const world = new World();
  const write = world.addStranger();
  const { of, field } = watch(world);
  await world.run(5000);
  write(variable, value);
  await world.run(1000);
  expect(of(type)).toMatchObject([{ variable, value }]);
  expect(field('diagnosis', 'cause')).toEqual(['empty', cause]);
});

test('a refusal ends the watch with its reason', async () => {
  const world = new World();
  const { watcher, field } = watch(world);
  await world.run(100);
  world.server.closeAll(4004);
  await expect(world.settle(watcher.done)).rejects.toMatchObject({ code: 'refused' });
  await world.run(10_000);
  expect(field('disconnected', 'text')).toEqual([expect.stringContaining('blocked')]);
  expect(field('connected', 'type')).toHaveLength(1);
});

test('no server at the start is an error, but a later outage is ridden out', async () => {
  const world = new World();
  world.server.stop();
  await expect(world.settle(watch(world).watcher.done)).rejects.toMatchObject({ code: 'unreachable' });

  world.server.start();
  const { watcher, of } = watch(world);
  await world.run(100);
  world.server.stop();
  await world.run(2000);
  world.server.start();
  await world.runUntil(() => of('connected').length === 2, 10_000);
  watcher.close();
  await watcher.done;
});

test('bad options are refused at once', () => {
  expect(() => watchRoom({ room: '' }, () => {})).toThrow(/cannot be a room/);
});
