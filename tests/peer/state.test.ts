import { describe, expect, test } from 'vitest';
import { MAX_STATE_BYTES } from '../../protocol/limits.ts';
import { randomBytes } from '../sim/random.ts';
import { keepBusy, pair } from '../sim/workloads.ts';
import { LINKS, type Machine, World } from '../sim/world.ts';

function statesSeenBy({ peer }: Machine) {
  const states: unknown[] = [];
  peer.on('state', ({ data }) => states.push(data));
  return states;
}

describe.each(LINKS)('on %s', (link) => {
  test('states only move forward, and the last gets through loss, repeats and reordering', async () => {
    const { world, alice, bob } = await pair({ link, faults: { loss: 0.25, repeat: 0.3, reorder: 0.3 } });
    const states = statesSeenBy(bob) as number[];
    for (let x = 1; x <= 600; x++) {
      alice.peer.setState(x);
      await world.run(33);
    }
    await world.runUntil(() => states.at(-1) === 600, 60_000);
    expect(states.length).toBeGreaterThan(5);
    expect(states.every((x, index) => index === 0 || x > states[index - 1])).toBe(true);
  });

  test('a newcomer learns a state that was set long ago, even if it listens late', async () => {
    const { world, alice } = await pair({ link });
    const largest = randomBytes(MAX_STATE_BYTES, world.random);
    alice.peer.setState(largest);
    await world.run(600_000);
    const [carol] = await world.joinAll(['carol']);
    await world.run(20_000);
    const states = statesSeenBy(carol);
    await world.run(0);
    expect(states).toEqual([largest]);
  });

  test.each([10, 500])('neither states of %i bytes nor messages starve the other', async (size) => {
    const { world, alice, bob } = await pair({ link, faults: { loss: 0.01 } });
    const states = statesSeenBy(bob);
    const tally = keepBusy(
      alice.peer,
      10,
      () => bob.peer,
      () => randomBytes(90, world.random),
    );
    for (let tick = 0; tick < 1000; tick++) {
      alice.peer.setState(randomBytes(size, world.random));
      await world.run(30);
    }
    const frames = link === 'lanes' ? 300 : 40;
    expect(tally.confirmed).toBeGreaterThan(frames / 4);
    expect(states.length * Math.ceil(size / 90)).toBeGreaterThan(frames / 4);
  });

  test('a beacon comes once, with the moment when it was really written', async () => {
    const { world, alice, bob } = await pair({ link, faults: { jitterMs: 0, repeat: 1 } });
    const beacons: unknown[] = [];
    bob.peer.on('beacon', ({ topic, data, writtenAtMs, receivedAtMs }) => {
      beacons.push([topic, data, Math.round((receivedAtMs - writtenAtMs) / 2) * 2]);
    });
    alice.peer.beacon('time', 1);
    await world.run(10);
    alice.peer.beacon('time', 2);
    alice.peer.beacon('time', 3);
    await world.run(2000);
    expect(beacons).toEqual([
      ['time', 1, 100],
      ['time', 3, 100],
    ]);
  });
});

test('a state or a beacon past its limit is refused', async () => {
  const { alice } = await pair();
  expect(() => alice.peer.setState('x'.repeat(MAX_STATE_BYTES + 1))).toThrow(/1024 bytes/);
  expect(() => alice.peer.beacon('time', 'x'.repeat(57))).toThrow(/56 bytes/);
  expect(() => alice.peer.beacon('t'.repeat(64), '')).toThrow(/60 bytes/);
});

test.each([1.8e12, -5e6])('a beacon is stamped on a clock that starts at %d', async (clockOffsetMs) => {
  const world = new World();
  const [alice, bob] = await world.joinAll(['alice', 'bob'], { clockOffsetMs });
  const beacons = [];
  bob.peer.on('beacon', (beacon) => beacons.push(beacon));
  await world.run(1000);
  const nowMs = alice.peer.clock.now();
  alice.peer.beacon('time', 1);
  await world.run(1000);
  expect(beacons).toMatchObject([{ topic: 'time', data: 1, writtenAtMs: Math.round(nowMs) }]);
});
