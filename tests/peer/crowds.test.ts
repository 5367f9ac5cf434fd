import { describe, expect, test } from 'vitest';
import { LANE_VARIABLES, laneNumberOf } from '../../protocol/link/variables.ts';
import { addOwnVariables, lanesWritten, movingRoom, withoutStatedLimits } from '../sim/crowds.ts';
import { keepChatting } from '../sim/movers.ts';
import { randomBytes } from '../sim/random.ts';
import { listsAgree, names, World } from '../sim/world.ts';

const highestLane = (machines) => Math.max(...lanesWritten(machines));

describe('a crowd on turbowarp', () => {
  test.each([
    ['an open room', {}],
    ['a private room', { secret: 'open sesame' }],
  ])('gets a lane each in %s, whether or not the server states its limits', async (_, options) => {
    const world = new World({ profile: 'turbowarp' });
    if (options.secret) world.onAdd = withoutStatedLimits;
    const { machines, peers, rates } = await movingRoom(world, 14, options);
    expect(Math.min(...(await rates(2)))).toBeGreaterThanOrEqual(9);
    const held = peers[0].locks.filter(({ holder }) => holder);
    expect(held.map(({ holder }) => holder.name).toSorted()).toEqual(names(14).toSorted());
    expect(held.every(({ variable }) => laneNumberOf(variable) > 8)).toBe(true);
    expect(highestLane(machines)).toBeLessThanOrEqual(8 + Math.ceil(14 * 1.25));
    expect(peers.map(({ status }) => status.notice).filter(Boolean)).toEqual([]);
  });

  test('finds a lane for each latecomer', async () => {
    const world = new World({ profile: 'turbowarp' });
    const { rates, add } = await movingRoom(world, 10);
    for (let count = 0; count < 8; count++) await add(`late${count}`);
    await world.run(2000);
    expect(Math.min(...(await rates(2)))).toBeGreaterThanOrEqual(8);
  });

  test('goes back to the first eight lanes, and later visitors add none', async () => {
    const world = new World({ profile: 'turbowarp' });
    const { machines, peers } = await movingRoom(world, 12);
    await world.settle(Promise.all(peers.slice(3).map((peer) => peer.close())));
    await world.run(3000);
    const laneCount = peers[0].locks.length;
    const [visitor] = await world.joinAll(['visitor']);
    for (const { writes } of machines) writes.length = 0;
    await world.run(1000);
    expect(highestLane([...machines, visitor])).toBeLessThanOrEqual(8);
    expect(peers[0].locks).toHaveLength(laneCount);
  });

  test("leaves places for a project's variables, and says why it is slow", async () => {
    const world = new World({ profile: 'turbowarp' });
    const write = await addOwnVariables(world, 108);
    write('☁ lane 9', '42');
    const { machines, peers, rates } = await movingRoom(world, 16);
    expect(Math.min(...(await rates(4)))).toBeGreaterThan(2);
    expect([...lanesWritten(machines)].toSorted((a, b) => a - b)).toEqual([
      1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12,
    ]);
    expect(peers.map(({ status }) => status.notice)).toContainEqual(
      expect.stringMatching(/sharing 11 lanes.*108 other cloud variables/),
    );
    for (let count = 0; count < 8; count++) write(`☁ later ${count}`, '1');
    await world.run(500);
    expect(world.server.refusals).toEqual([]);
  });

  test("does not shut out a peer that keeps to Scratch's limits", async () => {
    const world = new World({ profile: 'turbowarp' });
    await addOwnVariables(world, 2);
    const { add, rates } = await movingRoom(world, 12);
    const { peer } = await add('modest', { profile: 'scratch' });
    expect(Math.min(...(await rates(2, [peer])))).toBeGreaterThanOrEqual(8);
  });
});

describe('a peer that reads few lanes', () => {
  test.each([
    ['turbowarp', 12, 1],
    ['turbowarp', 12, 4],
    ['scratch', 5, 1],
    ['scratch', 2, 3],
    ['host', 26, 2],
  ])('is served on %s beside %i who move, with %i lanes', async (profile, count, lanes) => {
    const world = new World({ profile });
    const { peers, rates, add } = await movingRoom(world, count);
    const wide = [...peers];
    const few = await add('few', { lanes });
    const [leaves, beacons, broadcasts] = [[], [], []];
    for (const peer of peers) peer.on('leave', ({ user, reason }) => leaves.push([user.name, reason]));
    few.peer.on('beacon', ({ from }) => beacons.push(from.name));
    few.peer.on('message', ({ data }) => data === 'to all' && broadcasts.push(data));
    const chats = [
      keepChatting(wide, [few.peer], 1000 * count, world.random),
      keepChatting([few.peer], wide, 1000, world.random),
    ];
    const beaconsDone = (async () => {
      while (beacons.length === 0)
        await new Promise((resolve) => wide[0].beacon('tick') ?? world.clock.after(500, resolve));
    })();
    expect(Math.min(...(await rates(3, wide, wide)))).toBeGreaterThanOrEqual(8);
    await world.settle(
      Promise.all([beaconsDone, wide[1].broadcast('to all'), ...chats.map(({ stop }) => stop())]),
      20_000,
    );
    expect(chats.map(({ failed }) => failed)).toEqual([0, 0]);
    expect(broadcasts).toHaveLength(1);
    expect(highestLane([few])).toBeLessThanOrEqual(lanes);
    expect(few.peer.locks.map(({ variable }) => variable)).toEqual(LANE_VARIABLES.slice(0, lanes));
    expect(leaves).toEqual([]);
  });

  test("gets everyone's last state and goodbye, and keeps an idle room listed", async () => {
    const world = new World({ profile: 'turbowarp' });
    const { peers, add, stop } = await movingRoom(world, 10);
    const { peer: few } = await add('few', { lanes: 1 });
    const [states, leaves] = [new Map(), []];
    few.on('state', ({ from, data }) => states.set(from.name, data));
    for (const peer of peers) peer.on('leave', ({ user, reason }) => leaves.push(`${user.name} ${reason}`));
    stop();
    for (const peer of peers) peer.setState('at rest');
    await world.run(200_000);
    expect([...states.values()]).toEqual(Array(10).fill('at rest'));
    await world.settle(peers[0].close());
    await world.run(500);
    expect(leaves).toEqual(Array(10).fill('peer1 left'));
  });

  test.each([
    { bytes: 350, writers: 8, senders: 0, gapSteps: 1 },
    { bytes: 150, writers: 8, senders: 1, gapSteps: 1 },
    { bytes: 1000, writers: 6, senders: 6, gapSteps: 6 },
  ])(
    'gets changing states of $bytes bytes from all alike, in a share of its lane, while $senders send to it',
    async ({ bytes, writers, senders, gapSteps }) => {
      const world = new World();
      const machines = await world.joinAll(names(writers));
      const [few] = await world.joinAll(['few'], { lanes: 1 });
      await world.runUntil(() => listsAgree([...machines, few]));
      const states = new Map(machines.map(({ peer }) => [peer.name, []]));
      few.peer.on('state', ({ from, data }) => states.get(from.name).push(data));
      few.peer.on('message', () => {});
      const startMs = world.nowMs;
      for (let step = 0; step < 100; step++) {
        for (const [at, { peer }] of machines.entries()) {
          peer.setState(randomBytes(bytes, world.random));
          if (at < senders && (step + at) % gapSteps === 0) void peer.send('few', 'hi');
        }
        await world.run(300);
      }
      const counts = [...states.values()].map(({ length }) => length);
      expect(Math.min(...counts)).toBeGreaterThan(Math.max(...counts) / 2);
      const visits = machines.flatMap(({ writes }) =>
        writes.filter(({ atMs, name }) => atMs > startMs && name === LANE_VARIABLES[0]),
      );
      expect(visits.length / 30).toBeLessThan(20);
      const last = randomBytes(bytes, world.random);
      for (const { peer } of machines) peer.setState(last);
      await world.run(15_000);
      expect([...states.values()].map((all) => all.at(-1))).toEqual(machines.map(() => last));
    },
  );

  test('is greeted in its own lane by a newcomer whose first hello it missed', async () => {
    const world = new World();
    const { machines } = await movingRoom(world, 2, { lanes: 1 });
    const newcomer = world.add('newcomer');
    newcomer.filterWrite = ({ name }) => newcomer.writes.length > 1 || name !== LANE_VARIABLES[0];
    void newcomer.peer.join();
    await world.runUntil(() => listsAgree([...machines, newcomer]), 1500);
  });

  test.each([0, 9, 1.5, 'many'])('cannot be given %s lanes', (lanes) => {
    expect(() => new World().add('few', { lanes })).toThrow(/Give 1 to 8/);
  });
});

describe('on host', () => {
  test('a crowd with default options keeps full speed, and adds no variable', async () => {
    const world = new World({ profile: 'host' });
    const { machines, rates } = await movingRoom(world, 30);
    expect(Math.min(...(await rates(1)))).toBeGreaterThanOrEqual(9);
    expect(highestLane(machines)).toBe(8);
  });

  test.each([
    [undefined, 'turbowarp', true],
    ['scratch', 'scratch', false],
  ])('a peer given the profile %s keeps to %s', async (profile, kept, writesLongValues) => {
    const world = new World({ profile: 'host' });
    const [alice, bob] = await world.joinAll(['alice', 'bob'], { profile });
    bob.peer.on('message', () => {});
    await world.settle(alice.peer.send('bob', randomBytes(1000, world.random)));
    expect(alice.peer.profile).toBe(kept);
    expect(alice.writes.some(({ value }) => value.length > 256)).toBe(writesLongValues);
  });

  test('a peer with default options joins a project that has many variables', async () => {
    const world = new World({ profile: 'host' });
    await addOwnVariables(world, 30);
    expect(listsAgree(await world.joinAll(['alice', 'bob']))).toBe(true);
  });
});

describe("the turbowarp profile on a server with Scratch's limits", () => {
  test('gives way to the limits that the server states, and says so', async () => {
    const world = new World({ profile: 'scratch' });
    const [alice, bob] = await world.joinAll(['alice', 'bob'], { profile: 'turbowarp' });
    bob.peer.on('message', () => {});
    await world.settle(alice.peer.send('bob', randomBytes(1000, world.random)));
    expect(alice.peer.status.notice).toMatch(/only 10 variables of 256 digits/);
    expect(world.server.refusals).toEqual([]);
  });

  test('takes no variable from the project if the server states nothing, and says why it is slow', async () => {
    const world = new World({ profile: 'scratch' });
    world.onAdd = withoutStatedLimits;
    const { peers, rates } = await movingRoom(world, 12, { profile: 'turbowarp' });
    expect(Math.min(...(await rates(4)))).toBeGreaterThan(4);
    expect(peers.map(({ locks }) => locks.length)).toEqual(Array(12).fill(8));
    expect(peers.map(({ status }) => status.notice)).toContainEqual(
      expect.stringMatching(/Check the profile/),
    );
    const refusalCount = world.server.refusals.length;
    await world.run(2000);
    expect(world.server.refusals).toHaveLength(refusalCount);
  });

  test('still lists a room whose greetings would not fit in one short frame', async () => {
    const world = new World({ profile: 'scratch' });
    await world.joinAll(names(20));
    const newcomer = world.add('newcomer', { profile: 'turbowarp' });
    withoutStatedLimits(newcomer);
    // So that it has heard them all before it greets any.
    newcomer.filterWrite = () => newcomer.writes.length === 1 || world.nowMs > newcomer.writes[0].atMs + 1000;
    void newcomer.peer.join();
    await world.runUntil(() => listsAgree(world.machines), 10_000);
  });
});

test('a classic crowd on turbowarp slows down to about what its one variable for answers can carry', async () => {
  const world = new World({ link: 'classic', profile: 'turbowarp' });
  const machines = await world.joinAll(names(10));
  const beacon = ({ peer }) => {
    peer.beacon('here');
    peer.clock.after(100, () => beacon({ peer }));
  };
  machines.forEach(beacon);
  await world.run(5000);
  const writeCount = () => machines.reduce((sum, { peer }) => sum + peer.stats.writes, 0);
  const before = writeCount();
  await world.run(10_000);
  expect((writeCount() - before) / 10).toBeLessThan(20);
});
