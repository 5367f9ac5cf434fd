import { laneNumberOf } from '../../protocol/link/variables.ts';
import { Movers } from './movers.ts';
import { listsAgree, type Machine, names, type World } from './world.ts';

const SETTLE_MS = 3000;

/** So many peers, who have been moving for long enough to have found their lanes. */
export async function movingRoom(world: World, count: number, options = {}) {
  const machines = await world.joinAll(names(count), options);
  const movers = new Movers(world.random);
  for (const { peer } of machines) movers.add(peer);
  await world.run(SETTLE_MS);
  return {
    machines,
    peers: movers.peers,
    stop: () => movers.stop(),
    /** One more, who moves too. */
    async add(name: string, ownOptions = {}) {
      const machine = world.add(name, ownOptions);
      machines.push(machine);
      movers.add(machine.peer);
      await world.settle(machine.peer.join());
      await world.runUntil(() => listsAgree(machines), 60_000);
      return machine;
    },
    /** States a second, for each reader and writer. */
    async rates(seconds: number, readers = movers.peers, writers = movers.peers) {
      movers.restartCount();
      await world.run(seconds * 1000);
      return movers.between(readers, writers).map((states) => states / seconds);
    },
  };
}

export const lanesWritten = (machines: Machine[]) =>
  new Set(machines.flatMap(({ writes }) => writes.map(({ name }) => laneNumberOf(name))));

/** As on the real services, and on other people's servers. */
export function withoutStatedLimits(machine: Machine) {
  machine.filterText = (text, deliver) => text.includes('"limits"') || deliver(text);
}

/** A project's own. Returns its way to write more. */
export async function addOwnVariables(world: World, count: number) {
  const write = world.addStranger();
  await world.run(100);
  for (let number = 0; number < count; number++) write(`☁ score ${number}`, '1');
  await world.run(500);
  return write;
}
