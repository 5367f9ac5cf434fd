import { createHash } from 'node:crypto';
import { PERFECT_NETWORK } from '../../simulator/network-settings.ts';
import { pick } from '../sim/random.ts';
import { type Machine, names, World } from '../sim/world.ts';
import { Messages } from './actors/messages.ts';
import { findFaults, waitForCalm } from './checkers/index.ts';
import { History } from './history.ts';
import { INCIDENTS } from './incidents.ts';
import { NO_FAULTS, type Plan } from './plan.ts';

const TICK_MS = 100;
/** Pauses run out, and stalled sockets are noticed, within this long of the last fault. */
const AFTERMATH_MS = 30_000;

async function leaveLeftovers(history: History) {
  const { world } = history;
  const earlier = names(3).map((name) => history.startPeer(name));
  await world.run(2000);
  for (const from of earlier)
    for (const to of earlier) if (from !== to) history.actor(Messages)?.sendAnything(from, to);
  await world.run(1500 * world.random());
  for (const peer of earlier) peer.kill();
  await world.run(5000);
}

async function storm(history: History, plan: Plan) {
  const { world } = history;
  const happens = (perSecond: number) => world.random() < (perSecond * TICK_MS) / 1000;
  const endsAtMs = world.nowMs + plan.stormMs;
  for (const name of names(plan.peers))
    world.clock.after(2000 * world.random(), () => history.startPeer(name));
  while (world.nowMs < endsAtMs) {
    await world.run(TICK_MS);
    const awake = history.livingPeers.filter(({ machine }) => !machine.isPaused);
    const chosen = pick(awake, world.random);
    if (!chosen) continue;
    for (const actor of history.actors) await actor.act?.({ chosen, conditions: plan, happens });
    if (happens(plan.incidentsPerSecond)) {
      const incident = pick(INCIDENTS, world.random);
      history.note(`${incident.name}, ${chosen.label}`);
      incident(history, chosen, endsAtMs);
    }
  }
}

async function recover(history: History, { faults: { delayMs } }: Plan) {
  const { world } = history;
  world.setFaults(NO_FAULTS);
  world.heal();
  // A peer that was killed at the very end of the storm is started again first.
  await world.run(TICK_MS);
  for (const { peer } of world.machines) world.setNetwork(peer, PERFECT_NETWORK);
  for (const actor of history.actors) actor.heal?.();
  await world.run(AFTERMATH_MS);
  await waitForCalm(history, delayMs);
  for (const actor of history.actors) actor.actAfterHealing?.();
  await waitForCalm(history, delayMs);
  // A project's scripts read a message some frames after it was confirmed.
  await world.run(1000);
  await waitForCalm(history, delayMs);
}

/** One seeded story: leftovers, a storm of faults, healing, and fresh work. */
export async function runChaos(plan: Plan, onAdd?: (machine: Machine, world: World) => void) {
  const world = new World(plan);
  const history = new History(world, plan.actors, plan.secret);
  history.fewLanes = plan.fewLanes;
  world.onAdd = (machine) => onAdd?.(machine, world);
  if (plan.hasLeftovers) await leaveLeftovers(history);
  await storm(history, plan);
  await recover(history, plan);
  const writes = JSON.stringify(world.machines.map((machine) => machine.writes));
  return {
    history,
    faults: findFaults(history),
    fingerprint: createHash('sha256').update(writes).digest('hex'),
  };
}

export const replayCommand = (seed: number) => `npm run chaos -- --replay ${seed}`;
