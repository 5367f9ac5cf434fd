import { expect, onTestFinished, test, vi } from 'vitest';
import { watchRoom } from '../../peer/client/watch.ts';
import { BuzzerTab } from '../../peer/terminal/buzzer/buzzer-tab.tsx';
import { botPeersFor } from '../../peer/terminal/buzzer/command.ts';
import { peerFromFlags, sayGoodbye } from '../../peer/terminal/session.ts';
import { World } from '../sim/world.ts';
import { localRoom } from './local-room.ts';
import { DOWN, ENTER, ESCAPE, openTab, pass, RIGHT } from './terminal.tsx';

function open(world, name, options = {}) {
  const botPeers = {
    get: (index) => (index < 2 ? world.add(`bot${index}`).peer : undefined),
    release: sayGoodbye,
  };
  return openTab(world, name, (context) => new BuzzerTab(context, { botPeers, ...options }));
}

test('a clue is picked, an early press is locked out, and a spectator sees the other answer', async () => {
  const world = new World({ seed: 3 });
  const alice = await open(world, 'alice');
  await alice.shows('Your pick.');
  const bob = await open(world, 'bob');
  const carol = await open(world, 'carol', { spectate: true });
  await bob.shows('alice is picking');
  await carol.shows('You are watching');
  alice.expectToFit('Your pick', 'alice', 'bob', '▸ 100 ◂');

  await alice.press(RIGHT, DOWN, ENTER);
  await alice.shows(/for 200[\s\S]*Get ready/);
  await alice.press(' ');
  await alice.shows('Too early!');
  await bob.shows('BUZZ NOW!');
  await bob.press(' ');
  await bob.shows('You were first!');
  bob.expectToFit('You were first', /1 {2}\S[\s\S]*3 {2}\S/);
  await carol.shows('bob was first');
  await bob.press('1');
  await carol.shows(/bob +-?200/);
});

test('bots sit down after the player, and leave with them', async () => {
  const world = new World({ seed: 4 });
  const alice = await open(world, 'alice', { bots: 1 });
  await alice.shows(/bot0[\s\S]*Your pick/);
  await alice.press('b');
  await alice.shows(/bot1 +0/);
  await alice.press('b');
  await alice.shows('There are no more bots.');
  await alice.press(ESCAPE);
  await alice.shows('Press Enter to sit down');
  await pass(() => world.runUntil(() => alice.node.peer.users.length === 0, 10_000));
  expect(alice.node.peer.users).toEqual([]);
});

test("bots share no resume key with their player or each other, so that none takes another's seat", async () => {
  const { cloud } = await localRoom({ profile: 'host' });
  const flags = { url: cloud.url, resumeKey: 'mine' };
  const bots = botPeersFor(flags);
  const peers = [peerFromFlags(flags), bots.get(0), bots.get(1)];
  const tags = new Map();
  const watcher = watchRoom(flags, ({ type, from, tag }) => type === 'resume' && tags.set(from.alias, tag));
  onTestFinished(() => Promise.all([watcher.close(), ...peers.map((peer) => peer.close({ drainMs: 0 }))]));
  await Promise.all(peers.map((peer) => peer.join()));
  await vi.waitUntil(() => tags.size === 3, 60_000);
  expect(new Set(tags.values()).size).toBe(3);
});
