import { parseArgs } from 'node:util';
import type { Machine, World } from '../sim/world.ts';
import { Messages } from './actors/messages.ts';
import { planFor, summarize } from './plan.ts';
import { replayCommand, runChaos } from './run.ts';

const { values } = parseArgs({
  options: {
    seeds: { type: 'string', default: '2000' },
    from: { type: 'string', default: '1' },
    'least-peers': { type: 'string', default: '2' },
    'most-peers': { type: 'string', default: '40' },
    replay: { type: 'string' },
  },
});

function printTraces(machine: Machine, world: World) {
  machine.peer.on('trace', ({ step, text }) => {
    if (!machine.isDead)
      console.log(
        `${world.nowMs.toFixed(0).padStart(7)} ${machine.peer.name}/${machine.peer.id.slice(0, 4)} ${step}: ${text}`,
      );
  });
}

async function replay(seed: number): Promise<boolean> {
  const { history, faults } = await runChaos(planFor(seed), printTraces);
  console.log(planFor(seed), history.incidents, faults);
  return faults.length === 0;
}

async function sweep(seeds: number[]): Promise<boolean> {
  const tally = { failed: 0, sent: 0, confirmed: 0, incidents: 0 };
  for (const [index, seed] of seeds.entries()) {
    const { faults, history } = await runChaos(planFor(seed)).catch((error) => ({ faults: [error.stack] }));
    const sent = history?.actor(Messages).sent ?? [];
    tally.sent += sent.length;
    tally.confirmed += sent.filter(({ outcome }) => outcome && !outcome.error).length;
    tally.incidents += history?.incidents.length ?? 0;
    if (faults.length > 0) {
      tally.failed++;
      console.log(
        `Seed ${seed} (${summarize(planFor(seed))}): ${faults[0].slice(0, 400)}\n  ${replayCommand(seed)}`,
      );
    }
    if ((index + 1) % 1000 === 0) console.log(`${index + 1} seeds done`);
  }
  console.log(`${tally.confirmed} of ${tally.sent} sends confirmed, through ${tally.incidents} incidents`);
  console.log(`${seeds.length - tally.failed} passed, ${tally.failed} failed`);
  return tally.failed === 0;
}

// A replay is long, and is often piped to `head`.
process.stdout.on('error', () => process.exit(1));

const numbers = [
  values.seeds,
  values.from,
  values['least-peers'],
  values['most-peers'],
  values.replay ?? 1,
].map(Number);
if (!numbers.every((number) => Number.isInteger(number) && number > 0)) {
  console.error('Every option takes a whole number from 1 up.');
  process.exit(2);
}
const [count, first, leastPeers, mostPeers, seed] = numbers;
const seeds = Array.from({ length: count }, (_, index) => planFor(first + index))
  .filter(({ peers }) => peers >= leastPeers && peers <= mostPeers)
  .map((plan) => plan.seed);
process.exitCode = (await (values.replay ? replay(seed) : sweep(seeds))) ? 0 : 1;
