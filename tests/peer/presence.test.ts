import { describe, expect, test } from 'vitest';
import { randomBytes, seededRandom } from '../sim/random.ts';
import { busyRoom, pair } from '../sim/workloads.ts';
import { LINKS, listsAgree, type Machine, names, World } from '../sim/world.ts';

function stepsOf(world: World, machines: Machine[], step: string) {
  const steps: { machine: Machine; atMs: number; text: string }[] = [];
  for (const machine of machines) {
    machine.peer.on('trace', (trace) => {
      if (trace.step === step && !machine.isDead)
        steps.push({ machine, atMs: world.nowMs, text: trace.text });
    });
  }
  return steps;
}

function leavesSeenBy(...machines: Machine[]) {
  const leaves: string[] = [];
  for (const { peer } of machines)
    peer.on('leave', ({ user, reason }) => leaves.push(`${user.name} ${reason}`));
  return leaves;
}

/** Its alias is the third number that a peer draws, after the two for its id. */
function drawingAlias(seed: number, fraction: number) {
  const random = seededRandom(seed);
  let draws = 0;
  return { runtime: { random: () => (++draws === 3 ? fraction : random()) } };
}

describe.each(LINKS)('presence on %s', (link) => {
  test('join() resolves in an empty room, and with everyone listed in a full one', async () => {
    const world = new World({ link });
    await world.settle(world.add('first').peer.join(), 1500);
    await world.joinAll(names(6));
    const { peer } = world.add('last');
    await world.settle(peer.join(), 1500);
    expect(peer.users).toHaveLength(7);
    expect(Object.isFrozen(peer.users)).toBe(true);
  });

  test('heartbeats go round in turn, and the next in line steps in 3 s after a missed one', async () => {
    const world = new World({ link, faults: { jitterMs: 0 } });
    const machines = await world.joinAll(names(4));
    await world.run(30_000);
    const steps = stepsOf(world, machines, 'heartbeat');
    await world.runUntil(() => steps.length === 5);
    expect(new Set(steps.slice(0, 4).map(({ machine }) => machine)).size).toBe(4);
    expect(steps[4].machine).toBe(steps[0].machine);
    const periodMs = steps[4].atMs - steps[3].atMs;
    expect(periodMs).toBeCloseTo(link === 'lanes' ? 3100 : 3700, -1);

    steps[1].machine.kill();
    await world.runUntil(() => steps.length > 5);
    expect(steps[5].machine).toBe(steps[2].machine);
    expect(steps[5].atMs - steps[4].atMs).toBeCloseTo(periodMs + 3000, -1);
  });

  test('a clean leave is told as one', async () => {
    const { world, alice, bob } = await pair({ link });
    const leaves = leavesSeenBy(alice);
    await world.settle(bob.peer.close(), 2000);
    await world.run(200);
    expect(leaves).toEqual(['bob left']);
  });

  test('a killed peer is removed from a busy room, though nobody is sending to it', async () => {
    const world = new World({ link });
    const [victim, ...others] = await world.joinAll(names(5));
    const leaves = leavesSeenBy(...others);
    busyRoom(others, 2, () => randomBytes(90, world.random));
    victim.kill();
    await world.runUntil(() => listsAgree(others), 45_000);
    expect(leaves).toEqual(Array(4).fill('peer1 unresponsive'));
  });

  test('a snapshot at every reconnect does not keep a dead peer alive', async () => {
    const { world, alice, bob } = await pair({ link });
    bob.kill();
    for (let kick = 0; kick < 12; kick++) {
      world.server.closeAll(1006);
      await world.run(4000);
    }
    expect(alice.peer.users).toEqual([]);
  });

  test('a stalled socket is replaced before anyone is removed', async () => {
    const { world, alice, bob, inbox } = await pair({ link });
    const leaves = leavesSeenBy(alice, bob);
    world.setFaults({ stall: 1 });
    const sent = alice.peer.send('bob', 'Wazzup!');
    await world.run(50);
    world.setFaults({ stall: 0 });
    await world.settle(sent, 15_000);
    expect([inbox, leaves, alice.connects.length]).toEqual([['Wazzup!'], [], 2]);
  });

  test.each(['idle', 'sending'])(
    'a socket that stalls only outwards is replaced while %s',
    async (activity) => {
      const world = new World({ link });
      const machines = await world.joinAll(names(3));
      const leaves = leavesSeenBy(...machines);
      const [stalled] = machines;
      await world.run(2000);
      stalled.filterWrite = () => stalled.connects.length > 1;
      if (activity === 'sending') busyRoom(machines, 1, () => 'Wazzup!');
      await world.run(30_000);
      expect([stalled.connects.length, leaves]).toEqual([2, []]);
    },
  );

  test('a server that takes each socket and drops it counts as an outage', async () => {
    const { world, alice } = await pair({ link });
    const dropAll = () => {
      world.server.closeAll(4003);
      world.clock.after(50, dropAll);
    };
    dropAll();
    await expect(world.settle(alice.peer.send('bob', 'hi'), 130_000)).rejects.toMatchObject({
      code: 'offline',
    });
    expect(alice.peer.users).toEqual([]);
  });

  test('join() allows for a slow link', async () => {
    const { world } = await pair({ link, faults: { delayMs: 900 } });
    const { peer } = world.add('carol');
    await world.settle(peer.join());
    expect(peer.users).toHaveLength(2);
  });

  test('a peer whose timers ran late removes nobody, and is listed again', async () => {
    const world = new World({ link });
    const [sleeper, ...others] = await world.joinAll(names(3));
    const leaves = leavesSeenBy(sleeper);
    sleeper.pause(90_000);
    await world.run(89_000);
    expect(listsAgree(others)).toBe(true);
    await world.run(20_000);
    expect(listsAgree(world.machines)).toBe(true);
    expect(leaves).toEqual([]);
  });

  test('after losing and regaining each other, an old retry is not delivered again', async () => {
    const { world, alice, bob, inbox } = await pair({ link });
    const writesBefore = alice.writes.length;
    await world.settle(alice.peer.send('bob', 'once'));
    const old = alice.writes.slice(writesBefore);
    bob.cut('both');
    await world.runUntil(() => alice.peer.users.length + bob.peer.users.length === 0);
    bob.heal();
    const write = world.addStranger();
    await world.runUntil(() => listsAgree([alice, bob]));
    for (const { name, value } of old) write(name, value);
    await world.run(3000);
    await world.settle(alice.peer.send('bob', 'again'));
    expect(inbox).toEqual(['once', 'again']);
  });

  test('a pairing that only one side has renewed is mended, though the last greeting is lost', async () => {
    const { world, alice, bob, inbox } = await pair({ link });
    alice.pause(40_000);
    alice.cut('in');
    await world.run(39_999);
    alice.heal();
    let toLose = 0;
    bob.peer.on('join', () => toLose++);
    bob.filterWrite = () => toLose !== 1 || toLose++ < 0;
    await world.run(20_000);
    expect(toLose).toBe(2);
    await world.settle(alice.peer.send('bob', 'fresh'));
    expect(inbox).toEqual(['fresh']);
  });

  test('two peers who draw one alias both recover, and no send is lost over it', async () => {
    const world = new World({ link });
    const [alice] = await world.joinAll(['alice']);
    const [bob] = await world.joinAll(['bob'], drawingAlias(1, 0.5));
    const clashes = stepsOf(world, [bob], 'roster');
    const leaves = leavesSeenBy(alice, bob);
    const sent = alice.peer.send('bob', randomBytes(3000, world.random));
    const [carol] = await world.joinAll(['carol'], drawingAlias(2, 0.5));
    const strays: unknown[] = [];
    carol.peer.on('message', (message) => strays.push(message));
    await world.settle(sent);
    await world.runUntil(() => listsAgree(world.machines), 20_000);
    expect(clashes.map(({ text }) => text).join()).toContain('our alias');
    expect([strays, leaves]).toEqual([[], []]);
  });

  test("a newcomer with a dead peer's alias does not keep it alive", async () => {
    const world = new World({ link, faults: { missingSnapshot: 1 } });
    const [alice] = await world.joinAll(['alice']);
    (await world.joinAll(['bob'], drawingAlias(1, 0.5)))[0].kill();
    const [carol] = await world.joinAll(['carol'], drawingAlias(2, 0.5));
    await world.runUntil(() => listsAgree([alice, carol]), 30_000);
    expect(alice.peer.users).toEqual([{ id: carol.peer.id, name: 'carol' }]);
  });

  test('the roll is called now and then, by one peer, and everyone answers', async () => {
    const world = new World({ link });
    const steps = stepsOf(world, await world.joinAll(names(4)), 'roll-call');
    await world.run(200_000);
    expect(steps.map(({ text }) => text.split(' ')[0])).toEqual([
      'calling',
      'answering',
      'answering',
      'answering',
    ]);
  });
});
