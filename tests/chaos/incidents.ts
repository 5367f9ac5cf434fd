import { CLASSIC, LINK_VARIABLES } from '../../protocol/link/variables.ts';
import { pick } from '../sim/random.ts';
import type { History } from './history.ts';
import type { LibraryPeer } from './participant.ts';

type Incident = (history: History, victim: LibraryPeer, stormEndsAtMs: number) => unknown;

const isWrite = (variable: string) => (_step, write) => write?.name === variable && write.value !== '0';

/** The moments at which a peer can die. Each is given a trace's step, or a write that it has just made. */
const LAST_MOMENTS = {
  'at once': () => true,
  'having claimed a lock': (step) => step === 'claim',
  'on reading back': (step) => step === 'readback',
  'in the middle of a message': isWrite(CLASSIC.type),
  'awaiting the handshake': isWrite(CLASSIC.recipient),
  'after a write': (_step, write) => write !== undefined,
  'before acknowledging': (step) => step === 'message',
  'on heartbeat duty': (step) => step === 'heartbeat',
  'while retrying': (step) => step === 'retry',
  'while pairing': (step) => step === 'roster',
};

function killAtSomeStep(history: History, victim: LibraryPeer, stormEndsAtMs: number) {
  const { world } = history;
  const [moment, isNow] = pick(Object.entries(LAST_MOMENTS), world.random);
  const consider = (step?: string, write?: object) => {
    if (victim.endedAtMs !== undefined || world.nowMs > stormEndsAtMs || !isNow(step, write)) return;
    victim.kill();
    history.note(`${victim.label} dies ${moment}`);
    const returnAtMs = Math.min(world.nowMs + 5000 * world.random(), stormEndsAtMs);
    if (world.random() < 0.7)
      world.clock.after(returnAtMs - world.nowMs, () => history.startPeer(victim.name));
  };
  victim.peer.on('trace', ({ step }) => consider(step));
  victim.peer.on('message', () => consider('message'));
  victim.peer.on('variable', (write) => write.own && consider(undefined, write));
  consider();
}

function pause({ world }: History, victim: LibraryPeer) {
  const durationMs = 15_000 * world.random() ** 2;
  victim.wakesAtMs.push(world.nowMs + durationMs);
  world.pause(victim.peer, durationMs);
}

function cutOff({ world }: History, { peer }: LibraryPeer) {
  world.cut(peer, pick(['in', 'out', 'both'] as const, world.random));
  world.clock.after(45_000 * world.random() ** 2, () => world.heal(peer));
}

function disconnect({ world }: History, { peer }: LibraryPeer) {
  world.disconnect(peer);
  world.clock.after(45_000 * world.random() ** 2, () => world.heal(peer));
}

function split({ world, livingPeers }: History, victim: LibraryPeer) {
  const half = livingPeers.filter((other) => other === victim || world.random() < 0.4);
  world.split(half.map(({ peer }) => peer));
  world.clock.after(20_000 * world.random(), () => world.heal());
}

function slowDown({ world }: History, { peer }: LibraryPeer) {
  world.setNetwork(peer, { delayMs: 500 * world.random(), upBitsPerSecond: 100_000 });
}

function leave(history: History, victim: LibraryPeer) {
  void victim.leave();
  history.startPeer(`new${history.participants.length}`);
}

function restartServer({ world }: History) {
  world.restartServer({ downMs: 8000 * world.random(), spreadMs: 12_000 * world.random() ** 2 });
}

function writeJunk({ world }: History, victim: LibraryPeer) {
  const write = world.addStranger();
  const genuine = victim.machine.writes.at(-1)?.value ?? '1';
  const junk = ['0', '1', '-1.5', '9'.repeat(256), genuine.slice(0, -1) || '2', `1${genuine}`.slice(0, 256)];
  for (let count = 1; count <= 12; count++) {
    world.clock.after(150 * count, () =>
      write(pick(LINK_VARIABLES[world.link], world.random), pick(junk, world.random)),
    );
  }
}

export const INCIDENTS: Incident[] = [
  killAtSomeStep,
  killAtSomeStep,
  killAtSomeStep,
  pause,
  cutOff,
  disconnect,
  split,
  slowDown,
  leave,
  restartServer,
  writeJunk,
];
