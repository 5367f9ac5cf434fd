import { expect, test } from 'vitest';
import { DemoRoom } from '../../peer/terminal/demo/demo-room.ts';
import { DemoScreen } from '../../peer/terminal/demo/demo-screen.tsx';
import { Redraws } from '../../peer/terminal/ui/screen.ts';
import { World } from '../sim/world.ts';
import { ENTER, mount, pass } from './terminal.tsx';

test('the demo opens on classic, its bots answer and play, and one key switches to lanes', async () => {
  const world = new World({ seed: 5 });
  const redraws = new Redraws();
  const roomOn = (link, room) =>
    new DemoRoom(
      (name) => world.add(name, { link, room, url: 'ws://127.0.0.1:43210' }).peer,
      'alice',
      redraws,
    );
  const rooms = { classic: roomOn('classic', '2'), lanes: roomOn('lanes', '1') };
  const demo = mount(world, new DemoScreen(rooms, 'npx cloudpost'), redraws);
  expect(demo.text()).toContain('Joining');
  await pass(() => world.settle(Promise.all([rooms.classic.join(), rooms.lanes.join()])));

  await demo.shows(/world time ☾ 00:\d\d[\s\S]*Here \(3\)/, { stepMs: 1000 });
  expect(demo.text()).toContain('☁ sender and timestamp');
  expect(demo.text()).toContain('npx cloudpost wazzup --link classic --url ws://127.0.0.1:43210');
  await demo.press(ENTER);
  await demo.shows(/← beep-bot +Not much!/);
  demo.expectToFit('Not much!', '/ try lanes', '43210');

  await demo.press('/', '\t', ENTER);
  await demo.shows(/☁ lane 8[\s\S]*Your move/);
  expect(demo.text()).toContain('npx cloudpost checkers --url');
  await demo.press('11-15\r');
  await demo.shows(/1\. 11-15 +\d+-\d+/);

  await demo.press('\t', ENTER);
  await demo.shows(/boop-bot +0[\s\S]*Your pick/, { stepMs: 1500 });
  await demo.press('/');
  expect(demo.text()).toContain('Not much!');
});

const KEYS = 'enter enter enter enter escape tab up down left right backspace y n r d b q 1 2 -'.split(' ');

// An exception or an unhandled rejection on the way is what would crash a real screen.
test.each([1, 2])('random keys break no tab (seed %i)', async (seed) => {
  const world = new World({ seed, link: seed % 2 ? 'lanes' : 'classic' });
  const room = new DemoRoom((name) => world.add(name).peer, 'alice', new Redraws());
  await world.settle(room.join());
  const visited = new Set();
  for (let count = 0; count < 300; count++) {
    room.screen.press(KEYS[Math.floor(world.random() * (KEYS.length + 1))] ?? ' ');
    void room.screen.draw({ width: 80, height: 23 });
    room.screen.hints();
    visited.add(room.screen.command);
    if (world.random() < 0.5) await world.run(world.random() * 600);
  }
  await world.settle(room.screen.close());
  expect(visited).toEqual(new Set(['wazzup', 'checkers', 'buzzer']));
});
