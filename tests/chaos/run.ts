import { createHash } from 'node:crypto';
import { pick } from '../sim/random.ts';
import { listsAgree, type Machine, names, World } from '../sim/world.ts';
import { send, setState, startPeer } from './actors.ts';
import { checkAgreement } from './checkers/agreement.ts';
import { checkDelivery } from './checkers/delivery.ts';
import { checkGhosts } from './checkers/ghosts.ts';
import { checkLimits } from './checkers/limits.ts';
import { checkSettlement } from './checkers/settlement.ts';
import { checkStates } from './checkers/states.ts';
import { History, label } from './history.ts';
import { INCIDENTS, kill } from './incidents.ts';
import { NO_FAULTS, type Plan } from './plan.ts';

const TICK_MS = 100;
/** Pauses run out, and stalled sockets are noticed, within this long of the last fault. */
const AFTERMATH_MS = 30_000;
const RECOVERY_LIMIT_MS = 300_000;

const CHECKERS = [checkDelivery, checkSettlement, checkAgreement, checkGhosts, checkLimits, checkStates];

async function leaveLeftovers(history: History) {
  const earlier = names(3).map((name) => startPeer(history, name));
  await history.world.run(2000);
  for (const from of earlier) for (const to of earlier) if (from !== to) send(history, from, to);
  await history.world.run(1500 * history.world.random());
  for (const machine of earlier) kill(history, machine);
  await history.world.run(5000);
}

async function storm(history: History) {
  const { world, plan } = history;
  const happens = (perSecond: number) => world.random() < (perSecond * TICK_MS) / 1000;
  history.stormStartMs = world.nowMs;
  for (const name of names(plan.peers))
    world.clock.after(2000 * world.random(), () => startPeer(history, name));
  while (world.nowMs < history.stormStartMs + plan.stormMs) {
    await world.run(TICK_MS);
    const awake = history.living.filter(({ isPaused }) => !isPaused);
    const from = pick(awake, world.random);
    if (!from) continue;
    const to = history.machineOf(
      pick(from.peer.users, world.random) ?? pick(world.machines, world.random).peer,
    );
    if (to && to !== from && happens(plan.sendsPerSecond)) {
      for (let burst = world.random() < 0.1 ? 6 : 1; burst > 0; burst--) send(history, from, to);
    }
    if (happens(plan.sendsPerSecond / 8)) setState(history, from);
    if (happens(plan.incidentsPerSecond)) {
      const incident = pick(INCIDENTS, world.random);
      history.incidents.push(`${Math.round(world.nowMs)} ms: ${incident.name}, ${label(from)}`);
      incident(history, from);
    }
  }
}

async function recover(history: History) {
  const { world } = history;
  world.setFaults(NO_FAULTS);
  world.server.start();
  for (const machine of world.machines) machine.heal();
  await world.run(AFTERMATH_MS);
  const waitForCalm = async () => {
    const isCalm = () =>
      listsAgree(history.living) &&
      history.sent.every(({ outcome, from }) => outcome || from.isDead) &&
      checkStates(history).length === 0;
    // If the limit passes, the checkers will say what is wrong.
    for (const untilMs = world.nowMs + RECOVERY_LIMIT_MS; !isCalm() && world.nowMs < untilMs; )
      await world.run(1000);
  };
  await waitForCalm();
  const { living } = history;
  if (living.length > 1) {
    for (const [index, from] of living.entries())
      send(history, from, living[(index + 1) % living.length], true);
  }
  await waitForCalm();
}

/** One seeded story: leftovers, a storm of faults, healing, and fresh sends. */
export async function runChaos(plan: Plan, onAdd?: (machine: Machine, world: World) => void) {
  const world = new World(plan);
  const history = new History(plan, world);
  world.onAdd = (machine) => onAdd?.(machine, world);
  if (plan.hasLeftovers) await leaveLeftovers(history);
  await storm(history);
  await recover(history);
  const writes = JSON.stringify(world.machines.map((machine) => machine.writes));
  return {
    history,
    faults: CHECKERS.flatMap((check) => check(history)),
    fingerprint: createHash('sha256').update(writes).digest('hex'),
  };
}

export const replayCommand = (seed: number) => `npm run chaos -- --replay ${seed}`;
