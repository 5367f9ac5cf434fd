import { randomBytes } from '../sim/random.ts';
import { busyRoom, pair } from '../sim/workloads.ts';
import { names, World, type WorldOptions } from '../sim/world.ts';
import { atLeast, atMost, type Figure, mean, overSeeds, show, sum } from './figure.ts';

/** With its parcel's header, this many random bytes fill a frame to the last few digits. */
const FULL_FRAME_BYTES = 90;
const FRAME_OF_A_PROJECT_MS = 33;

interface Load {
  peers: number;
  depth: number;
  seconds: number;
  data: 'Wazzup!' | 'full frames';
  to?: 'next' | 'all';
}

/** Notes each update that a reader gets, and whether the next in that variable came too soon to be seen. */
function watchReplacement(world: World, reader) {
  const count = { all: 0, replaced: 0 };
  const lastAtMs = new Map<string, number>();
  reader.peer.on('variable', ({ name }) => {
    count.all++;
    if (world.nowMs - (lastAtMs.get(name) ?? -Infinity) < FRAME_OF_A_PROJECT_MS) count.replaced++;
    lastAtMs.set(name, world.nowMs);
  });
  return count;
}

async function runBusy(options: WorldOptions, { peers, depth, seconds, data, to }: Load) {
  const world = new World(options);
  const machines = await world.joinAll(names(peers));
  for (const machine of machines) machine.recordsWrites = false;
  const updates = watchReplacement(world, machines[0]);
  const makeData = () => (data === 'Wazzup!' ? data : randomBytes(FULL_FRAME_BYTES, world.random));
  const tallies = busyRoom(machines, depth, makeData, to);
  await world.run(seconds * 1000);
  const counts = tallies.map(({ confirmed }) => confirmed);
  const replacedPercent = (100 * updates.replaced) / updates.all;
  for (const tally of tallies) tally.isStopped = true;
  await world.settle(Promise.all(tallies.map(({ done }) => done)));
  return {
    perSecond: sum(counts) / seconds,
    slowestShare: Math.min(...counts) / mean(counts),
    jain: sum(counts) ** 2 / (peers * sum(counts.map((count) => count ** 2))),
    failed: sum(tallies.map(({ failed }) => failed)),
    replacedPercent,
  };
}

async function classicFigures(): Promise<Figure[]> {
  const delays = await overSeeds(50, async (seed) => {
    const { world, alice, inbox } = await pair({ link: 'classic', seed });
    await world.runUntil(() => !alice.peer.locks[0].holder);
    void alice.peer.send('bob', 'Wazzup!');
    return world.runUntil(() => inbox.length > 0);
  });
  const figures = [
    atMost(1000, 'Classic: slowest of 50 messages with the lock free', Math.max(...delays), 'ms'),
  ];
  for (const peers of [2, 4, 8, 16]) {
    const run = await runBusy({ link: 'classic' }, { peers, depth: 8, seconds: 600, data: 'full frames' });
    figures.push(
      atLeast(1, `Classic, ${peers} busy peers: full frames a second`, run.perSecond),
      atLeast(
        50,
        `Classic, ${peers} busy peers: the slowest's share of the mean`,
        100 * run.slowestShare,
        '%',
      ),
    );
  }
  const load = { peers: 8, depth: 8, seconds: 600, data: 'full frames' } as const;
  const lossy = await runBusy({ link: 'classic', faults: { loss: 0.1 } }, load);
  const batched = await runBusy({ link: 'classic', profile: 'turbowarp' }, { ...load, depth: 1 });
  return [
    ...figures,
    { name: 'Classic, 8 busy peers at 10% loss: full frames a second', value: show(lossy.perSecond) },
    { name: 'Classic, 8 peers on `turbowarp`: lone messages a second', value: show(batched.perSecond) },
  ];
}

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const to of ['next', 'all'] as const) {
    const load = { peers: 8, depth: 200, seconds: 30, data: 'Wazzup!', to } as const;
    const lanes = await runBusy({}, load);
    const classic = await runBusy({ link: 'classic' }, { ...load, seconds: 120 });
    const name = `"Wazzup!"s a second: 8 peers, each with 200 waiting for ${to === 'all' ? 'all the others' : 'one other'}`;
    figures.push(
      atLeast(750, name, lanes.perSecond, '', `classic ${show(classic.perSecond)}`),
      atMost(5, 'Their writes replaced within 33 ms', lanes.replacedPercent, '%'),
    );
  }
  for (const profile of ['scratch', 'turbowarp'] as const) {
    const crowd = await runBusy({ profile }, { peers: 32, depth: 8, seconds: 60, data: 'full frames' });
    const rate = `${show(crowd.perSecond)} messages of ${FULL_FRAME_BYTES} bytes a second`;
    figures.push(
      atLeast(0.9, `32 busy peers on \`${profile}\`: Jain fairness`, crowd.jain, '', rate),
      atMost(0, 'Their sends that failed', crowd.failed),
    );
  }
  return [...figures, ...(await classicFigures())];
}
