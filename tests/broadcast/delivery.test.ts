import { describe, expect, test } from 'vitest';
import { PieceWriter } from '../../protocol/broadcast/piece-writer.ts';
import { MAX_MESSAGE_BYTES, MAX_WAITING_MESSAGES } from '../../protocol/limits.ts';
import { ROOMS } from '../peer/outages.ts';
import { pick, randomBytes } from '../sim/random.ts';
import { World } from '../sim/world.ts';
import { codesOf, inboxesOf, listening, recordsOf, room, timesWritten } from './room.ts';

describe.each(ROOMS)('in $name', ({ name: _, ...options }) => {
  test('a broadcast reaches everyone in about the writes of one copy', async () => {
    const writesFor = async (act) => {
      const { world, writer, readers } = await room(5, options);
      const bytes = randomBytes(1500, world.random);
      const result = await world.settle(act(writer.peer, bytes));
      return { writes: writer.writes.length, result, readers, bytes, users: writer.peer.users };
    };
    const one = await writesFor((peer, bytes) => peer.send('peer2', bytes));
    const all = await writesFor((peer, bytes) => peer.broadcast(bytes));
    expect(all.result).toEqual(all.users.map((to) => ({ to, ok: true })));
    expect(inboxesOf(all.readers)).toEqual(Array(5).fill([all.bytes]));
    expect(all.writes).toBeLessThan(1.4 * one.writes);
  });

  test.each([1, 2, 3])(
    'each user gets its own messages once and in order, under faults (seed %i)',
    async (seed) => {
      const faults = { loss: 0.15, repeat: 0.05, reorder: 0.05 };
      const { world, writer, readers } = await room(5, { ...options, seed, faults });
      const expected = new Map(readers.map((reader) => [reader, []]));
      const sends = [];
      for (let serial = 0; serial < 30; serial++) {
        const data = new Uint8Array([serial, ...randomBytes(pick([3, 40, 250], world.random), world.random)]);
        const audience = pick(
          [readers, readers, readers.slice(0, 3), readers.slice(2), [pick(readers, world.random)]],
          world.random,
        );
        const ids = audience.map(({ peer }) => peer.id);
        sends.push(audience === readers ? writer.peer.broadcast(data) : writer.peer.send(ids, data));
        for (const reader of audience) expected.get(reader).push(data);
        if (world.random() < 0.5) await world.run(400 * world.random());
      }
      const outcomes = await world.settle(Promise.all(sends));
      expect(new Set(codesOf(outcomes.flat()))).toEqual(new Set(['ok']));
      expect(inboxesOf(readers)).toEqual([...expected.values()]);
    },
  );
});

test('alone, it resolves with no outcomes', async () => {
  const world = new World();
  const [{ peer }] = await world.joinAll(['alice']);
  expect(await peer.broadcast('Hello?')).toEqual([]);
});

test('a newcomer gets nothing from before it came, and all from after', async () => {
  const { world, writer, readers } = await room(3);
  const long = randomBytes(4000, world.random);
  const first = writer.peer.broadcast(long);
  const newcomer = listening((await world.joinAll(['newcomer']))[0]);
  expect(readers[0].inbox).toEqual([]);
  const short = randomBytes(100, world.random);
  const outcomes = await world.settle(Promise.all([first, writer.peer.broadcast(short)]));
  expect(outcomes.map(({ length }) => length)).toEqual([3, 4]);
  expect(inboxesOf([...readers, newcomer])).toEqual([...Array(3).fill([long, short]), [short]]);
});

test('send and notify write once for several, and only their addressees get it', async () => {
  const { world, writer, readers } = await room(4);
  const notified = [];
  for (const { peer } of readers) peer.handle('news', () => notified.push(peer.name));
  const bytes = randomBytes(1000, world.random);
  await world.settle(writer.peer.send(['peer2', 'peer3', 'peer4'], bytes));
  expect(codesOf(await world.settle(writer.peer.notify(['peer4', 'peer5'], 'news', bytes)))).toEqual([
    'ok',
    'ok',
  ]);
  expect(inboxesOf(readers)).toEqual([[bytes], [bytes], [bytes], []]);
  expect(notified.sort()).toEqual(['peer4', 'peer5']);
  expect(timesWritten(writer, 1000)).toBeLessThan(2.1);
});

test('copies that fit one frame are written as copies', async () => {
  const { world, writer } = await room(2);
  await world.settle(writer.peer.broadcast('Wazzup!'));
  expect(recordsOf(writer, 'piece')).toEqual([]);
});

test.each([
  [
    'is slow to load, messages wait in order',
    (world) => new Promise((resolve) => world.clock.after(2000, () => resolve(PieceWriter))),
    1,
  ],
  ['fails to load, each is sent a copy', () => Promise.reject(new Error('Offline')), 3],
])('if the code that writes pieces %s', async (_, load, copies) => {
  const { world, readers } = await room(2);
  const [page] = await world.joinAll(['page'], { runtime: { pieceWriter: () => load(world) } });
  const bytes = randomBytes(2000, world.random);
  await world.settle(Promise.all([page.peer.broadcast(bytes), page.peer.send('peer2', 'Next')]));
  expect(inboxesOf(readers)).toEqual([[bytes, 'Next'], [bytes]]);
  expect(Math.floor(timesWritten(page, 2000))).toBe(copies);
});

test('it waits for a short message to one user, so as to be written once', async () => {
  const { world, writer, readers } = await room(4);
  const [own, shared] = [randomBytes(200, world.random), randomBytes(2000, world.random)];
  await world.settle(Promise.all([writer.peer.send('peer2', own), writer.peer.broadcast(shared)]));
  expect(readers[0].inbox).toEqual([own, shared]);
  expect(timesWritten(writer, 2200)).toBeLessThan(1.1);
});

test('a burst is bundled, and later broadcasts need no new places', async () => {
  const { world, writer, readers } = await room(8);
  const scores = Array.from({ length: 500 }, (_, score) => ({ score }));
  await world.settle(Promise.all(scores.map((score) => writer.peer.broadcast(score))));
  expect(writer.writes.splice(0).length).toBeLessThan(20);
  await world.settle(writer.peer.broadcast('The end'));
  expect([recordsOf(writer, 'places').length, recordsOf(writer, 'piece').length]).toEqual([0, 1]);
  expect(inboxesOf(readers)).toEqual(Array(8).fill([...scores, 'The end']));
});

test('one frame acknowledges many writers', async () => {
  const { world, writer, readers } = await room(11);
  await world.settle(Promise.all([writer, ...readers].map(({ peer }) => peer.broadcast({ score: 1234 }))));
  expect(Math.max(...recordsOf(writer, 'receipts').map(({ entries }) => entries.length))).toBeGreaterThan(5);
  expect(writer.writes.length).toBeLessThan(5);
});

test('each outcome tells of its own user: slow to take it, refusing it, not listening, or gone', async () => {
  const { world, writer, readers } = await room(4);
  await world.joinAll(['deaf'], { listens: false });
  let take;
  readers[0].peer.receive(() => new Promise((resolve) => (take = resolve)));
  readers[1].peer.receive(() => Promise.reject(new Error('No')));
  const confirmed = [];
  const onProgress = ({ stage, to }) => stage === 'confirmed' && confirmed.push(to.name);
  const sent = writer.peer.broadcast(randomBytes(2000, world.random), { onProgress });
  await world.settle(readers[2].peer.close());
  await world.run(6000);
  expect(confirmed).toEqual(['peer5']);
  take();
  const outcomes = await world.settle(sent);
  expect(Object.fromEntries(outcomes.map(({ to }, at) => [to.name, codesOf(outcomes)[at]]))).toEqual({
    peer2: 'ok',
    peer3: 'interrupted',
    peer4: 'peer-left',
    peer5: 'ok',
    deaf: 'unsupported',
  });
});

test('an abort rejects, a timeout is an outcome, and the next broadcast arrives whole', async () => {
  const { world, writer, readers } = await room(3);
  const long = randomBytes(5000, world.random);
  const controller = new AbortController();
  const aborted = writer.peer.broadcast(long, { signal: controller.signal });
  await world.run(1000);
  controller.abort();
  await expect(world.settle(aborted)).rejects.toMatchObject({
    code: 'aborted',
    delivery: 'not-sent',
    outcomes: { length: 3 },
  });
  const late = await world.settle(writer.peer.broadcast(long, { timeoutMs: 1000 }));
  expect(codesOf(late)).toEqual(Array(3).fill('timeout'));
  await world.settle(writer.peer.broadcast(long));
  expect(inboxesOf(readers)).toEqual(Array(3).fill([long]));
});

test('past its bounds it is refused whole, and a message counts once however many it is for', async () => {
  const { writer } = await room(3);
  await expect(writer.peer.broadcast(new Uint8Array(MAX_MESSAGE_BYTES + 1))).rejects.toMatchObject({
    code: 'too-large',
  });
  let refusals = 0;
  for (let count = 0; count < MAX_WAITING_MESSAGES; count++)
    writer.peer.broadcast(count).catch(() => refusals++);
  await expect(writer.peer.broadcast('more')).rejects.toMatchObject({
    code: 'queue-full',
    delivery: 'not-sent',
  });
  expect(refusals).toBe(0);
});
