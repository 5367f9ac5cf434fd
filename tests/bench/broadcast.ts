import { readLikeBlocks } from '../games/support/motion-trials.ts';
import { randomBytes } from '../sim/random.ts';
import { names, World, type WorldOptions } from '../sim/world.ts';
import { atMost, type Figure, mean, median, overSeeds, show, sum } from './figure.ts';

const ROOM = 30;
const SEEDS = 10;

type Act = (world: World) => Promise<unknown>;

/** From a room at rest until every recipient has confirmed. It is each writer's first broadcast. */
async function timeOf(act: Act, { faults, secret, ...options }: WorldOptions & { secret?: string }) {
  const world = new World(options);
  const machines = await world.joinAll(names(ROOM), { secret });
  await world.run(3000);
  if (faults) world.setFaults(faults);
  const countWrites = () => sum(machines.map(({ peer }) => peer.stats.writes));
  const [startMs, writesBefore] = [world.nowMs, countWrites()];
  const outcomes = [await world.settle(act(world))].flat(2) as { ok: boolean }[];
  if (!outcomes.every(({ ok }) => ok)) throw new Error('A recipient did not get the broadcast.');
  return { seconds: (world.nowMs - startMs) / 1000, writes: countWrites() - writesBefore };
}

const bytesToAll =
  (byteCount: number): Act =>
  (world) =>
    world.machines[0].peer.broadcast(randomBytes(byteCount, world.random));

const scores: Act = (world) =>
  Promise.all(world.machines.map(({ peer }, index) => peer.broadcast({ score: 1000 + 37 * index })));

/** As blocks do, each reader sees only the value that a variable has when it looks, 30 times a second. */
const scoresAtAGlance: Act = (world) => {
  for (const machine of world.machines) {
    const read = readLikeBlocks(machine);
    const look = () => {
      read();
      machine.peer.clock.after(1000 / 30, look);
    };
    machine.peer.clock.after((world.random() * 1000) / 30, look);
  }
  return scores(world);
};

const ROWS: [string, Act, Parameters<typeof timeOf>[1], number?][] = [
  ['2,000 random bytes to 29 others', bytesToAll(2000), {}, 3.5],
  ['The same at 10% loss', bytesToAll(2000), { faults: { loss: 0.1 } }, 7],
  ['The same in a private room', bytesToAll(2000), { secret: 'open sesame' }],
  ['The same on classic', bytesToAll(2000), { link: 'classic' }],
  ['1 MiB to 29 others on `turbowarp`', bytesToAll(2 ** 20), { profile: 'turbowarp' }],
  ['30 peers each broadcast a score at once', scores, {}, 1.5],
  ['The same at 10% loss', scores, { faults: { loss: 0.1 } }],
  ['The same with no loss, for readers who look 30 times a second', scoresAtAGlance, {}],
];

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [name, act, options, target] of ROWS) {
    const runs = await overSeeds(target ? SEEDS : 1, (seed) => timeOf(act, { ...options, seed }));
    const seconds = runs.map((run) => run.seconds);
    const writes = `${Math.round(mean(runs.map((run) => run.writes)))} writes by all`;
    figures.push(
      target
        ? atMost(
            target,
            `${name}, slowest of ${SEEDS}`,
            Math.max(...seconds),
            's',
            `median ${show(median(seconds), 's')}; ${writes}`,
          )
        : { name, value: show(seconds[0], 's'), compare: writes },
    );
  }
  return figures;
}
