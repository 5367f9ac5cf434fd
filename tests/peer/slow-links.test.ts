import { once } from 'node:events';
import { expect, test, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { connectWithWs } from '../../peer/runtimes/node/socket.ts';
import { bulkRoom, linkSeconds } from '../sim/latency.ts';
import { randomBytes } from '../sim/random.ts';

test.each([
  ['alice', 'up', 500_000, undefined],
  ['bob', 'down', 200_000, 'open sesame'],
])("1 MiB keeps pace with %s's %slink of %i bit/s, with the secret %s", async (name, way, rate, secret) => {
  const room = await bulkRoom({ secret, faults: { delayMs: 100, jitterMs: 40 } });
  room.world.setNetwork(room[name].peer, { [`${way}BitsPerSecond`]: rate });
  expect(await room.sendSeconds()).toBeLessThan(1.1 * linkSeconds(rate));
  expect(room.troubles()).toEqual([]);
});

test('a fast link is at full speed from the first write', async () => {
  const { sendSeconds } = await bulkRoom();
  expect(await sendSeconds()).toBeLessThan(2.75);
});

test('a broadcast keeps pace with a slow uplink', async () => {
  const { world, alice } = await bulkRoom();
  world.setNetwork(alice.peer, { upBitsPerSecond: 1_000_000 });
  const sent = alice.peer.broadcast(randomBytes(2 ** 20, world.random));
  await expect(world.settle(sent, 1100 * linkSeconds(1_000_000))).resolves.toHaveLength(2);
});

test('the pace follows a link that slows and then recovers', async () => {
  const { world, alice, sendSeconds, troubles } = await bulkRoom();
  world.clock.after(600, () => world.setNetwork(alice.peer, { upBitsPerSecond: 200_000 }));
  world.clock.after(30_000, () => world.setNetwork(alice.peer, { upBitsPerSecond: Infinity }));
  expect(await sendSeconds()).toBeLessThan(34);
  expect(troubles()).toEqual([]);
});

test('a long last segment that is lost is sent again', async () => {
  const { alice, sendSeconds } = await bulkRoom();
  let lost = 0;
  alice.filterWrite = ({ value }) => value.length < 5000 || lost++ > 0;
  expect(await sendSeconds(alice, undefined, 5000)).toBeLessThan(1.5);
  expect(alice.peer.stats.retries).toBe(1);
});

test('a socket that answers no ping is dropped, but not while its pong may be behind long frames', async () => {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, autoPong: false });
  await once(server, 'listening');
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  try {
    const events = new EventTarget();
    const tell = (name: string) => () => void events.dispatchEvent(new Event(name));
    const onClose = vi.fn(tell('news'));
    const listener = { onOpen: tell('news'), onText: tell('news'), onClose };
    connectWithWs(`ws://127.0.0.1:${server.address().port}`, {}, listener);
    const [[far]] = await Promise.all([once(server, 'connection'), once(events, 'news')]);
    for (let count = 0; count < 10 && onClose.mock.calls.length === 0; count++) {
      vi.advanceTimersByTime(5000);
      far.send('7'.repeat(125_000));
      await once(events, 'news');
    }
    expect(onClose).not.toHaveBeenCalled();
    vi.advanceTimersByTime(30_000);
    await once(events, 'news');
    expect(onClose).toHaveBeenCalledWith(1006, 'it stopped answering');
  } finally {
    vi.useRealTimers();
    server.close();
  }
});

test.each([200_000, 2_000_000])(
  'a bystander who falls behind on %i bit/s keeps its socket and its place',
  async (downBitsPerSecond) => {
    const { world, bob, carol, sendSeconds, troubles } = await bulkRoom();
    world.setNetwork(carol.peer, { downBitsPerSecond });
    await sendSeconds();
    await world.settle(Promise.all([bob.peer.send('carol', 'hi'), carol.peer.send('bob', 'hi')]));
    await world.run(20_000);
    expect(troubles()).toEqual([]);
  },
);

test('a recipient who dies in a transfer is still dropped, by a bystander too', async () => {
  const { world, alice, bob, carol, sendSeconds } = await bulkRoom();
  sendSeconds().catch(() => {});
  await world.run(1000);
  bob.kill();
  await world.runUntil(() => alice.peer.users.length + carol.peer.users.length === 2, 18_000);
});
