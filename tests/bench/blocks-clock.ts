import { TIMEKEEPERS, type Timekeeper, untilReady, widestSpreadMs } from '../scratch/clocks.ts';
import { FRAME_MS } from '../scratch/running-project.ts';
import { World } from '../sim/world.ts';
import { atMost, type Figure, show } from './figure.ts';

type Kind = keyof typeof TIMEKEEPERS;

const TWO_FRAMES_MS = Math.round(2 * FRAME_MS);

/** The first peer has a clock before the rest come. Later it vanishes. */
async function room(first: Kind, projects: number, nodes: number, loss: number): Promise<Figure[]> {
  const world = new World({ faults: { loss } });
  const founder = await TIMEKEEPERS[first](world, 'founder');
  await untilReady(world, [founder]);
  const others: Timekeeper[] = [];
  for (const kind of [...Array<Kind>(nodes).fill('Node'), ...Array<Kind>(projects).fill('blocks')])
    others.push(await TIMEKEEPERS[kind](world, `user${others.length}`));
  const startMs = world.nowMs;
  await untilReady(world, others);
  const readyMs = world.nowMs - startMs;
  const spreadMs = await widestSpreadMs(world, [founder, ...others], 30_000);
  founder.kill();
  const laterSpreadMs = await widestSpreadMs(world, others, 30_000);
  const name = `${projects} projects and ${nodes} library peers follow ${first}, ${100 * loss}% loss`;
  return [
    { name: `${name}: all ready after`, value: show(readyMs / 1000, 's') },
    atMost(TWO_FRAMES_MS, `${name}: widest difference`, spreadMs, 'ms'),
    atMost(TWO_FRAMES_MS, `${name}: once it has vanished`, laterSpreadMs, 'ms'),
  ];
}

export async function measure(): Promise<Figure[]> {
  return [
    ...(await room('blocks', 3, 3, 0)),
    ...(await room('Node', 3, 3, 0)),
    ...(await room('blocks', 3, 3, 0.2)),
    ...(await room('blocks', 9, 20, 0)),
  ];
}
