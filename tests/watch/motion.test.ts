import { expect, test } from 'vitest';
import { sharedMotion } from '../../peer/games/index.ts';
import { LINKS, World } from '../sim/world.ts';
import { watch } from './watching.ts';

test.each(LINKS)('on %s, each new pose is told once, and so is a query', async (link) => {
  const world = new World({ link });
  const { field, of } = watch(world);
  await world.run(1500);
  const [alice] = await world.joinAll(['alice', 'bob']);
  for (const pose of [
    { x: 1.5, y: -2 },
    { x: 9, y: -2, direction: -90, costume: 4, numbers: [7, -8] },
  ]) {
    sharedMotion(alice.peer).set(pose);
    await world.run(5000);
  }
  expect(field('motion', 'text')).toEqual([
    'alice is at 1.5, -2, pointing 90, in costume 1',
    'alice is at 9, -2, pointing -90, in costume 4, with numbers 7, -8',
  ]);
  expect(of('motion')[1]).toMatchObject({ x: 9, y: -2, direction: -90, costume: 4, numbers: [7, -8] });
  expect(field('motion-query', 'text')).toEqual(['alice asks 1 of the others for their positions']);
});
