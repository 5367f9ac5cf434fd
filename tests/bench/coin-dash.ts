import { percentile } from '../games/support/room.ts';
import { chaseCoins, openDash, ownersOf, phaseOf, scoresOf, untilPhase } from '../scratch/coin-dash.ts';
import { aroundFrames } from '../scratch/movers.ts';
import type { BlocksPlayer } from '../scratch/players.ts';
import { World } from '../sim/world.ts';
import { atMost, type Figure, mean, median, show } from './figure.ts';

const CLASS_SIZE = 30;
const EARLY_BIRDS = 3;

/** Notes when each coin is first claimed, when its claimant first sees an owner, and the most clones. */
function watch(world: World, player: BlocksPlayer) {
  const { project } = player;
  const seen = { claimedAtMs: new Map<string, number>(), waitsMs: [] as number[], clones: 0 };
  const orders = project.variable('cloudpost orders');
  const { runtime } = project.vm;
  const startHats = runtime.startHats.bind(runtime);
  runtime.startHats = (...all) => {
    if (orders.value.at(-3) === 'claim') seen.claimedAtMs.set(orders.value.at(-2), world.nowMs);
    return startHats(...all);
  };
  const names = project.variable('shared names');
  aroundFrames(player, () => {
    seen.clones = Math.max(seen.clones, runtime._cloneCounter);
    for (const [name, atMs] of seen.claimedAtMs) {
      if (!names.value.includes(name)) continue;
      seen.waitsMs.push(world.nowMs - atMs);
      seen.claimedAtMs.delete(name);
    }
  });
  return seen;
}

/** A few play the first round, so that the class has coins to catch up on and to hand back in the second. */
export async function measure(): Promise<Figure[]> {
  const world = new World();
  const players: BlocksPlayer[] = [];
  const fillTo = async (count: number) => {
    while (players.length < count) {
      players.push(await openDash(world, ''));
      chaseCoins(players.at(-1));
    }
  };
  await fillTo(EARLY_BIRDS);
  await untilPhase(world, players, 'results');
  await fillTo(CLASS_SIZE - 1);
  await untilPhase(world, players, 'go');
  const regulars = [...players];
  const seen = regulars.map((player) => watch(world, player));
  for (const { project } of regulars) project.frameCostsMs = [];

  await world.run(20_000);
  const arrivedAtMs = world.nowMs;
  await fillTo(CLASS_SIZE);
  const late = players.at(-1);
  const isTimeUp = (player) => phaseOf(player) === 'stop';
  const playingMs = await untilPhase(world, [late], 'go');
  await world.runUntil(() => late.project.read('shared ready') === 'yes' || isTimeUp(late));
  const readyMs = world.nowMs - arrivedAtMs;

  await world.runUntil(() => players.some(isTimeUp));
  const endSpreadMs = await untilPhase(world, players, 'stop');
  const costsMs = regulars.flatMap(({ project }) => project.frameCostsMs);
  const countViews = () => new Set(players.map((player) => String(scoresOf(player)))).size;
  await untilPhase(world, players, 'results');
  const viewsAtFirst = countViews();
  await world.run(3000);
  const waitsMs = seen.flatMap((one) => one.waitsMs);
  return [
    {
      name: `CPU a frame with ${CLASS_SIZE} players, without drawing`,
      value: `mean ${show(mean(costsMs), 'ms')}, p95 ${show(percentile(costsMs, 0.95), 'ms')}`,
    },
    atMost(299, 'Most clones at once', Math.max(...seen.map(({ clones }) => clones))),
    { name: 'Coins taken, of 60', value: show(Object.keys(ownersOf(players[0])).length) },
    {
      name: `From touching a coin to seeing its owner, ${waitsMs.length} touches`,
      value: `median ${show(median(waitsMs), 'ms')}, p95 ${show(percentile(waitsMs, 0.95), 'ms')}`,
    },
    {
      name: 'A latecomer is in the round; has every coin',
      value: `${show(playingMs / 1000, 's')}; ${show(readyMs / 1000, 's')}`,
    },
    atMost(100, 'From the first screen that ends the round to the last', endSpreadMs, 'ms'),
    { name: 'Different scoreboards as the results appear', value: show(viewsAtFirst) },
    atMost(1, 'Different scoreboards 3 s later', countViews()),
  ];
}
