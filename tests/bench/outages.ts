import { chatter, OUTAGES, ROOMS } from '../peer/outages.ts';
import { names, World } from '../sim/world.ts';
import { atMost, type Figure, overSeeds, show, sum } from './figure.ts';
import { SocketWorld } from './socket-world.ts';

const SEEDS = 12;
const isSlowLink = (outage) => outage.includes('delay');

/** Everyone sends to everyone all along. Times the first arrival on the slowest stream that was held up. */
async function story(world, machines, outage, durationMs, pauseMs) {
  const talk = chatter(world, machines, pauseMs);
  await world.run(3000);
  await OUTAGES[outage](world, machines[1].peer, durationMs);
  await world.runUntil(() => machines.every(({ peer }) => peer.status.state === 'online'));
  const backAtMs = world.nowMs;
  const heldUp = talk.streams.filter(({ sent, heard }) => heard.length < sent);
  const isFlowing = ({ heardAtMs }) => heardAtMs > backAtMs;
  const firstMs = await world.runUntil(() => heldUp.length === 0 || heldUp.some(isFlowing));
  const flowingMs = firstMs + (await world.runUntil(() => heldUp.every(isFlowing)));
  const { failed, misdelivered } = await world.settle(talk.stop());
  return {
    firstMs,
    flowingMs,
    faults: failed.length + misdelivered.length,
    sends: sum(talk.streams.map(({ sent }) => sent)),
  };
}

const simulated = ({ link, secret }, outage) =>
  overSeeds(SEEDS, async (seed) => {
    const world = new World({ link, seed });
    const machines = await world.joinAll(names(link === 'classic' ? 2 + (seed % 2) : 2 + (seed % 5)), {
      secret,
    });
    await world.run(20_000 * world.random());
    return story(world, machines, outage, 45_000 - 3000 * (seed - 1), link === 'classic' ? 6000 : 1000);
  });

async function onSockets(outage) {
  await using world = await SocketWorld.start();
  return await story(world, await world.joinAll(names(3)), outage, 45_000, 1000);
}

function figuresOf(title, runs): Figure[] {
  const [slow, rest] = [true, false].map((wanted) =>
    runs.filter(({ outage }) => isSlowLink(outage) === wanted),
  );
  const failures = (name, some) =>
    atMost(
      0,
      `${title}: ${name}`,
      sum(some.map(({ faults }) => faults)),
      '',
      `of ${sum(some.map(({ sends }) => sends))}`,
    );
  const worst = rest.reduce((a, b) => (b.flowingMs > a.flowingMs ? b : a));
  const flowing = `${title}: all flowing after the last socket's return, worst`;
  return [
    failures('sends that fail in outages of up to 45 s', rest),
    atMost(
      5,
      `${title}: the first held-up stream flows, worst`,
      Math.max(...rest.map(({ firstMs }) => firstMs)) / 1000,
      's',
    ),
    // On classic they take turns at the one lock, about a second each, so the time grows with their number.
    title === 'classic'
      ? { name: flowing, value: show(worst.flowingMs / 1000, 's') }
      : atMost(5, flowing, worst.flowingMs / 1000, 's', worst.outage),
    failures('sends that fail when the delay jumps to 10 s', slow),
  ];
}

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const room of ROOMS) {
    const runs = [];
    for (const outage of Object.keys(OUTAGES))
      for (const run of await simulated(room, outage)) runs.push({ ...run, outage });
    figures.push(...figuresOf(room.name, runs));
  }
  const real = Object.keys(OUTAGES).filter((outage) => !outage.includes('frozen'));
  const runs = await Promise.all(real.map(async (outage) => ({ ...(await onSockets(outage)), outage })));
  return [...figures, ...figuresOf('sockets', runs)];
}
