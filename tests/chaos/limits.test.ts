import { expect, test } from 'vitest';
import { LINK_VARIABLES } from '../../protocol/link/variables.ts';
import { World } from '../sim/world.ts';
import { checkLimits } from './checkers/limits.ts';
import { History } from './history.ts';

test.each([
  [100, []],
  [33, ['the server refused a client']],
])('the checker of limits judges a write every %i ms by what the server saw', async (gapMs, faults) => {
  const world = new World();
  const write = world.addStranger();
  for (let count = 0; count < 200; count++) {
    await world.run(gapMs);
    write(LINK_VARIABLES.lanes[0], `${count}`);
  }
  const found = checkLimits(new History(world));
  expect([...new Set(found.map((fault) => fault.split(':')[0]))]).toEqual(faults);
});
