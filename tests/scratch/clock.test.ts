import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packBytes } from '../../protocol/codec/packed.ts';
import { World } from '../sim/world.ts';
import { blocksTimekeeper, CLOCK_PROJECT, nodeTimekeeper, untilReady, widestSpreadMs } from './clocks.ts';
import { FRAME_MS, RunningProject } from './running-project.ts';

test('bytes and floats are packed and unpacked as the library does it', async () => {
  const project = await RunningProject.open(new World(), { json: CLOCK_PROJECT });
  const anyBytes = fc.uint8Array({ maxLength: 60, size: 'max' });
  const anyOffset = fc.integer({ min: -(2 ** 42), max: 2 ** 42 });
  const matches = (bytes: Uint8Array, offset: number) => {
    const float = new DataView(new ArrayBuffer(8));
    float.setFloat64(0, offset);
    const all = Uint8Array.of(...bytes, ...new Uint8Array(float.buffer));
    project.variable('_bytes').value = [...bytes];
    project.call('add %s as a float', offset);
    project.call('pack the bytes');
    expect(project.read('_packed')).toBe(packBytes(all));

    project.variable('_source').value = packBytes(all);
    project.variable('_at').value = 1;
    project.call('unpack bytes up to %s', project.read('_source').length + 1);
    expect(project.read('_bytes')).toEqual([...all]);
    project.variable('bytes read').value = bytes.length;
    project.call('read a float');
    expect(project.read('byte number')).toBeCloseTo(offset, 1);
  };
  fc.assert(fc.property(anyBytes, anyOffset, matches), {
    seed: 1,
    numRuns: 20,
    examples: [[new Uint8Array(), 0]],
  });
});

test('a project and a library peer each follow the other, through a freeze and the loss of the reference', async () => {
  const world = new World();
  const first = await nodeTimekeeper(world, 'first');
  await world.run(5000);
  const blocks = await blocksTimekeeper(world, 'blocks');
  await untilReady(world, [first, blocks]);
  expect(await widestSpreadMs(world, [first, blocks], 2000)).toBeLessThan(FRAME_MS);

  blocks.project.freeze(2500);
  await world.run(2600);
  expect(await widestSpreadMs(world, [first, blocks], 500)).toBeLessThan(FRAME_MS);

  const aheadMs = first.aheadMs();
  first.kill();
  await world.runUntil(blocks.isReference, 20_000);
  const late = await nodeTimekeeper(world, 'late');
  await untilReady(world, [late]);
  expect(await widestSpreadMs(world, [late, blocks], 2000)).toBeLessThan(FRAME_MS);
  expect(Math.abs(late.aheadMs() - aheadMs)).toBeLessThan(FRAME_MS);
});

test('a newcomer is ready before the reference has reported on it, and is put right afterwards', async () => {
  const world = new World();
  const first = await nodeTimekeeper(world, 'first');
  await world.run(5000);
  const late = await blocksTimekeeper(world, 'late');
  const { network } = late.project.computer;
  await world.runUntil(() => late.project.read('clock leader') !== '');
  network.cut = 'out';
  await world.run(3000);
  expect(await widestSpreadMs(world, [first, late], 500)).toBeLessThan(3 * FRAME_MS);

  late.project.variable('clock offset').value += 90;
  network.heal();
  await world.run(5000);
  expect(await widestSpreadMs(world, [first, late], 500)).toBeLessThan(FRAME_MS);
});

test('a game that has just joined never sees the time that was saved with its project', async () => {
  const project = await RunningProject.open(new World(), { json: CLOCK_PROJECT });
  project.variable('shared clock').value = 1234;
  project.call('join as %s', 'ada');
  project.call('start the shared clock');
  expect(Number(project.read('shared clock'))).toBe(0);
});

test("a clock that was started on a title screen waits for the room's time", async () => {
  const world = new World();
  const project = await RunningProject.open(world, { json: CLOCK_PROJECT });
  for (let second = 0; second < 10; second++) {
    project.call('start the shared clock');
    await world.run(1000);
  }
  expect(Number(project.read('shared clock'))).toBe(0);

  const first = await nodeTimekeeper(world, 'first');
  await untilReady(world, [first]);
  const aheadMs = first.aheadMs();
  project.call('join as %s', 'ada');
  await world.run(4000);
  expect(Math.abs(first.aheadMs() - aheadMs)).toBeLessThan(FRAME_MS);
  expect(Math.abs(1000 * project.read('shared clock') - world.nowMs - aheadMs)).toBeLessThan(2 * FRAME_MS);
});

test('a newcomer who is slow to meet the room starts no clock of its own, unless it never does', async () => {
  const world = new World();
  const room = [await nodeTimekeeper(world, 'ada'), await nodeTimekeeper(world, 'bob')];
  await world.run(10_000);
  const [slow, mute] = [await blocksTimekeeper(world, 'slow'), await blocksTimekeeper(world, 'mute')];
  for (const { project } of [slow, mute]) project.throttle.write = () => {};
  await world.run(5000);
  delete slow.project.throttle.write;
  await untilReady(world, [slow]);
  expect(await widestSpreadMs(world, [...room, slow], 250)).toBeLessThan(2 * FRAME_MS);
  await world.runUntil(mute.isReference, 6000);
});
