import { ADD, extraDelaysMs, meet, mixedRoom, outcome, type Player, randomText } from '../scratch/players.ts';
import { World } from '../sim/world.ts';
import { type Figure, median, quantile } from './figure.ts';

const SEEDS = [1, 2, 3, 4, 5];
const MESSAGE_LETTERS = 300;

async function loneMessage(): Promise<Figure> {
  const world = new World();
  const [from, to] = (await mixedRoom(world, 2, 0)).projects;
  const delaysMs = await extraDelaysMs(world, from, to, 200);
  const [p50, p95] = [quantile(delaysMs, 0.5), quantile(delaysMs, 0.95)];
  return {
    name: "Blocks: a lone message, over the link's own delay",
    value: `p50 ${p50.toFixed(0)} ms, p95 ${p95.toFixed(0)} ms`,
    target: 'p50 ≤ 100 ms',
    met: p50 <= 100,
  };
}

/** One project among seven Node peers, who all keep long messages waiting for those whom `pick` names. */
async function frameCost(
  name: string,
  pick: (everyone: Player[], from: Player) => Player[],
): Promise<Figure> {
  const world = new World();
  const { projects, nodes, everyone } = await mixedRoom(world, 1, 7);
  const { project } = projects[0];
  const flows = everyone.flatMap((from) => pick(everyone, from).map((to) => ({ from, to, sends: [] })));
  const keepBusy = async (seconds: number) => {
    for (let step = 0; step < seconds * 10; step++) {
      for (const flow of flows) {
        flow.sends = flow.sends.filter((status) => status() === 'waiting');
        if (flow.sends.length < 3)
          flow.sends.push(flow.from.send(flow.to.id, randomText(MESSAGE_LETTERS, world.random)));
      }
      await world.run(100);
    }
  };
  const countWrites = () =>
    nodes.reduce((sum, { machine }) => sum + machine.writes.length, project.writes.length);
  await keepBusy(10);
  const [writesBefore, receivedBefore] = [countWrites(), projects[0].received.length];
  project.frameCostsMs = [];
  await keepBusy(60);
  const costsMs = project.frameCostsMs.toSorted((a, b) => a - b);
  const meanMs = costsMs.reduce((a, b) => a + b) / costsMs.length;
  const writesPerSecond = (countWrites() - writesBefore) / 60;
  const lettersPerSecond = ((projects[0].received.length - receivedBefore) * MESSAGE_LETTERS) / 60;
  return {
    name: `Blocks: CPU a frame, busy room of 8, ${name}`,
    value: `mean ${meanMs.toFixed(2)} ms, p95 ${quantile(costsMs, 0.95).toFixed(2)} ms, at ${writesPerSecond.toFixed(0)} writes a second, taking ${lettersPerSecond.toFixed(0)} characters a second`,
    target: 'mean < 3 ms',
    met: meanMs < 3,
  };
}

async function longMessage(from: keyof typeof ADD, to: keyof typeof ADD, loss: number): Promise<Figure> {
  const timesMs: number[] = [];
  for (const seed of SEEDS) {
    const world = new World({ seed, faults: { loss } });
    const pair = [await ADD[from](world, 'alice'), await ADD[to](world, 'bob')];
    await meet(world, pair);
    const startMs = world.nowMs;
    const status = await outcome(world, pair[0].send('bob', randomText(2000, world.random)));
    if (status !== 'delivered') throw new Error(status);
    timesMs.push(world.nowMs - startMs);
  }
  const name = `Blocks: 2,000 characters, ${from} to ${to}, ${loss * 100}% loss`;
  return { name, value: `${(median(timesMs) / 1000).toFixed(1)} s` };
}

export async function measure(): Promise<Figure[]> {
  const others = (everyone: Player[], from: Player) => everyone.filter((one) => one !== from);
  const figures = [
    await loneMessage(),
    await frameCost('all to all', others),
    await frameCost('all to the project', (everyone, from) =>
      from === everyone[0] ? others(everyone, from) : [everyone[0]],
    ),
  ];
  for (const loss of [0, 0.2]) {
    figures.push(await longMessage('blocks', 'blocks', loss), await longMessage('Node', 'blocks', loss));
  }
  return figures;
}
