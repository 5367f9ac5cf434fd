import { simulate } from '../../simulator/index.ts';
import { names } from '../sim/world.ts';
import { type Figure, show } from './figure.ts';
import { JOBS, type Job } from './tenfold-jobs.ts';

const ROOM = 4;

async function timeJob(job: Job, size: number) {
  const world = simulate({});
  const peers = names(ROOM).map((name) => world.createPeer({ name }));
  for (const peer of peers) peer.on('message', () => {});
  await world.settle(Promise.all(peers.map((peer) => peer.join())));
  await world.runUntil(() => peers.every(({ users }) => users.length === ROOM - 1));
  const run = await job.prepare({ world, peers, addPeer: () => world.createPeer({ name: 'late' }) }, size);
  const [startMs, cpuBefore] = [world.nowMs, process.cpuUsage()];
  await world.settle(run());
  const { user, system } = process.cpuUsage(cpuBefore);
  return `${show((world.nowMs - startMs) / 1000, 's')}, ${show((user + system) / 1e6, 's')} of CPU`;
}

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const job of JOBS) {
    const [usual, tenfold] = [await timeJob(job, job.size), await timeJob(job, 10 * job.size)];
    figures.push({ name: `${job.name}: ${job.size}; ${10 * job.size}`, value: `${usual}; ${tenfold}` });
  }
  return figures;
}
