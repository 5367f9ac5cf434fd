import { describe, expect, test, vi } from 'vitest';
import { sharedClock } from '../../peer/games/index.ts';
import { LINKS, type Machine, names, World } from '../sim/world.ts';
import {
  agreementTrial,
  clockGapsMs,
  clockOf,
  handoverTrial,
  referenceOf,
  settledRoom,
} from './support/clock-trials.ts';
import { addSkewed, joinSkewed, joinTogether, percentile, splitRoom } from './support/room.ts';

const widestGapMs = (machines: Machine[]) => Math.max(...clockGapsMs(machines));

function recordJumps(machines: Machine[]): number[][] {
  return machines.map((machine) => {
    const jumps: number[] = [];
    clockOf(machine).on('jump', ({ byMs }) => jumps.push(byMs));
    return jumps;
  });
}

describe.each(LINKS)('on the %s link', (link) => {
  test('clocks agree within 10 ms, and twice as well as by a single ping', async () => {
    const sharedMs: number[] = [];
    const pingMs: number[] = [];
    for (let seed = 1; seed <= 5; seed++) {
      const trial = await agreementTrial(3, { link, seed }, seed === 1, seed === 1 ? 10_000 : 60_000);
      sharedMs.push(...trial.sharedMs.flat());
      pingMs.push(...trial.pingMs);
    }
    expect(percentile(sharedMs, 0.95)).toBeLessThan(10);
    expect(percentile(sharedMs, 0.95)).toBeLessThan(percentile(pingMs, 0.95) / 2);
  });

  test('the role passes on without a jump when the reference is killed', async () => {
    const { movedMs, passedOn } = await handoverTrial(4, { link });
    expect(movedMs).toBeLessThan(20);
    expect(passedOn).toBe(true);
  });

  test("once settled it uses under 5% of a peer's writes", async () => {
    const { world, machines } = await settledRoom(3, { link });
    await world.run(10_000);
    const before = machines.map(({ peer }) => peer.stats.writes);
    await world.run(60_000);
    for (const [index, { peer }] of machines.entries())
      expect(peer.stats.writes - before[index]).toBeLessThan(30);
  });
});

test('settling the clocks barely slows a message on the classic link', async () => {
  const world = new World({ link: 'classic' });
  const machines = await joinSkewed(world, names(4));
  const timeToSendMs = async () => {
    await world.run(1000);
    const startMs = world.nowMs;
    await world.settle(machines[0].peer.send('peer2', 'Wazzup!'));
    return world.nowMs - startMs;
  };
  const withoutClocksMs = await timeToSendMs();
  for (const machine of machines) clockOf(machine);
  expect(await timeToSendMs()).toBeLessThan(withoutClocksMs + 250);
});

test('a peer has one clock, which may be asked for before joining, and starts at 0 in an empty room', async () => {
  const world = new World();
  const { peer } = addSkewed(world, 'alice');
  const clock = sharedClock(peer);
  expect(sharedClock(peer)).toBe(clock);
  await world.run(10_000);
  expect([clock.isReady, clock.now()]).toEqual([false, 0]);
  await world.settle(peer.join());
  await world.settle(clock.ready, 300);
  expect(clock.now()).toBeLessThan(1);
});

test('ready rejects if the peer closes first', async () => {
  const world = new World();
  const { peer } = world.add('alice');
  const { ready } = sharedClock(peer);
  await world.settle(peer.close());
  await expect(ready).rejects.toMatchObject({ code: 'closed' });
});

test('it follows drift for a quarter of an hour, and reports the round trip and its uncertainty', async () => {
  const world = new World();
  const machines = [
    addSkewed(world, 'fast', { driftPpm: 100 }),
    addSkewed(world, 'slow', { driftPpm: -100 }),
  ];
  for (const machine of machines) void machine.peer.join().then(() => clockOf(machine));
  await world.run(900_000);
  const follower = clockOf(machines[1 - machines.indexOf(referenceOf(machines))]);
  expect(Math.abs(follower.roundTripMs - 200)).toBeLessThan(15);
  expect(widestGapMs(machines)).toBeLessThan(follower.uncertaintyMs);
  expect(follower.uncertaintyMs).toBeLessThan(6);
});

test("a new reference keeps the mean rate of the room's clocks, not its own", async () => {
  const world = new World();
  const machines = await joinTogether(
    world,
    names(5).map((name, index) => addSkewed(world, name, { driftPpm: [0, 100, -100, 100, -100][index] })),
  );
  const [first, ...survivors] = machines;
  await world.settle(clockOf(first).ready);
  for (const machine of survivors) clockOf(machine);
  await world.run(120_000);
  first.kill();
  await world.runUntil(() => referenceOf(survivors), 30_000);
  const offsetMs = () => clockOf(referenceOf(survivors)).now() - world.nowMs;
  const beforeMs = offsetMs();
  await world.run(60_000);
  // At its own rate it would stray by 6 ms.
  expect(Math.abs(offsetMs() - beforeMs)).toBeLessThan(3);
});

test('a newcomer takes the time and resets nothing, even just after the reference has died', async () => {
  const { world, machines } = await settledRoom(2);
  const [survivor] = machines.filter((machine) => machine !== referenceOf(machines));
  const jumps = recordJumps([survivor]);
  referenceOf(machines).kill();
  const newcomer = addSkewed(world, 'newcomer');
  void newcomer.peer.join();
  await world.settle(clockOf(newcomer).ready, 30_000);
  expect(widestGapMs([survivor, newcomer])).toBeLessThan(40);
  expect(jumps).toEqual([[]]);
});

test('a seeker writes at the full rate, though a crowd that is settling takes turns', async () => {
  const world = new World();
  const [reference, seeker, ...crowd] = await joinSkewed(world, names(20));
  await world.settle(clockOf(reference).ready);
  await world.settle(Promise.all(crowd.map((machine) => clockOf(machine).ready)));
  reference.pause(3000);
  const beacons = vi.spyOn(seeker.peer, 'beacon');
  clockOf(seeker);
  await world.run(3000);
  expect(beacons.mock.calls.length).toBeGreaterThanOrEqual(14);
});

test('when two halves meet, the later clock wins by a reported jump', async () => {
  const world = new World();
  const machines = names(4).map((name) => addSkewed(world, name));
  const [older, younger] = [machines.slice(0, 2), machines.slice(2)];
  const mend = splitRoom(older, younger);
  for (const half of [older, younger]) {
    for (const machine of half) void machine.peer.join().then(() => clockOf(machine));
    await world.run(30_000);
  }
  const jumps = recordJumps(machines);
  const behindMs = clockOf(older[0]).now() - clockOf(younger[0]).now();
  const alarm = vi.fn();
  clockOf(younger[0]).at(clockOf(older[0]).now() + 100_000, alarm);
  mend();
  await world.run(100_100);
  expect(jumps.map((each) => each.length)).toEqual([0, 0, 1, 1]);
  for (const byMs of jumps.flat()) expect(Math.abs(byMs - behindMs)).toBeLessThan(60);
  expect(widestGapMs(machines)).toBeLessThan(15);
  expect(alarm).toHaveBeenCalledOnce();
});

test('loss, pauses, cuts and a change of delay never turn it back or make it jump', async () => {
  const { world, machines } = await settledRoom(4, { faults: { loss: 0.2, reorder: 0.05, repeat: 0.1 } });
  const jumps = recordJumps(machines);
  const troubles = [
    () => referenceOf(machines).pause(5000),
    () => referenceOf(machines).pause(40_000),
    () => machines[1].cut('in'),
    () => machines[1].heal(),
    () => world.setFaults({ delayMs: 600 }),
    () => world.setFaults({ delayMs: 100 }),
  ];
  let backwards = 0;
  for (const trouble of troubles) {
    trouble();
    for (let step = 0; step < 300; step++) {
      const before = machines.map((machine) => clockOf(machine).now());
      await world.run(200);
      backwards += machines.filter((machine, index) => clockOf(machine).now() <= before[index]).length;
    }
  }
  expect([backwards, jumps.flat()]).toEqual([0, []]);
  expect(widestGapMs(machines)).toBeLessThan(30);
});

test('a callback runs at the same instant on every peer, unless it is cancelled', async () => {
  const world = new World();
  const machines = await joinSkewed(world, names(3));
  const rungAtMs: number[] = [];
  for (const machine of machines) clockOf(machine).at(30_000, () => rungAtMs.push(world.nowMs));
  clockOf(machines[0]).at(25_000, () => rungAtMs.push(0))();
  await world.run(40_000);
  expect(rungAtMs).toHaveLength(3);
  expect(Math.max(...rungAtMs) - Math.min(...rungAtMs)).toBeLessThan(10);
});
