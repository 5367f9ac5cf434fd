import { CLASSIC, LINK_VARIABLES } from '../../protocol/link/variables.ts';
import { pick } from '../sim/random.ts';
import type { Machine } from '../sim/world.ts';
import { startPeer } from './actors.ts';
import { type History, label } from './history.ts';

type Incident = (history: History, victim: Machine) => unknown;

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

export function kill(history: History, victim: Machine) {
  victim.kill();
  history.endedAtMs.set(victim, history.world.nowMs);
}

function killAtSomeStep(history: History, victim: Machine) {
  const { world, plan } = history;
  const [moment, isNow] = pick(Object.entries(LAST_MOMENTS), world.random);
  const stormEndsAtMs = history.stormStartMs + plan.stormMs;
  const consider = (step?: string, write?: object) => {
    if (history.endedAtMs.has(victim) || world.nowMs > stormEndsAtMs || !isNow(step, write)) return;
    kill(history, victim);
    history.incidents.push(`${Math.round(world.nowMs)} ms: ${label(victim)} dies ${moment}`);
    const returnAtMs = Math.min(world.nowMs + 5000 * world.random(), stormEndsAtMs);
    if (world.random() < 0.7)
      world.clock.after(returnAtMs - world.nowMs, () => startPeer(history, victim.peer.name));
  };
  victim.peer.on('trace', ({ step }) => consider(step));
  victim.peer.on('message', () => consider('message'));
  victim.peer.on('variable', (write) => write.own && consider(undefined, write));
  consider();
}

function pause({ world, pausedUntilMs }: History, victim: Machine) {
  if (victim.isPaused) return;
  const durationMs = 15_000 * world.random() ** 2;
  pausedUntilMs.set(victim, [...(pausedUntilMs.get(victim) ?? []), world.nowMs + durationMs]);
  victim.pause(durationMs);
}

function cutOff({ world }: History, victim: Machine) {
  victim.cut(pick(['in', 'out', 'both'] as const, world.random));
  world.clock.after(20_000 * world.random(), () => victim.heal());
}

function leave(history: History, victim: Machine) {
  if (victim.isPaused) return;
  history.endedAtMs.set(victim, Infinity);
  void victim.peer.close().then(() => history.endedAtMs.set(victim, history.world.nowMs));
  startPeer(history, `new${history.world.machines.length}`);
}

function restartServerEmpty({ world }: History) {
  world.server.stop();
  world.clock.after(8000 * world.random(), () => world.server.start());
}

function writeJunk({ world, plan }: History, victim: Machine) {
  const write = world.addStranger();
  const genuine = victim.writes.at(-1)?.value ?? '1';
  const junk = ['0', '1', '-1.5', '9'.repeat(256), genuine.slice(0, -1) || '2', `1${genuine}`.slice(0, 256)];
  for (let count = 1; count <= 12; count++) {
    world.clock.after(150 * count, () =>
      write(pick(LINK_VARIABLES[plan.link], world.random), pick(junk, world.random)),
    );
  }
}

export const INCIDENTS: Incident[] = [
  killAtSomeStep,
  killAtSomeStep,
  killAtSomeStep,
  pause,
  cutOff,
  leave,
  restartServerEmpty,
  writeJunk,
];
