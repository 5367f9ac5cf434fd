import { expect, test } from 'vitest';
import { MAX_WAITING_MESSAGES } from '../../protocol/limits.ts';
import { OUTAGES } from '../peer/outages.ts';
import { randomBytes } from '../sim/random.ts';
import {
  codesOf,
  inboxesOf,
  listening,
  missFrames,
  recordsIn,
  recordsOf,
  room,
  seeAsBlocks,
  timed,
  timesWritten,
} from './room.ts';

/** Longer than a window. */
const LONG_BYTES = 20_000;

const HINDRANCES = {
  'is dead': (reader) => reader.kill(),
  'is 4 s away': (reader, world) => world.setNetwork(reader.peer, { delayMs: 4000 }),
  'never finishes with a message': (reader) => reader.peer.receive(() => new Promise(() => {})),
  'takes a second over each message': ({ peer }) =>
    peer.receive(() => new Promise((resolve) => peer.clock.after(1000, resolve))),
};

test.each(Object.entries(HINDRANCES))('a reader who %s holds up nobody else', async (_, hinder) => {
  const timeWith = async (hindrance) => {
    const { world, writer, readers } = await room(4);
    hindrance(readers[0], world);
    for (let count = 0; count < 40; count++)
      void writer.peer.broadcast(randomBytes(LONG_BYTES / 40, world.random));
    return world.runUntil(() => readers.slice(1).every(({ inbox }) => inbox.length === 40));
  };
  expect(await timeWith(hinder)).toBeLessThan(1.3 * (await timeWith(() => {})));
});

test('it resolves when a reader drops off the list, who gets it and what followed on returning', async () => {
  const { world, writer, readers } = await room(4);
  const messages = [randomBytes(1000, world.random), 'for one', randomBytes(500, world.random)];
  readers[0].cut();
  const outcomes = await world.settle(writer.peer.broadcast(messages[0]), 15_000);
  expect(outcomes.filter(({ ok }) => !ok)).toMatchObject([
    { to: { name: 'peer2' }, error: { code: 'peer-left', delivery: 'unknown' } },
  ]);
  const direct = writer.peer.send('peer2', messages[1]);
  expect(codesOf(await world.settle(writer.peer.broadcast(messages[2]), 2000))).toEqual(['ok', 'ok', 'ok']);
  await world.run(20_000);
  readers[0].heal();
  await world.settle(direct);
  await world.runUntil(() => readers[0].inbox.length === 3, 5000);
  expect(inboxesOf(readers)).toEqual([messages, ...Array(3).fill([messages[0], messages[2]])]);
});

test.each(Object.entries(OUTAGES))('no broadcast is lost or repeated when %s', async (_, outage) => {
  const { world, writer, readers } = await room(3);
  const sent = [];
  let cancel;
  const next = () => {
    sent.push(new Uint8Array([sent.length, ...randomBytes(60, world.random)]));
    void writer.peer.broadcast(sent.at(-1));
    cancel = writer.peer.clock.after(1500, next);
  };
  next();
  await outage(world, readers[0].peer, 30_000);
  cancel();
  await world.runUntil(() => readers.every(({ inbox }) => inbox.length >= sent.length), 60_000);
  expect(inboxesOf(readers)).toEqual(Array(3).fill(sent));
});

test('readers who return one by one join up again', async () => {
  const { world, writer, readers } = await room(5);
  for (const reader of readers) reader.cut();
  await world.runUntil(() => writer.peer.users.length === 0);
  void writer.peer.broadcast(randomBytes(LONG_BYTES, world.random));
  for (const reader of readers) {
    reader.heal();
    await world.run(1000);
  }
  await world.runUntil(() => readers.every(({ inbox }) => inbox.length === 1));
  expect(timesWritten(writer, LONG_BYTES)).toBeLessThan(2.5);
});

test('a reader who returns gets in bundles what the others got one by one', async () => {
  const { world, writer, readers } = await room(4);
  const [straggler] = readers;
  straggler.cut();
  void writer.peer.broadcast('are you there?');
  await world.runUntil(() => writer.peer.away.length > 0);
  for (let score = 0; score < 60; score++)
    await world.settle(writer.peer.broadcast({ type: 'score', player: 'cosmicotter42', score }));
  straggler.heal();
  await world.runUntil(() => writer.peer.away.length === 0);
  writer.writes.length = 0;
  await world.runUntil(() => straggler.inbox.length === 61);
  expect(writer.writes.length).toBeLessThan(12);
});

test('a reader who returns catches up with a busy writer, and the others hardly lag meanwhile', async () => {
  const { world, writer, readers } = await room(5);
  const [straggler, bystander] = readers;
  let [sent, mostBehind] = [0, 0];
  const write = () => {
    mostBehind = Math.max(mostBehind, sent++ - bystander.inbox.length);
    void writer.peer.broadcast(randomBytes(25, world.random));
    world.clock.after(100, write);
  };
  write();
  straggler.cut();
  await world.run(10_000);
  straggler.heal();
  await world.runUntil(() => straggler.inbox.length > sent - 5, 30_000);
  expect(mostBehind).toBeLessThan(15);
});

test('what is kept for a vanished reader blocks neither new sends nor closing', async () => {
  const { world, writer, readers } = await room(3);
  readers[0].kill();
  await world.runUntil(() => writer.peer.away.length === 1);
  for (let round = 0; round < 3; round++) {
    const sends = Array.from({ length: MAX_WAITING_MESSAGES / 2 }, () => writer.peer.broadcast('Wazzup!'));
    expect(new Set(codesOf((await world.settle(Promise.all(sends))).flat()))).toEqual(new Set(['ok']));
  }
  expect(writer.peer.away).toHaveLength(1);
  expect(await timed(world, writer.peer.close())).toBeLessThan(1000);
});

test('one parity record repairs readers who missed different pieces', async () => {
  const { world, writer, readers } = await room(4);
  for (const [at, reader] of readers.entries())
    missFrames(reader, (records) => records.some(({ type, index }) => type === 'piece' && index === 3 + at));
  const bytes = randomBytes(1500, world.random);
  await world.settle(writer.peer.broadcast(bytes), 10_000);
  expect(inboxesOf(readers)).toEqual(Array(4).fill([bytes]));
  expect(recordsOf(writer, 'parity').length).toBeLessThanOrEqual(2);
});

test('a reader who missed its place keeps the pieces until it comes', async () => {
  const { world, writer, readers } = await room(3);
  let misses = 1;
  missFrames(readers[0], (records) => records.some(({ type }) => type === 'places') && misses-- > 0);
  await world.settle(writer.peer.broadcast(randomBytes(2000, world.random)));
  expect(timesWritten(writer, 2000)).toBeLessThan(1.1);
});

test('pieces from an earlier pairing are not delivered in a later one', async () => {
  const { world, writer, readers } = await room(3);
  const [reader] = readers;
  const stop = reader.peer.receive(() => Promise.reject(new Error('No')));
  const outcomes = await world.settle(writer.peer.broadcast(randomBytes(100, world.random)));
  expect(codesOf(outcomes).sort()).toEqual(['interrupted', 'ok', 'ok']);
  stop();
  for (const { value } of [...writer.writes])
    reader.inject(JSON.stringify({ method: 'set', name: '☁ lane 8', value }));
  const next = randomBytes(100, world.random);
  await world.settle(writer.peer.broadcast(next));
  expect(reader.inbox).toEqual([next]);
});

test('on turbowarp, readers in blocks get short frames of text, and the others do not wait for them', async () => {
  const { world, writer, readers } = await room(2, { profile: 'turbowarp' });
  const projects = ['blocks1', 'blocks2'].map((name) => listening(world.add(name)));
  seeAsBlocks(writer, projects);
  await world.settle(Promise.all(projects.map(({ peer }) => peer.join())));
  await world.runUntil(() => writer.peer.users.length === 4);
  const text = Buffer.from(randomBytes(1500, world.random)).toString('base64');
  const sent = writer.peer.broadcast(text);
  expect(await world.runUntil(() => readers.every(({ inbox }) => inbox.length > 0))).toBeLessThan(1000);
  await world.settle(sent);
  expect(inboxesOf([...readers, ...projects])).toEqual(Array(4).fill([text]));
  const { run } = recordsOf(writer, 'piece').find(({ digits }) => digits.startsWith('1144000'));
  const frames = writer.writes.filter((write) => recordsIn(write).some((record) => record.run === run));
  expect(Math.max(...frames.map(({ value }) => value.length))).toBeLessThanOrEqual(256);
  expect(frames.length).toBeLessThan(25);
});

test.each([0, 0.2])("a reader's handler may take nearly a minute, at a loss of %d", async (loss) => {
  const { world, writer, readers } = await room(3, { faults: { loss } });
  const { peer } = readers[0];
  peer.receive(() => new Promise((resolve) => peer.clock.after(57_000, resolve)));
  const outcomes = await world.settle(writer.peer.broadcast(randomBytes(60, world.random)));
  expect(codesOf(outcomes)).toEqual(['ok', 'ok', 'ok']);
});

test.each([{ signal: new AbortController() }, { onProgress: true }])(
  'the options %j are refused, and leave nothing behind for when a reader drops off',
  async (options) => {
    const { world, writer, readers } = await room(2);
    await expect(writer.peer.broadcast('hi', options)).rejects.toMatchObject({
      code: 'bad-option',
      delivery: 'not-sent',
    });
    readers[0].kill();
    await world.runUntil(() => writer.peer.away.length > 0);
    expect(inboxesOf(readers)).toEqual([[], []]);
  },
);
