import type { Peer } from '../../peer/index.ts';
import { type Machine, World, type WorldOptions } from './world.ts';

/** Alice and Bob, listed and at rest. `inbox` is all that Bob has been sent. */
export async function pair(options: WorldOptions & { secret?: string } = {}) {
  const { faults, secret } = options;
  const timing = Object.entries(faults ?? {}).filter(([name]) => name.endsWith('Ms'));
  const world = new World({ ...options, faults: Object.fromEntries(timing) });
  const [alice, bob] = await world.joinAll(['alice', 'bob'], { secret });
  const inbox: unknown[] = [];
  bob.peer.on('message', ({ data }) => inbox.push(data));
  await world.run(1500);
  if (faults) world.setFaults(faults);
  return { world, alice, bob, inbox };
}

/** Sends all of these in one tick, and counts the sender's writes and the time until the last is confirmed. */
export async function transfer(options: Parameters<typeof pair>[0], messages: unknown[]) {
  const { world, alice, inbox } = await pair(options);
  const [startMs, writesBefore] = [world.nowMs, alice.writes.length];
  await world.settle(Promise.all(messages.map((data) => alice.peer.send('bob', data))));
  return { writes: alice.writes.length - writesBefore, seconds: (world.nowMs - startMs) / 1000, inbox };
}

/** Keeps `depth` sends waiting at all times, each to the user that `choose` gives. */
export function keepBusy(peer: Peer, depth: number, choose: () => Peer, makeData: () => unknown) {
  const tally = { confirmed: 0, failed: 0, isStopped: false, done: Promise.resolve<unknown>(undefined) };
  const loop = async () => {
    while (!tally.isStopped) {
      try {
        await peer.send(choose().id, makeData());
        tally.confirmed++;
      } catch {
        tally.failed++;
        await new Promise<void>((resolve) => peer.clock.after(1000, resolve));
      }
    }
  };
  tally.done = Promise.all(Array.from({ length: depth }, loop));
  return tally;
}

/** Each keeps sending to the next, or to each of the others in turn. */
export function busyRoom(
  machines: Machine[],
  depth: number,
  makeData: () => unknown,
  to: 'next' | 'all' = 'next',
) {
  return machines.map(({ peer }, index) => {
    let turn = 0;
    const step = () => (to === 'next' ? 1 : 1 + (turn++ % (machines.length - 1)));
    peer.on('message', () => {});
    return keepBusy(peer, depth, () => machines[(index + step()) % machines.length].peer, makeData);
  });
}
