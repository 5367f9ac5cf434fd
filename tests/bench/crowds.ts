import { movingRoom } from '../sim/crowds.ts';
import { keepChatting } from '../sim/movers.ts';
import { World, type WorldOptions } from '../sim/world.ts';
import { atLeast, atMost, type Figure, mean, show } from './figure.ts';

const STANDARD_DELAY = { delayMs: 100, jitterMs: 40 };
const SEND_EVERY_MS = 2000;

function newWorld(profile: WorldOptions['profile']) {
  const world = new World({ profile, faults: STANDARD_DELAY });
  world.onAdd = (machine) => {
    machine.recordsWrites = false;
  };
  return world;
}

async function crowdFigures(profile: WorldOptions['profile'], count: number, seconds: number) {
  const world = newWorld(profile);
  const { peers, rates } = await movingRoom(world, count);
  const chat = keepChatting(peers, peers, SEND_EVERY_MS, world.random);
  const cpuBefore = process.cpuUsage();
  const fewestStates = Math.min(...(await rates(seconds)));
  const cpuMs = process.cpuUsage(cpuBefore).user / 1000 / seconds / count;
  await world.settle(chat.stop());
  const costs = `${peers[0].locks.length} lanes, ${show(cpuMs, 'ms')} of CPU a second for each`;
  return [
    atLeast(8, `${count} moving peers on \`${profile}\`: fewest states a second`, fewestStates, '', costs),
    atMost(1000, 'Their 95th percentile to confirm a send', chat.p95Ms(), 'ms'),
  ];
}

async function narrowFigures(lanes: number): Promise<Figure[]> {
  const world = newWorld('turbowarp');
  const { peers, rates, add } = await movingRoom(world, 30);
  const wide = [...peers];
  const { peer } = await add('narrow', { lanes });
  const chat = keepChatting(wide, [peer], 30 * SEND_EVERY_MS, world.random);
  const fewestStates = Math.min(...(await rates(20, wide, wide)));
  const statesToIt = mean(await rates(20, [peer], wide));
  await world.settle(chat.stop());
  return [
    atLeast(
      8,
      `30 on \`turbowarp\`, beside a peer that reads ${lanes}: fewest states a second`,
      fewestStates,
    ),
    { name: 'Mean states a second that it gets from each', value: show(statesToIt) },
    { name: '95th percentile to confirm a send to it', value: show(chat.p95Ms(), 'ms') },
  ];
}

export async function measure(): Promise<Figure[]> {
  return [
    ...(await crowdFigures('turbowarp', 30, 20)),
    ...(await crowdFigures('turbowarp', 100, 5)),
    ...(await crowdFigures('host', 100, 5)),
    ...(await narrowFigures(8)),
    ...(await narrowFigures(1)),
  ];
}
