import { expect, test } from 'vitest';
import { Stage } from '../../peer/terminal/demo/stage.ts';
import { Redraws } from '../../peer/terminal/ui/screen.ts';
import { World } from '../sim/world.ts';

const KEYS = 'enter enter enter enter escape tab up down left right backspace y n r d b q 1 2 -'.split(' ');

// An exception or an unhandled rejection on the way is what would crash a real screen.
test.each([1, 2])('random keys break no tab (seed %i)', async (seed) => {
  const world = new World({ seed, link: seed % 2 ? 'lanes' : 'classic' });
  const stage = new Stage((name) => world.add(name).peer, 'alice', new Redraws());
  await world.settle(stage.join());
  const visited = new Set();
  for (let count = 0; count < 400; count++) {
    stage.press(KEYS[Math.floor(world.random() * (KEYS.length + 1))] ?? ' ');
    void stage.screen.draw({ width: 80, height: 23 });
    stage.screen.hints();
    visited.add(stage.screen.command);
    if (world.random() < 0.5) await world.run(world.random() * 1000);
  }
  await world.settle(stage.screen.close());
  expect(visited).toEqual(new Set(['wazzup', 'checkers', 'buzzer']));
});
