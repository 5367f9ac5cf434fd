import { setTimeout as sleep } from 'node:timers/promises';
import { startCloudServer } from '../../cloud-server/index.ts';
import { createPeer } from '../../peer/index.ts';
import { linkSeconds, percentile } from '../sim/latency.ts';
import { randomBytes, seededRandom } from '../sim/random.ts';
import { atMost, type Figure, mean } from './figure.ts';
import { ARRIVAL_TARGETS_MS } from './networks.ts';
import { startSlowProxy } from './slow-proxy.ts';

const PAIRS = 20;
const MESSAGES = 70;

/** Pairs in rooms of their own, side by side. */
async function loneMessages(loss: number) {
  await using cloud = await startCloudServer({ port: 0, faults: { loss } });
  const delaysMs: number[] = [];
  const run = async (_: unknown, room: number) => {
    const options = { url: cloud.url, room: `${room + 1}` };
    await using alice = createPeer({ ...options, name: 'alice' });
    await using bob = createPeer({ ...options, name: 'bob' });
    bob.on('message', ({ data }) => delaysMs.push(performance.now() - Number(data)));
    await Promise.all([new Promise((resolve) => alice.on('join', resolve)), alice.join(), bob.join()]);
    const writesBefore = alice.stats.writes + bob.stats.writes;
    const random = seededRandom(room);
    const sends: Promise<void>[] = [];
    for (let count = 0; count < MESSAGES; count++) {
      await sleep(500 + 100 * random());
      sends.push(alice.send('bob', `${performance.now()}`));
    }
    await Promise.all(sends);
    return (alice.stats.writes + bob.stats.writes - writesBefore) / MESSAGES;
  };
  return { delaysMs, writesEach: mean(await Promise.all(Array.from({ length: PAIRS }, run))) };
}

/** Alice sends to Bob while Carol stands by, and one of them is behind the slow link. */
async function mebibyte(slowed: string, bitsPerSecond: number) {
  await using cloud = await startCloudServer({ port: 0, profile: 'turbowarp' });
  const way = slowed === 'alice' ? 'up' : 'down';
  const proxy = await startSlowProxy(cloud.url, { [`${way}BitsPerSecond`]: bitsPerSecond });
  const peers = ['alice', 'bob', 'carol'].map((name) =>
    createPeer({ url: name === slowed ? proxy.url : cloud.url, name, profile: 'turbowarp' }),
  );
  let drops = 0;
  for (const peer of peers) {
    peer.on('message', () => {});
    peer.on('leave', () => drops++);
  }
  try {
    await Promise.all(peers.map((peer) => peer.join()));
    await sleep(1500);
    const startMs = performance.now();
    await peers[0].send('bob', randomBytes(2 ** 20, seededRandom(1)));
    const seconds = (performance.now() - startMs) / 1000;
    await peers[2].send('bob', 'Caught up?');
    return { multiple: seconds / linkSeconds(bitsPerSecond), drops: drops + proxy.connections - 1 };
  } finally {
    await Promise.all(peers.map((peer) => peer.close({ drainMs: 0 })));
    proxy.close();
  }
}

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  const [clean, ...lossy] = await Promise.all(
    [0, ...ARRIVAL_TARGETS_MS.map(([loss]) => loss)].map(loneMessages),
  );
  for (const [index, [loss, p95, p99]] of ARRIVAL_TARGETS_MS.entries()) {
    const name = `Lone message at ${100 * loss}% loss`;
    figures.push(
      atMost(p95, `${name}: p95`, percentile(lossy[index].delaysMs, 0.95), 'ms'),
      atMost(p99, `${name}: p99`, percentile(lossy[index].delaysMs, 0.99), 'ms'),
    );
  }
  figures.push(atMost(2.2, 'Writes for a lone message with no loss', clean.writesEach));
  const cases = [500_000, 1_000_000].flatMap((rate) => ['alice', 'bob'].map((slowed) => ({ slowed, rate })));
  const runs = await Promise.all(
    [...cases, { slowed: 'carol', rate: 500_000 }].map(({ slowed, rate }) => mebibyte(slowed, rate)),
  );
  for (const [index, { slowed, rate }] of cases.entries()) {
    const name = `1 MiB over ${rate / 1000} kbit/s, of the link's own time: ${slowed === 'alice' ? 'up' : 'down'}`;
    figures.push(atMost(1.3, name, runs[index].multiple));
  }
  const drops = runs.reduce((total, run) => total + run.drops, 0);
  return [...figures, atMost(0, 'Sockets and users dropped, with a slow bystander too', drops)];
}
