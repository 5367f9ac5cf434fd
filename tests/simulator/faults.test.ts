import { describe, expect, test } from 'vitest';
import { type SimulateOptions, simulate } from '../../simulator/index.ts';
import { SimulatedWorld } from '../../simulator/world.ts';

async function room(count: number, options: SimulateOptions = {}) {
  const world = simulate(options);
  const peers = ['ada', 'bob', 'cat', 'dan'].slice(0, count).map((name) => world.createPeer({ name }));
  await world.settle(Promise.all(peers.map((peer) => peer.join())));
  await world.runUntil(() => peers.every(({ users }) => users.length === count - 1));
  const lists = () => peers.map(({ users }) => `${users.map(({ name }) => name).toSorted()}`);
  return { world, peers, lists };
}

test.each(['scratch', 'turbowarp', 'host'] as const)('a message crosses the %s profile', async (profile) => {
  const { world, peers } = await room(2, { profile });
  peers[1].handle('double', (number) => 2 * Number(number));
  expect(await world.settle(peers[0].request('bob', 'double', 21))).toBe(42);
});

test('a killed peer says no goodbye, and hears nothing more', async () => {
  const { world, peers } = await room(2);
  const [ada, bob] = peers;
  const events: string[] = [];
  ada.on('leave', ({ reason }) => events.push(reason));
  bob.on('variable', () => events.push('bob stirred'));
  bob.clock.after(100, () => events.push("bob's timer fired"));
  world.kill(bob);
  await world.runUntil(() => ada.users.length === 0);
  expect(events).toEqual(['unresponsive']);
});

test('pauses that overlap end with the later one, and then the timers fire', async () => {
  const { world, peers } = await room(1);
  let hasFired = false;
  peers[0].clock.after(100, () => (hasFired = true));
  for (const durationMs of [1000, 3000, 2000]) world.pause(peers[0], durationMs);
  expect(await world.runUntil(() => hasFired)).toBeCloseTo(3000);
});

test.each([
  ['in', ['ada']],
  ['out', ['bob']],
  [undefined, []],
] as const)('a cut (%s) is silent, and leaves only %j hearing', async (direction, hearers) => {
  const { world, peers } = await room(2);
  world.cut(peers[1], direction);
  await world.run(200);
  const heard = new Set<string>();
  for (const peer of peers) {
    peer.on('beacon', () => heard.add(peer.name));
    peer.beacon('hello');
  }
  await world.run(1000);
  expect([[...heard], peers[1].status.state]).toEqual([hearers, 'online']);
});

test('a disconnected peer knows it, and gets back in only once healed', async () => {
  const { world, peers } = await room(2);
  const [ada, bob] = peers;
  const states = new Set<string>();
  bob.on('status', ({ state }) => states.add(state));
  world.disconnect(bob);
  await world.run(20_000);
  expect([[...states], ada.users]).toEqual([['reconnecting'], []]);
  world.heal(bob);
  await world.runUntil(() => ada.users.length === 1 && bob.status.state === 'online', 30_000);
});

test.each([
  { profile: 'scratch', link: 'lanes' },
  { profile: 'scratch', link: 'classic' },
  { profile: 'turbowarp', link: 'lanes' },
] as const)('the halves of a split room hear only themselves, with %j', async (options) => {
  const { world, peers, lists } = await room(4, options);
  world.split(peers.slice(0, 2));
  await world.run(180_000);
  expect(lists()).toEqual(['bob', 'ada', 'dan', 'cat']);
  world.heal();
  await world.runUntil(() => peers.every(({ users }) => users.length === 3), 120_000);
});

test('the stored values carry nothing across a split', async () => {
  const { world, peers } = await room(2);
  world.split(peers);
  const stranger = world.createPeer({ name: 'eve' });
  const heard: string[] = [];
  stranger.on('variable', ({ own, value }) => own || heard.push(value));
  await world.settle(stranger.join());
  expect(heard).toEqual([]);
});

test('after a restart, peers get back in at different times', async () => {
  const { world, peers } = await room(3);
  const startMs = world.nowMs;
  const returnsMs: number[] = [];
  for (const peer of peers)
    peer.on('status', ({ state }) => state === 'online' && returnsMs.push(world.nowMs - startMs));
  world.restartServer({ downMs: 10_000, spreadMs: 20_000 });
  await world.runUntil(() => returnsMs.length === 3);
  // Each tries again at least every 4 s.
  expect(returnsMs.map((ms) => Math.floor(ms / 5000))).toEqual([2, 4, 6]);
});

describe('a network', () => {
  /** Two bare sockets on an instant server. Each write is 1,000 bytes up, and a little less down. */
  async function wire(writerNetwork = {}, readerNetwork = {}) {
    const world = new SimulatedWorld({ profile: 'host' });
    const arrivals: { serial: number; atMs: number }[] = [];
    const open = (network, onText) => {
      const computer = world.addComputer({ network });
      const onOpen = () => socket.send('{"method":"handshake","user":"ada","project_id":"1"}');
      const socket = computer.connect({ onOpen, onText, onClose() {} });
      return { computer, socket };
    };
    const writer = open(writerNetwork, () => {});
    open(readerNetwork, (text) =>
      arrivals.push({ serial: Number.parseFloat(JSON.parse(text).value), atMs: world.nowMs - 5000 }),
    );
    await world.run(5000);
    let serial = 0;
    const write = (count = 1) => {
      for (let left = count; left > 0; left--)
        writer.socket.send(`${`{"method":"set","name":"x","value":"${serial++}.`.padEnd(998, '0')}"}`);
    };
    return { world, write, arrivals, ...writer };
  }

  test.each([
    ['up', [{ upBitsPerSecond: 80_000 }, {}]],
    ['down', [{}, { downBitsPerSecond: 80_000 }]],
  ])('carries no more than its bandwidth %s, in order', async (_, networks) => {
    const { world, write, arrivals } = await wire(...networks);
    write(3);
    await world.run(1000);
    expect(arrivals).toEqual([0, 1, 2].map((serial) => ({ serial, atMs: 100 * (serial + 1) })));
  });

  test("is congested only while more waits than the kernel's buffer holds", async () => {
    const { world, write, socket } = await wire({ upBitsPerSecond: 80_000 });
    write(65);
    expect(socket.isCongested()).toBe(false);
    write(5);
    await world.run(440);
    expect(socket.isCongested()).toBe(true);
    await world.run(10);
    expect(socket.isCongested()).toBe(false);
  });

  test('still sends what the kernel holds after a kill, but nothing after a disconnection', async () => {
    const counts: number[] = [];
    for (const end of [(computer) => computer.kill(), ({ network }) => network.disconnect()]) {
      const { world, write, arrivals, computer } = await wire({
        upBitsPerSecond: 80_000,
        sendBufferBytes: 4000,
      });
      write(10);
      end(computer);
      await world.run(5000);
      counts.push(arrivals.length);
    }
    expect(counts).toEqual([4, 0]);
  });

  test("drops only a closed socket's share of the queue", async () => {
    const { world, write, arrivals, computer } = await wire({ upBitsPerSecond: 80_000, sendBufferBytes: 1 });
    const other = computer.connect({ onOpen() {}, onText() {}, onClose() {} });
    other.send(' '.repeat(5000));
    write(2);
    other.close();
    await world.run(1000);
    expect(arrivals.map(({ atMs }) => atMs)).toEqual([100, 200]);
  });

  test('keeps its order when its delay falls', async () => {
    const { world, write, arrivals, computer } = await wire({ delayMs: 500 });
    write();
    computer.network.change({ delayMs: 0 });
    write();
    await world.run(1000);
    write();
    await world.run(1000);
    expect(arrivals.map(({ serial, atMs }) => `${serial} at ${atMs}`)).toEqual([
      '0 at 500',
      '1 at 500',
      '2 at 1000',
    ]);
  });

  test('loses updates in bursts of the given length and spacing', async () => {
    const { world, write, arrivals } = await wire({ burstMs: 1000, burstGapMs: 3000 });
    for (let atMs = 0; atMs < 1_000_000; atMs += 100) world.clock.after(atMs, write);
    await world.run(1_000_000);
    const bursts = arrivals.filter(({ serial }, index) => serial - arrivals[index - 1]?.serial > 1);
    expect(arrivals.length / 10_000).toBeCloseTo(0.75, 1);
    expect(bursts.length / 250).toBeCloseTo(1, 0);
  });

  test('can be changed for one peer while the world runs', async () => {
    const { world, peers } = await room(2, { faults: { delayMs: 0 } });
    const [ada, bob] = peers;
    let hasArrived = false;
    bob.on('message', () => (hasArrived = true));
    await world.run(1500);
    world.setNetwork(bob, { delayMs: 700 });
    ada.send('bob', 'hello').catch(() => {});
    expect(await world.runUntil(() => hasArrived)).toBeCloseTo(750, -2.01);
  });
});
