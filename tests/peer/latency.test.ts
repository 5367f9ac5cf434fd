import { describe, expect, test } from 'vitest';
import { openWrapping } from '../../protocol/wire/frame.ts';
import { loneMessages, percentile } from '../sim/latency.ts';
import { randomBytes } from '../sim/random.ts';
import { pair } from '../sim/workloads.ts';
import { type Machine, names, World } from '../sim/world.ts';

function loseNextWrite(machine: Machine) {
  let count = 0;
  machine.filterWrite = () => count++ > 0;
}

describe.each([undefined, 'open sesame'])('with the secret %s', (secret) => {
  test('lone messages get through 20% loss quickly, and the extra writes stop when it has gone', async () => {
    const room = await pair({ secret, faults: { loss: 0.2 } });
    const { delaysMs } = await loneMessages(room, 200, [500, 8000]);
    expect(percentile(delaysMs, 0.95)).toBeLessThanOrEqual(300);
    // Copies are not retries.
    expect(room.alice.peer.stats.retries).toBeLessThan(10);
    room.world.setFaults({ loss: 0 });
    await loneMessages(room, 40);
    expect((await loneMessages(room, 30)).writesEach).toBe(2);
  });
});

test('loss on the way out alone is remembered, though copies hide it from the sender', async () => {
  const room = await pair();
  room.alice.filterWrite = () => room.world.random() > 0.15;
  await loneMessages(room, 30);
  const retriesBefore = room.alice.peer.stats.retries;
  const { delaysMs } = await loneMessages(room, 200);
  expect(Math.max(...delaysMs)).toBeLessThan(450);
  expect(room.alice.peer.stats.retries - retriesBefore).toBeLessThanOrEqual(2);
});

test('a sender who goes on as soon as it is answered spends no writes on copies', async () => {
  const { world, alice, bob } = await pair();
  loseNextWrite(bob);
  for (let count = 0; count < 5; count++) await world.settle(alice.peer.send('bob', count));
  const before = alice.writes.length;
  for (let count = 0; count < 10; count++) await world.settle(alice.peer.send('bob', count));
  expect(alice.writes.length - before).toBe(10);
});

test('a lost heartbeat protects the first message, which reports no retry', async () => {
  const { world, alice, bob, inbox } = await pair();
  loseNextWrite(bob);
  await world.run(20_000);
  const stages: string[] = [];
  loseNextWrite(alice);
  const sent = alice.peer.send('bob', 'Wazzup!', { onProgress: ({ stage }) => stages.push(stage) });
  await world.runUntil(() => inbox.length > 0, 345);
  await world.settle(sent);
  expect(stages).toEqual(['waiting', 'sent', 'confirmed']);
});

test('a lost message rides with the next, before any loss has been seen', async () => {
  const { world, alice, inbox } = await pair();
  loseNextWrite(alice);
  void alice.peer.send('bob', 'first');
  await world.run(100);
  void alice.peer.send('bob', 'second');
  await world.run(145);
  expect(inbox).toEqual(['first', 'second']);
});

test('a copy that crosses its acknowledgement does not get another', async () => {
  const { world, alice, bob } = await pair({ faults: { jitterMs: 0 } });
  const before = bob.writes.length;
  void alice.peer.send('bob', 'Wazzup!');
  await world.run(50);
  alice.peer.beacon('tick');
  await world.run(1000);
  expect(openWrapping.unwrap(alice.writes.at(-1).value).records).toContainEqual(
    expect.objectContaining({ type: 'data' }),
  );
  expect(bob.writes.length - before).toBe(1);
});

test.each([
  [3, true],
  [10, false],
])('with %i others writing, extra writes under loss: %s', async (count, expected) => {
  const world = new World();
  const [alice, bob, ...others] = await world.joinAll(['alice', 'bob', ...names(count)]);
  world.setFaults({ loss: 0.2 });
  const move = () => {
    for (const { peer } of others) peer.setState(randomBytes(4, world.random));
    world.clock.after(200, move);
  };
  move();
  await loneMessages({ world, alice, bob }, 5);
  const [writesBefore, retriesBefore] = [alice.writes.length, alice.peer.stats.retries];
  await loneMessages({ world, alice, bob }, 10, [1000, 1000]);
  const withData = alice.writes
    .slice(writesBefore)
    .filter(({ value }) => openWrapping.unwrap(value).records.some(({ type }) => type === 'data'));
  expect(withData.length - (alice.peer.stats.retries - retriesBefore) > 15).toBe(expected);
});
