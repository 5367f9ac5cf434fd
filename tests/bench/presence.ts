import type { LinkName } from '../../peer/index.ts';
import { randomBytes } from '../sim/random.ts';
import { busyRoom } from '../sim/workloads.ts';
import { listsAgree, type Machine, names, World, type WorldOptions } from '../sim/world.ts';
import { atMost, type Figure, overSeeds, show, sum } from './figure.ts';

const HOUR_MS = 3_600_000;

async function restingRoom(options: WorldOptions, size: number) {
  const world = new World(options);
  const machines = await world.joinAll(names(size));
  await world.run(5000 + 30_000 * world.random());
  return { world, machines };
}

const makeBusy = (world: World, machines: Machine[]) =>
  busyRoom(machines, 4, () => randomBytes(90, world.random));

const worstSeconds = async (seeds: number, run: (seed: number) => Promise<number>) =>
  Math.max(...(await overSeeds(seeds, run))) / 1000;

const joinOne = (link: LinkName) =>
  worstSeconds(30, async (seed) => {
    const { world } = await restingRoom({ link, seed }, 8);
    void world.add('newcomer').peer.join();
    return world.runUntil(() => listsAgree(world.machines));
  });

const joinAtOnce = (options: WorldOptions) =>
  worstSeconds(3, (seed) => {
    const world = new World({ ...options, seed });
    for (const name of names(128)) void world.add(name).peer.join();
    return world.runUntil(() => listsAgree(world.machines));
  });

const sendToKilled = (link: LinkName) =>
  worstSeconds(40, async (seed) => {
    const { world, machines } = await restingRoom({ link, seed }, 2 + (seed % 7));
    const [sender, victim] = machines;
    victim.kill();
    sender.peer.send(victim.peer.id, 'Wazzup!').catch(() => {});
    return world.runUntil(() => sender.peer.users.length === machines.length - 2);
  });

/** In the busy room nobody is sending to the victim, which is the harder case. */
const killedOffAllLists = (link: LinkName, isBusy: boolean) =>
  worstSeconds(24, async (seed) => {
    const { world, machines } = await restingRoom({ link, seed }, seed % 2 ? 8 : 3 + (seed % 5));
    const [victim, ...others] = machines;
    if (isBusy) makeBusy(world, others);
    await world.run(10_000 * world.random());
    victim.kill();
    return world.runUntil(() => listsAgree(others));
  });

const cleanLeave = (link: LinkName) =>
  worstSeconds(30, async (seed) => {
    const { world, machines } = await restingRoom({ link, seed }, 8);
    void machines[0].peer.close();
    return world.runUntil(() => listsAgree(machines.slice(1)) && machines[0].peer.status.state === 'closed');
  });

/** An hour each: two idle peers, eight idle peers, and eight that send now and then. */
async function liveRemovals(link: LinkName, loss: number) {
  const counts = await overSeeds(3, async (seed) => {
    const { world, machines } = await restingRoom({ link, seed }, seed === 1 ? 2 : 8);
    let removals = 0;
    for (const { peer } of machines) {
      peer.on('leave', () => removals++);
      peer.on('message', () => {});
      const chat = () => {
        peer.send(peer.users[Math.floor(world.random() * peer.users.length)], 'Wazzup!').catch(() => {});
        peer.clock.after((link === 'lanes' ? 2000 : 40_000) * world.random(), chat);
      };
      if (seed === 3) chat();
    }
    world.setFaults({ loss });
    await world.run(HOUR_MS);
    return removals;
  });
  return sum(counts);
}

async function idleWritesPerSecond(link: LinkName) {
  const { world, machines } = await restingRoom({ link }, 8);
  const count = () => sum(machines.map(({ peer }) => peer.stats.writes));
  const before = count();
  await world.run(HOUR_MS);
  return (count() - before) / 3600;
}

export async function measure(): Promise<Figure[]> {
  const both = async (target: number, name: string, unit: string, run: (link: LinkName) => Promise<number>) =>
    atMost(target, name, await run('lanes'), unit, `classic ${show(await run('classic'), unit)}`);
  const figures = [
    await both(0.6, 'Joining a room of 8, until all lists agree (worst of 30)', 's', joinOne),
    atMost(20, '128 joining at once (worst of 3)', await joinAtOnce({}), 's'),
    atMost(60, 'The same on `turbowarp`', await joinAtOnce({ profile: 'turbowarp' }), 's'),
    await both(10, 'From a send to a killed peer until it is unlisted (worst of 40)', 's', sendToKilled),
    await both(0.5, 'Writes a second in an idle room of 8', '', idleWritesPerSecond),
  ];
  for (const link of ['lanes', 'classic'] as const) {
    const title = link === 'lanes' ? 'Lanes' : 'Classic';
    figures.push(
      atMost(
        45,
        `${title}: a killed peer is off every list, idle (worst of 24)`,
        await killedOffAllLists(link, false),
        's',
      ),
      atMost(45, `${title}: the same, busy`, await killedOffAllLists(link, true), 's'),
      atMost(2, `${title}: a clean leave (worst of 30)`, await cleanLeave(link), 's'),
      atMost(0, `${title}: live peers removed in 3 room-hours at 20% loss`, await liveRemovals(link, 0.2)),
    );
  }
  return [...figures, atMost(0, 'Classic: the same at 10% loss', await liveRemovals('classic', 0.1))];
}
