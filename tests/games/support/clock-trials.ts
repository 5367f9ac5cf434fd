import { sharedClock } from '../../../peer/games/index.ts';
import { randomBytes } from '../../sim/random.ts';
import { type Machine, names, World, type WorldOptions } from '../../sim/world.ts';
import { joinSkewed } from './room.ts';

export const clockOf = ({ peer }: Machine) => sharedClock(peer);

export const referenceOf = (machines: Machine[]) =>
  machines.find((machine) => clockOf(machine).reference?.id === machine.peer.id) as Machine;

function gapsMs(times: number[]): number[] {
  return times.flatMap((time, index) => times.slice(index + 1).map((other) => Math.abs(time - other)));
}

export const clockGapsMs = (machines: Machine[]) => gapsMs(machines.map((machine) => clockOf(machine).now()));

/** A room whose peers all started their clocks 20 s ago. */
export async function settledRoom(size: number, options: WorldOptions = {}, busy = false) {
  const world = new World(options);
  const machines = await joinSkewed(world, names(size));
  for (const [index, machine] of machines.entries()) {
    clockOf(machine);
    if (busy) void keepSending(world, machine, machines[(index + 1) % size]);
  }
  await world.run(20_000);
  return { world, machines };
}

async function keepSending(world: World, from: Machine, to: Machine) {
  to.peer.on('message', () => {});
  const bytes = randomBytes(90, world.random);
  const send = () => from.peer.send(to.peer.id, bytes).then(send, () => {});
  await Promise.all(Array.from({ length: 12 }, send));
}

/** The usual method, once: their time plus half the round trip. Resolves with its offset from our clock. */
async function pingOnce({ peer }: Machine, reference: Machine): Promise<number> {
  if (peer === reference.peer) return 0;
  const sentMs = peer.clock.now();
  const theirsMs = (await peer.request(reference.peer.id, 'time')) as number;
  return theirsMs - (sentMs + peer.clock.now()) / 2;
}

/** Gaps between each two clocks, every second from 20 s on, and by a fresh single ping every 20 s. */
export async function agreementTrial(size: number, options: WorldOptions, busy: boolean, durationMs: number) {
  const { world, machines } = await settledRoom(size, options, busy);
  const reference = machines[0];
  reference.peer.handle('time', () => reference.peer.clock.now());
  const sharedMs: number[][] = [];
  const pingMs: number[] = [];
  const ping = async () => {
    const offsetsMs = await Promise.all(machines.map((machine) => pingOnce(machine, reference)));
    pingMs.push(...gapsMs(machines.map(({ peer }, index) => peer.clock.now() + offsetsMs[index])));
  };
  for (let second = 0; second * 1000 < durationMs; second++) {
    sharedMs.push(clockGapsMs(machines));
    if (second % 20 === 0) void ping();
    await world.run(1000);
  }
  return { sharedMs, pingMs };
}

/** How far any survivor's clock strays from true elapsed time, in the minute after the reference is killed. */
export async function handoverTrial(size: number, options: WorldOptions) {
  const { world, machines } = await settledRoom(size, options);
  await world.run(world.random() * 60_000);
  const killed = referenceOf(machines);
  const survivors = machines.filter((machine) => machine !== killed);
  const offsetsMs = () => survivors.map((machine) => clockOf(machine).now() - world.nowMs);
  const before = offsetsMs();
  killed.kill();
  let movedMs = 0;
  for (let step = 0; step < 240; step++) {
    await world.run(250);
    movedMs = Math.max(movedMs, ...offsetsMs().map((offsetMs, index) => Math.abs(offsetMs - before[index])));
  }
  const successor = referenceOf(survivors)?.peer.id;
  return {
    movedMs,
    passedOn: survivors.every((machine) => successor && clockOf(machine).reference?.id === successor),
  };
}
