import { checkersLobby } from '../../../peer/games/index.ts';
import type { MachineOptions } from '../../sim/machine.ts';
import type { Machine, World } from '../../sim/world.ts';

const TWELVE_HOURS_MS = 12 * 3_600_000;

/** A machine whose clock is up to 12 hours from the others', and runs 100 ppm fast or slow. */
export function addSkewed(world: World, name: string, options: MachineOptions = {}): Machine {
  const clockOffsetMs = world.random() * TWELVE_HOURS_MS;
  const driftPpm = world.random() < 0.5 ? -100 : 100;
  const machine = world.add(name, { clockOffsetMs, driftPpm, resumeKey: `the tab of ${name}`, ...options });
  machine.recordsWrites = false;
  return machine;
}

/** Kills a machine of `addSkewed`, and starts a new one with its name and `resumeKey`. */
export function reload(world: World, old: Machine): Machine {
  old.kill();
  const machine = addSkewed(world, old.peer.name);
  void machine.peer.join();
  return machine;
}

export async function joinTogether(world: World, machines: Machine[]): Promise<Machine[]> {
  await world.settle(Promise.all(machines.map(({ peer }) => peer.join())));
  const lists = (a: Machine, b: Machine) => a === b || a.peer.users.some(({ id }) => id === b.peer.id);
  // The count is far cheaper to check after every step.
  await world.runUntil(() => machines.every(({ peer }) => peer.users.length >= machines.length - 1));
  await world.runUntil(() => machines.every((a) => machines.every((b) => lists(a, b))));
  return machines;
}

export function joinSkewed(world: World, names: string[]): Promise<Machine[]> {
  return joinTogether(
    world,
    names.map((name) => addSkewed(world, name)),
  );
}

/** Each half hears only itself, until the returned function is called. */
export function splitRoom(...halves: Machine[][]): () => void {
  for (const half of halves) {
    const written = new Set<string>();
    for (const machine of half) {
      machine.filterWrite = ({ value }) => Boolean(written.add(value));
      machine.filterText = (text, deliver) => {
        const lines = text.split('\n').filter((line) => line && written.has(String(JSON.parse(line).value)));
        if (lines.length > 0) deliver(lines.join('\n'));
      };
    }
  }
  return () => {
    for (const machine of halves.flat()) {
      machine.filterWrite = () => true;
      machine.filterText = (text, deliver) => deliver(text);
    }
  };
}

/** Resolves with black's match and white's. */
export async function startMatch(world: World, host: Machine, guest: Machine, options = {}) {
  const lobby = checkersLobby(guest.peer);
  const hosting = checkersLobby(host.peer).invite(guest.peer.id, options);
  // Its failure surfaces below, or as the wait running out.
  hosting.catch(() => {});
  await world.runUntil(() => lobby.getSnapshot().invitations.length > 0, 60_000);
  return world.settle(Promise.all([hosting, lobby.getSnapshot().invitations[0].accept()]));
}

export function percentile(values: number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * fraction), values.length - 1)];
}
