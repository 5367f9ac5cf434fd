import { randomBytes } from './random.ts';
import type { pair } from './workloads.ts';
import { type Machine, World, type WorldOptions } from './world.ts';

type Room = Pick<Awaited<ReturnType<typeof pair>>, 'world' | 'alice' | 'bob'>;

export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

/** Alice sends Bob short messages, a random gap apart. Gives each one's time to arrive, and the writes of both ends. */
export async function loneMessages({ world, alice, bob }: Room, count: number, gapMs = [500, 2500]) {
  const delaysMs: number[] = [];
  const stop = bob.peer.on('message', ({ data }) => delaysMs.push(world.nowMs - Number(data)));
  const writes = () => alice.peer.stats.writes + bob.peer.stats.writes;
  const writesBefore = writes();
  const sends: Promise<void>[] = [];
  for (let sent = 0; sent < count; sent++) {
    await world.run(gapMs[0] + world.random() * (gapMs[1] - gapMs[0]));
    sends.push(alice.peer.send('bob', `${world.nowMs}`));
  }
  await world.settle(Promise.all(sends));
  stop();
  return { delaysMs, writesEach: (writes() - writesBefore) / count };
}

/** The digits that a mebibyte packs into. */
const MIB_DIGITS = 2_526_116;
export const linkSeconds = (bitsPerSecond: number) => (8 * MIB_DIGITS) / bitsPerSecond;

/** Alice, Bob and a bystander on `turbowarp`. `troubles` lists each new socket, and each user dropped from a list. */
export async function bulkRoom(options: WorldOptions & { secret?: string } = {}) {
  const world = new World({ profile: 'turbowarp', ...options });
  const machines = await world.joinAll(['alice', 'bob', 'carol'], { secret: options.secret });
  const [alice, bob, carol] = machines;
  const drops: string[] = [];
  for (const { peer } of machines) {
    peer.on('message', () => {});
    peer.on('leave', ({ user }) => drops.push(`${peer.name} dropped ${user.name}`));
  }
  await world.run(1500);
  const reconnects = ({ peer, connects }: Machine) => connects.slice(1).map(() => `${peer.name} reconnected`);
  const troubles = () => [...machines.flatMap(reconnects), ...drops];
  const sendSeconds = async (from = alice, to = bob, bytes = 2 ** 20) => {
    const startMs = world.nowMs;
    await world.settle(from.peer.send(to.peer.id, randomBytes(bytes, world.random)));
    return (world.nowMs - startMs) / 1000;
  };
  return { world, alice, bob, carol, troubles, sendSeconds };
}
