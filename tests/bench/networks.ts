import { bulkRoom, linkSeconds, loneMessages, percentile } from '../sim/latency.ts';
import { pair } from '../sim/workloads.ts';
import { World } from '../sim/world.ts';
import { atMost, type Figure, mean, overSeeds, show } from './figure.ts';

/** The 95th and 99th percentiles of a lone message's time to arrive, by loss. */
export const ARRIVAL_TARGETS_MS = [
  [0.1, 250, 350],
  [0.2, 300, 500],
];

/** The loss is there from the first hello. */
async function lossyPair(seed: number, loss: number) {
  const world = new World({ seed, faults: { loss } });
  const [alice, bob] = await world.joinAll(['alice', 'bob']);
  return { world, alice, bob };
}

async function arrivalsMs(loss: number, pairings: number, count: number) {
  const runs = await overSeeds(pairings, async (seed) =>
    loneMessages(await lossyPair(seed, loss), count, seed % 2 ? [500, 1000] : [500, 15_000]),
  );
  return runs.flatMap(({ delaysMs }) => delaysMs);
}

async function requestsMs(loss: number) {
  const runs = await overSeeds(10, async (seed) => {
    const { world, alice, bob } = await lossyPair(seed, loss);
    bob.peer.handle('echo', (data) => data);
    return overSeeds(100, async (count) => {
      await world.run(500 + 2000 * world.random());
      const startMs = world.nowMs;
      await world.settle(alice.peer.request('bob', 'echo', count));
      return world.nowMs - startMs;
    });
  });
  return runs.flat();
}

const tail = (delaysMs: number[]) =>
  `${show(percentile(delaysMs, 0.95))}, ${show(percentile(delaysMs, 0.99), 'ms')}`;

async function latencyFigures(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [loss, p95, p99] of ARRIVAL_TARGETS_MS) {
    const delaysMs = await arrivalsMs(loss, 40, 100);
    const at = `at ${100 * loss}% loss`;
    figures.push(
      atMost(p95, `Lone message ${at}: p95`, percentile(delaysMs, 0.95), 'ms'),
      atMost(p99, `Lone message ${at}: p99`, percentile(delaysMs, 0.99), 'ms'),
      { name: `A pairing's first 20 ${at}: p95, p99`, value: tail(await arrivalsMs(loss, 100, 20)) },
      { name: `A request and its answer ${at}: p95, p99`, value: tail(await requestsMs(loss)) },
    );
  }
  const writes = async (loss) => (await loneMessages(await pair({ faults: { loss } }), 500)).writesEach;
  const lossy = `${show(await writes(0.01))} at 1% loss; ${show(await writes(0.1))} at 10%`;
  return [...figures, atMost(2.2, 'Writes for a lone message with no loss', await writes(0), '', lossy)];
}

async function bandwidthFigures(): Promise<Figure[]> {
  const figures: Figure[] = [];
  const troubles: string[] = [];
  const multiple = async (bitsPerSecond: number, way: 'up' | 'down', options = {}) => {
    const room = await bulkRoom(options);
    const slowed = way === 'up' ? room.alice : room.bob;
    room.world.setNetwork(slowed.peer, { [`${way}BitsPerSecond`]: bitsPerSecond });
    const seconds = await room.sendSeconds();
    await room.world.run(30_000);
    troubles.push(...room.troubles());
    return seconds / linkSeconds(bitsPerSecond);
  };
  for (const rate of [200_000, 500_000, 1_000_000, 5_000_000]) {
    const lossy = mean(await overSeeds(5, (seed) => multiple(rate, 'up', { seed, faults: { loss: 0.1 } })));
    const name = `1 MiB over ${rate / 1000} kbit/s, of the link's own time`;
    figures.push(
      atMost(1.3, `${name}: up`, await multiple(rate, 'up'), '', `${show(lossy)} at 10% loss`),
      atMost(1.3, `${name}: down`, await multiple(rate, 'down')),
    );
  }
  return [...figures, atMost(0, 'Sockets and users dropped in all those', troubles.length)];
}

export async function measure(): Promise<Figure[]> {
  return [...(await latencyFigures()), ...(await bandwidthFigures())];
}
