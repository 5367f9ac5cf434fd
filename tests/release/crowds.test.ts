import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { addBlocks, meet, NodePlayer, outcome, textsOf } from '../scratch/players.ts';
import { addOwnVariables, movingRoom } from '../sim/crowds.ts';
import { keepChatting } from '../sim/movers.ts';
import { World } from '../sim/world.ts';
import { hasRelease, openRelease } from './release.ts';

describe.runIf(hasRelease)('version 0.1.0 in a moving crowd', () => {
  let release;
  beforeAll(async () => {
    release = await openRelease();
  });
  afterAll(() => release.remove());

  const CROWDS = [
    ['turbowarp', 14],
    ['host', 26],
  ];

  test.each(CROWDS)('the library is served on %s, and slows nobody', async (profile, count) => {
    const world = new World({ profile });
    // On `host` it has its default profile, by which a room may have no more variables than these and eight lanes.
    await addOwnVariables(world, 2);
    const { peers, add, rates } = await movingRoom(world, count);
    const today = [...peers];
    const { peer: old } = await add('old', { createPeer: release.createPeer });
    const [leaves, beacons] = [[], new Set()];
    for (const peer of peers) peer.on('leave', ({ user }) => leaves.push(user.name));
    old.on('beacon', ({ from }) => beacons.add(from.name));
    const chats = [
      keepChatting(today, [old], 500 * count, world.random),
      keepChatting([old], today, 500, world.random),
    ];
    expect(Math.min(...(await rates(2, today, today)))).toBeGreaterThanOrEqual(8);
    expect(Math.min(...(await rates(3, [old], today)))).toBeGreaterThan(0);
    for (let round = 0; round < 10 && beacons.size < count; round++) {
      for (const peer of today) world.clock.after(1000 * world.random(), () => peer.beacon('tick'));
      await world.run(1000);
    }
    await world.settle(Promise.all(chats.map(({ stop }) => stop())), 10_000);
    expect([beacons.size, leaves, chats.map(({ failed }) => failed)]).toEqual([count, [], [0, 0]]);
  });

  test.each(CROWDS)('the sprite lists everybody on %s, and exchanges text', async (profile, count) => {
    const world = new World({ profile });
    const { machines, rates } = await movingRoom(world, count);
    const old = await addBlocks(world, 'old', { json: release.starter });
    const players = machines.map((machine) => new NodePlayer(world, machine));
    await meet(world, [old, ...players]);
    expect(await outcome(world, old.send(players[0].id, 'Wazzup!'))).toBe('delivered');
    expect(await outcome(world, players[1].send(old.id, 'Not much'))).toBe('delivered');
    expect([old, players[0]].map(textsOf)).toEqual([['Not much'], ['Wazzup!']]);
    expect(Math.min(...(await rates(2)))).toBeGreaterThanOrEqual(8);
  });
});
