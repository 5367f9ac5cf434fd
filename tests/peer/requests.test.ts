import { expect, test } from 'vitest';
import { randomBytes } from '../sim/random.ts';
import { pair } from '../sim/workloads.ts';

test('a handler gets the data and the sender, and its answer keeps its kind', async () => {
  const { world, alice, bob, inbox } = await pair();
  bob.peer.handle('who', async (data, { from }) => (data === null ? from.name : data));
  expect(await world.settle(alice.peer.request('bob', 'who'))).toBe('alice');
  expect(await world.settle(alice.peer.request('bob', 'who', Uint8Array.of(7)))).toStrictEqual(
    Uint8Array.of(7),
  );
  expect(inbox).toEqual([]);
});

test('a missing, removed or throwing handler rejects the request', async () => {
  const { world, alice, bob } = await pair();
  bob.peer.handle('gone', () => 1)();
  bob.peer.handle('throws', () => Promise.reject(new Error('no \u001b[2J luck')));
  bob.peer.handle('unsendable', () => new Map());
  const ask = (topic: string) => world.settle(alice.peer.request('bob', topic));
  await expect(ask('gone')).rejects.toMatchObject({ code: 'no-handler' });
  await expect(ask('throws')).rejects.toMatchObject({
    code: 'handler-failed',
    message: expect.stringContaining('no \ufffd[2J luck'),
  });
  await expect(ask('unsendable')).rejects.toThrow(/cannot hold a Map/);
});

test('a topic takes one handler, and must be one short line', async () => {
  const { bob } = await pair();
  bob.peer.handle('score', () => 1);
  for (const topic of ['score', '', 'a\nb', 'x'.repeat(65)]) {
    expect(() => bob.peer.handle(topic, () => 2)).toThrow(expect.objectContaining({ code: 'bad-option' }));
  }
});

test('a request that is never answered ends: by its timeout, by default, or when the other side goes', async () => {
  const { world, alice, bob } = await pair();
  bob.peer.handle('hang', () => new Promise(() => {}));
  const timeout = { code: 'timeout', delivery: 'unknown' };
  await expect(
    world.settle(alice.peer.request('bob', 'hang', null, { timeoutMs: 2000 }), 2100),
  ).rejects.toMatchObject(timeout);
  await expect(world.settle(alice.peer.request('bob', 'hang'), 61_000)).rejects.toMatchObject(timeout);
  const last = alice.peer.request('bob', 'hang');
  await world.run(1000);
  bob.kill();
  await expect(world.settle(last, 90_000)).rejects.toMatchObject({ code: 'peer-left', delivery: 'unknown' });
});

test('an answer that takes minutes to arrive is waited for', async () => {
  const { world, alice, bob } = await pair();
  const bytes = randomBytes(150_000, world.random);
  bob.peer.handle('file', () => bytes);
  expect(Buffer.compare((await world.settle(alice.peer.request('bob', 'file'))) as Uint8Array, bytes)).toBe(
    0,
  );
  expect(world.nowMs).toBeGreaterThan(150_000);
});

test('on a slow classic link, where turns at the lock are far apart, an answer is given longer', async () => {
  const { world, alice, bob } = await pair({ link: 'classic', faults: { delayMs: 800 } });
  bob.peer.handle(
    'slow',
    () => new Promise((resolve) => world.clock.after(90_000, () => resolve('at last'))),
  );
  expect(await world.settle(alice.peer.request('bob', 'slow'))).toBe('at last');
});

test('a request does not hang on a user who sends other things, nor on one who lost and regained us', async () => {
  const { world, alice, bob } = await pair();
  bob.peer.handle('hang', () => new Promise(() => {}));
  alice.peer.on('message', () => {});
  for (let n = 1; n < 20; n++) world.clock.after(4000 * n, () => void bob.peer.send('alice', n));
  await expect(world.settle(alice.peer.request('bob', 'hang'), 61_000)).rejects.toMatchObject({
    code: 'timeout',
  });

  await world.run(20_000);
  const asked = alice.peer.request('bob', 'hang', null, { timeoutMs: 600_000 });
  await world.run(1000);
  alice.pause(100_000);
  await expect(world.settle(asked, 110_000)).rejects.toMatchObject({
    code: 'interrupted',
    delivery: 'unknown',
  });
});

test('a notification that makes its handler throw is traced, and crashes nothing', async () => {
  const { world, alice, bob } = await pair();
  const traces: string[] = [];
  bob.peer.on('trace', ({ text }) => traces.push(text));
  bob.peer.handle('score', (data) => data.player.length);
  await world.settle(alice.peer.notify('bob', 'score', null));
  expect(traces.join()).toContain('the handler for "score" threw');
});

test('notifications, requests and messages keep one order', async () => {
  const { world, alice, bob, inbox } = await pair({ faults: { loss: 0.2, reorder: 0.3 } });
  bob.peer.handle('note', (data) => inbox.push(data));
  const { peer } = alice;
  await world.settle(
    Promise.all([peer.notify('bob', 'note', 1), peer.send('bob', 2), peer.request('bob', 'note', 3)]),
  );
  expect(inbox).toEqual([1, 2, 3]);
});
