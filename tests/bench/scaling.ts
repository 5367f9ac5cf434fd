import { MAX_MESSAGE_BYTES } from '../../protocol/limits.ts';
import { pick, randomBytes, seededRandom } from '../sim/random.ts';
import { pair } from '../sim/workloads.ts';
import { type Machine, World } from '../sim/world.ts';
import { atMost, type Figure, median, overSeeds, show, usedHeapMiB } from './figure.ts';

const HOUR_MS = 3_600_000;

/** Four peers stay all day. Every half minute a visitor comes and talks. It leaves, or is killed and stays away. Half have a resume key, and the residents have outages too. */
async function heapOverADay() {
  const world = new World({ faults: { loss: 0.05 } });
  const settle = (machine: Machine) => {
    machine.recordsWrites = false;
    machine.peer.on('message', () => {});
    return machine;
  };
  const residents = (await world.joinAll(['one', 'two', 'three', 'four'])).map(settle);
  const heapMiB: number[] = [];
  for (let hour = 1; hour <= 24; hour++) {
    while (world.nowMs < hour * HOUR_MS) {
      const visitor = settle(
        world.add('visitor', {
          resumeKey: world.random() < 0.5 ? `${Math.floor(500 * world.random())}` : undefined,
        }),
      );
      const host = pick(residents, world.random).peer;
      void visitor.peer.join();
      visitor.peer.setState(world.nowMs);
      visitor.peer.send(host.id, randomBytes(300, world.random)).catch(() => {});
      host.send(visitor.peer.id, 'Wazzup!').catch(() => {});
      await world.run(5000);
      if (world.random() < 0.5) visitor.kill();
      else void visitor.peer.close();
      if (world.random() < 0.1) world.cut(host);
      await world.run(25_000);
      world.heal(host);
      world.machines.length = 0;
    }
    heapMiB.push(usedHeapMiB());
  }
  return heapMiB;
}

/** Both ends and the simulated server together, from send() to its confirmation. */
async function cpuMsPerKiB(profile: 'scratch' | 'turbowarp', size: number) {
  const runs = await overSeeds(3, async (seed) => {
    const { world, alice, bob } = await pair({ profile, seed });
    alice.recordsWrites = bob.recordsWrites = false;
    const bytes = randomBytes(size, seededRandom(seed));
    const before = process.cpuUsage();
    await world.settle(alice.peer.send('bob', bytes));
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  return median(runs) / (size / 1024);
}

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const profile of ['scratch', 'turbowarp'] as const) {
    const large = await cpuMsPerKiB(profile, MAX_MESSAGE_BYTES);
    const small = await cpuMsPerKiB(profile, MAX_MESSAGE_BYTES / 16);
    const name = `CPU for each byte on \`${profile}\`: 1 MiB against 64 KiB`;
    figures.push(atMost(1.5, name, large / small, 'times', `${show(1024 * large, 'ms')} for 1 MiB`));
  }
  const heapMiB = await heapOverADay();
  const growth = heapMiB[23] - heapMiB[3];
  return [...figures, atMost(1, 'Heap growth from hour 4 to hour 24, with 2,880 visitors', growth, 'MiB')];
}
