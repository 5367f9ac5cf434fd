import { once } from 'node:events';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startCloudServer } from '../../cloud-server/index.ts';
import { dismiss, fillRooms } from '../bench/server-load.ts';
import { tempFolder } from '../terminal/temp-folder.ts';
import { joinRoom, Player } from './support/player.ts';
import { eventually, snapshotOf, startHost } from './support/servers.ts';
import { range } from './support/simulated.ts';

test('a taken port rejects with its code', async () => {
  const { url } = await startHost();
  await expect(startCloudServer({ port: Number(new URL(url).port) })).rejects.toMatchObject({
    code: 'EADDRINUSE',
  });
});

test('heartbeats keep coming to a client that asks for them, and to no other', async () => {
  const { url } = await startHost({ idleRoomMs: 20 });
  const other = await joinRoom(url);
  const asker = new Player(url, '1', 'asker');
  await once(asker.socket, 'open');
  asker.send({ method: 'handshake', asks: 'heartbeats' });
  for (const _ of range(3))
    expect(`${await once(asker.socket, 'message')}`).toMatch(/^{"method":"heartbeat"}/);
  await other.sync();
  expect(other.heard).toEqual([]);
});

test('frames of every size class arrive intact, with any name', async () => {
  const { url } = await startHost();
  const [writer, reader] = [await joinRoom(url), await joinRoom(url)];
  const lengths = [...range(100), ...range(24).map((index) => 65_480 + index), 100_000];
  const updates = lengths.map((length, index) => ({
    name: ['☁ é😀', '☁ "\\\n', '☁ x'][index % 3] as string,
    value: '5'.repeat(length),
  }));
  for (const { name, value } of updates) writer.set(name, value);
  expect(await reader.hears(updates.length)).toEqual(updates);
});

test('in a batched crowd each hears all but its own writes, in one order, even after a pause', async () => {
  const { url } = await startHost();
  const players = await fillRooms(url, 1, 70);
  const [witness, sleeper, ...writers] = players as [Player, Player, ...Player[]];
  sleeper.socket.pause();
  for (const round of range(5)) {
    for (const [seat, writer] of writers.entries()) writer.set(`☁ ${seat}`, `${round}`.repeat(256));
  }
  const order = await witness.hears(5 * writers.length);
  sleeper.socket.resume();
  expect(await sleeper.hears(order.length)).toEqual(order);
  for (const [seat, writer] of writers.entries()) {
    expect(await writer.hears(order.length - 5)).toEqual(order.filter(({ name }) => name !== `☁ ${seat}`));
  }
  await dismiss(players);
});

test('batches that wait for a slow reader are not overwritten by later ones', async () => {
  const { url } = await startHost({ maxQueuedBytes: 2 ** 28 });
  const [writer, witness, sleeper] = (await fillRooms(url, 1, 3)) as [Player, Player, Player];
  sleeper.socket.pause();
  const values = range(3000).map((index) => `${index}`.padEnd(4000, `${index % 10}`));
  for (const value of values) writer.set('☁ x', value);
  await witness.hears(values.length);
  sleeper.socket.resume();
  const heard = await sleeper.hears(values.length);
  expect(heard.filter(({ value }, index) => value !== values[index])).toEqual([]);
});

test('readers who stop are dropped, and the others miss nothing', async () => {
  const { url } = await startHost({ maxQueuedBytes: 200_000 });
  const [writer, reader, ...sleepers] = (await fillRooms(url, 1, 4)) as [Player, Player, ...Player[]];
  for (const { socket } of sleepers) socket.pause();
  for (const index of range(150)) {
    const value = `${index}`.padEnd(100_000, '7');
    writer.set('☁ x', value);
    expect((await reader.hears(index + 1))[index]?.value === value).toBe(true);
  }
  for (const { socket } of sleepers) socket.resume();
  for (const { closed } of sleepers) expect((await closed).code).toBe(1006);
});

test('the bound on all backlogs together drops a reader who is within its own', async () => {
  const { url } = await startHost({ maxQueuedBytes: 2 ** 30, maxTotalQueuedBytes: 2 ** 20 });
  const [writer, sleeper] = [await joinRoom(url), await joinRoom(url)];
  sleeper.socket.pause();
  for (const _write of range(200)) writer.set('☁ x', '1'.repeat(100_000));
  await writer.sync();
  sleeper.socket.resume();
  expect((await sleeper.closed).code).toBe(1006);
});

test('a snapshot larger than the backlog limit still arrives', async () => {
  const { url } = await startHost({ maxQueuedBytes: 100_000 });
  const writer = await joinRoom(url);
  for (const index of range(128)) writer.set(`☁ ${index}`, '1'.repeat(100_000));
  await writer.sync();
  expect(Object.keys(await snapshotOf(url))).toHaveLength(128);
});

test('oversized frames and long reasons close only their own socket', async () => {
  const { url } = await startHost();
  const [big, rude, writer, reader] = (await fillRooms(url, 1, 4)) as [Player, Player, Player, Player];
  big.socket.send('1'.repeat(2 ** 20 + 1));
  rude.socket.send('☁'.repeat(100));
  expect((await big.closed).code).toBe(1009);
  expect(await rude.closed).toEqual({ code: 4000, reason: expect.stringMatching(/^Expected JSON.*☁$/) });
  writer.socket.send(Buffer.from('binary frames are ignored'));
  writer.set('☁ x', 1);
  expect(await reader.hears(1)).toEqual([{ name: '☁ x', value: 1 }]);
});

test('a client that never shakes hands, or never answers a ping, is let go', async () => {
  const impatient = await startHost({ handshakeTimeoutMs: 20 });
  expect(await new Player(impatient.url, '1', 'a').closed).toMatchObject({
    code: 4000,
    reason: expect.stringContaining('handshake'),
  });
  const pinging = await startHost({ pingAfterMs: 20 });
  const deaf = await joinRoom(pinging.url, '1', 'a', { autoPong: false });
  expect((await deaf.closed).code).toBe(1006);
});

test('a stalled socket answers no pings, and a dropped one is cut', async () => {
  const { url, setFaults } = await startHost();
  const [stalled, dropped, witness] = (await fillRooms(url, 1, 3)) as [Player, Player, Player];
  setFaults({ stall: 1 });
  stalled.set('☁ x', 1);
  await witness.sync();
  setFaults({ stall: 0, drop: 1 });
  let pongs = 0;
  stalled.socket.on('pong', () => pongs++).ping();
  dropped.set('☁ x', 2);
  expect((await dropped.closed).code).toBe(1006);
  await witness.sync();
  expect([pongs, stalled.socket.readyState, witness.heard]).toEqual([0, stalled.socket.OPEN, []]);
});

test('closing delivers what is on its way, then says goodbye', async () => {
  const server = await startHost({ faults: { delayMs: 600_000 } });
  const [writer, reader] = [await joinRoom(server.url), await joinRoom(server.url)];
  writer.set('☁ x', 1);
  await writer.sync();
  await server.close();
  expect([(await reader.closed).code, reader.heard]).toEqual([1001, [{ name: '☁ x', value: 1 }]]);
});

test('a Unix socket works, and one in use is not taken over', async () => {
  const socketPath = join(tempFolder(), 'cloud.sock');
  const { url } = await startHost({ socketPath });
  await expect(startCloudServer({ socketPath })).rejects.toMatchObject({ code: 'EADDRINUSE' });
  const [writer, reader] = [await joinRoom(url), await joinRoom(url)];
  writer.set('☁ x', 1);
  expect(await reader.hears(1)).toHaveLength(1);
});

test.each(['host', 'turbowarp', 'scratch'] as const)(
  "TurboWarp's mist works unchanged against profile %s",
  async (profile) => {
    const Mist = createRequire(import.meta.url)('@turbowarp/mist');
    const { url } = await startHost({ profile });
    const connect = () => {
      const client = new Mist({ cloudHost: url, projectId: 42, userAgent: 'cloudpost tests' });
      onTestFinished(() => client.close());
      return client;
    };
    const [first, second] = [connect(), connect()];
    first.set('score', '007');
    expect(await once(second, 'set')).toEqual(['☁ score', '007']);
    second.set('lives', 3);
    expect(await once(first, 'set')).toEqual(['☁ lives', 3]);
    const late = connect();
    await eventually(() => [late.get('score'), late.get('lives')]).toEqual(['007', 3]);
  },
);
