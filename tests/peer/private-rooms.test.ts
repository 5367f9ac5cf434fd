import { expect, test } from 'vitest';
import { createPeer } from '../../peer/index.ts';
import { encodeText } from '../../protocol/codec/text.ts';
import { toUtf8 } from '../../protocol/payload.ts';
import { PURPOSE } from '../../protocol/roster/records.ts';
import { openWrapping } from '../../protocol/wire/frame.ts';
import { encodeRecord } from '../../protocol/wire/records.ts';
import { pair } from '../sim/workloads.ts';
import { type Machine, World } from '../sim/world.ts';

const secret = 'open sesame';

function newsFor(...machines: Machine[]) {
  const news: unknown[] = [];
  for (const { peer } of machines) {
    for (const name of ['message', 'join', 'leave', 'state', 'beacon'] as const)
      peer.on(name, (event) => news.push(event));
  }
  return news;
}

test('neither names nor messages can be read off the wire, and no nonce is used twice', async () => {
  const { world, alice, bob, inbox } = await pair({ secret, faults: { loss: 0.3 } });
  for (let count = 0; count < 20; count++) await world.settle(alice.peer.send('bob', 'Wazzup!'));
  expect(inbox).toHaveLength(20);
  const values = [...alice.writes, ...bob.writes].map(({ value }) => value);
  for (const word of ['alice', 'Wazzup!']) expect(values.join()).not.toContain(encodeText(toUtf8(word)));
  expect(new Set(values.map((value) => BigInt(value.slice(1, 54)) >> 80n)).size).toBe(values.length);
});

test('the server is not told the name either', async () => {
  const lines: string[] = [];
  const connect = (_url, _headers, listener) => {
    queueMicrotask(() => listener.onOpen());
    return { send: (line) => lines.push(line), close() {} };
  };
  const world = new World();
  await world.settle(world.add('alice', { secret, runtime: { connect } }).peer.join());
  expect(lines[0]).toMatch(/"user":"player\d+"/);
  expect(lines.join()).not.toContain('alice');
});

test('replaying all that was ever written has no effect, on those who were there or on a newcomer', async () => {
  const { world, alice, bob } = await pair({ secret });
  const [dave] = await world.joinAll(['dave'], { secret });
  dave.peer.setState('here');
  alice.peer.beacon('time', 1);
  await world.settle(Promise.all([alice.peer.send('bob', 'Wazzup!'), dave.peer.send('bob', 'Hi')]));
  await world.settle(dave.peer.close());
  const recording = world.machines.flatMap(({ writes }) => writes).toSorted((a, b) => a.atMs - b.atMs);
  const [carol] = await world.joinAll(['carol'], { secret });
  const write = world.addStranger();
  await world.run(2000);

  const news = newsFor(alice, bob, carol);
  for (const { name, value } of [...recording, ...recording.toReversed()]) {
    write(name, value);
    await world.run(100);
  }
  await world.run(30_000);
  expect(news).toEqual([]);
});

test('a replayed frame does not keep a dead peer alive, nor confirm a later message', async () => {
  const { world, alice, bob } = await pair({ secret });
  await world.settle(alice.peer.send('bob', 'Wazzup!'));
  bob.kill();
  const write = world.addStranger();
  for (let n = 1; n < 150; n++) {
    world.clock.after(100 * n, () => write('☁ lane 2', bob.writes[n % bob.writes.length].value));
  }
  const sent = alice.peer.send('bob', 'Wazzup!');
  await world.runUntil(() => alice.peer.users.length === 0, 12_000);
  await expect(world.settle(sent, 61_000)).rejects.toMatchObject({
    code: 'peer-left',
  });
});

test('frames that we missed cannot be fed to us later', async () => {
  const { world, alice, bob } = await pair({ secret });
  const before = alice.writes.length;
  bob.cut('in');
  for (let x = 0; x < 20; x++) {
    alice.peer.setState(x);
    await world.run(100);
  }
  alice.kill();
  await world.run(200);
  bob.heal();
  const news = newsFor(bob);
  const write = world.addStranger();
  for (const [n, { name, value }] of alice.writes.slice(before).entries()) {
    world.clock.after(2500 * (n + 1), () => write(name, value));
  }
  await world.runUntil(() => bob.peer.users.length === 0, 20_000);
  expect(news).toMatchObject([{ reason: 'unresponsive' }]);
});

test('a goodbye that is forged, or a frame with any digit changed, is ignored', async () => {
  const { world, alice, bob } = await pair({ secret });
  const news = newsFor(alice);
  const write = world.addStranger();
  bob.cut('out');
  await world.settle(bob.peer.close());
  const genuine = bob.writes.at(-1)?.value as string;
  const goodbye = {
    type: 'hello',
    purpose: PURPOSE.goodbye,
    id: bob.peer.id,
    epoch: 10_000,
    reads: 2,
    limitBytes: 2048,
    name: 'bob',
  } as const;
  write('☁ lane 1', openWrapping.wrap(`12340${encodeRecord(goodbye)}`));
  for (let at = 1; at < genuine.length; at += 11) {
    write('☁ lane 1', genuine.slice(0, at) + ((Number(genuine[at]) + 1) % 10) + genuine.slice(at + 1));
    await world.run(100);
  }
  expect(news).toEqual([]);
  write('☁ lane 1', genuine);
  await world.run(200);
  expect(news).toMatchObject([{ reason: 'left' }]);
});

test.each([
  ['the wrong secret', secret, 'open barley'],
  ['no secret', secret, undefined],
  ['a secret in an open room', undefined, secret],
])('someone with %s is told that the room holds traffic they cannot read', async (_, theirs, ours) => {
  const { world, alice } = await pair({ secret: theirs });
  const { peer } = world.add('carol', { secret: ours });
  await world.settle(peer.join());
  await world.runUntil(() => peer.status.notice, 7000);
  expect(peer.status.notice).toMatch(/traffic that we cannot read/);
  await expect(world.settle(peer.send('bob', 'hi'))).rejects.toThrow(/traffic that we cannot read/);
  expect([peer.users.length, alice.peer.users.length]).toEqual([0, 1]);
});

test('values left by another secret bring no notice', async () => {
  const { world, alice, bob } = await pair({ secret: 'yesterday' });
  await world.settle(Promise.all([alice.peer.close(), bob.peer.close()]));
  const { peer } = world.add('carol', { secret });
  const notices = [];
  peer.on('status', ({ notice }) => notice && notices.push(notice));
  await world.settle(peer.join());
  await world.run(120_000);
  expect([notices, peer.stats.unreadable > 0]).toEqual([[], true]);
});

test('the notice outlasts a reconnect, and goes when its cause does', async () => {
  const { world, alice, bob } = await pair({ secret });
  const { peer } = world.add('carol', { secret: 'open barley' });
  await world.settle(peer.join());
  await world.runUntil(() => peer.status.notice, 7000);
  world.server.closeAll(1006);
  await world.run(60_000);
  expect(peer.status).toMatchObject({ state: 'online', notice: expect.stringContaining('secret') });
  await world.settle(Promise.all([alice.peer.close(), bob.peer.close()]));
  await world.run(40_000);
  expect(peer.status).toEqual({ state: 'online' });
});

test('a secret means the same however it was typed', async () => {
  const world = new World();
  await world.joinAll(['alice'], { secret: 'caf\u00e9' });
  const [bob] = await world.joinAll(['bob'], { secret: 'cafe\u0301\r\n' });
  expect(bob.peer.users).toHaveLength(1);
});

test('an empty secret, or any on the classic link, is refused', () => {
  expect(() => createPeer({ name: 'alice', secret: ' ' })).toThrow(/secret is empty/);
  expect(() => createPeer({ name: 'alice', secret, link: 'classic' })).toThrow(/cannot be protected/);
});
