import { bareProject } from '../scratch/bare-project.ts';
import { ADD, addBlocks, meet, outcome, type Player } from '../scratch/players.ts';
import { World } from '../sim/world.ts';
import { atMost, type Figure, median, overSeeds, show } from './figure.ts';

const json = bareProject();

/** The rest of the class are library peers, which take the same heartbeat turns for much less processor time. */
async function secondsToMissOpponent(seed: number) {
  const world = new World({ seed, faults: { loss: 0.1 } });
  const [watcher, opponent] = [
    await addBlocks(world, 'ada', { json }),
    await addBlocks(world, 'bob', { json }),
  ];
  const players: Player[] = [watcher, opponent];
  while (players.length < 25) players.push(await ADD.Node(world, `pupil${players.length}`));
  await meet(world, players);
  watcher.project.call('keep an eye on %s', opponent.id);
  // It has just been heard, which is the worst moment.
  await outcome(world, watcher.send(opponent.id, 'your turn'));
  opponent.project.kill();
  return (await world.runUntil(() => watcher.awayIds.includes(opponent.id))) / 1000;
}

async function secondsToReachReloaded(from: keyof typeof ADD, seed: number) {
  const world = new World({ seed });
  const [ada, bob] = [await ADD[from](world, 'ada', { json }), await addBlocks(world, 'bob', { json })];
  await meet(world, [ada, bob]);
  bob.project.kill();
  const reloaded = await addBlocks(world, 'bob', { json });
  ada.send('bob', 'Hello!');
  return (await world.runUntil(() => reloaded.received.length > 0)) / 1000;
}

async function onOneLane(count: number): Promise<Figure> {
  const world = new World();
  const narrow = bareProject({ lanes: 1 });
  const players: Player[] = [];
  while (players.length < count)
    players.push(await addBlocks(world, `pupil${players.length}`, { json: narrow }));
  const metMs = await meet(world, players);
  await world.run(3000);
  const statuses = players.map((from, index) => from.send(players[(index + 1) % count].id, 'Hello!'));
  const sentMs = await world.runUntil(() => statuses.every((status) => status() === 'delivered'));
  return {
    name: `${count} projects on one lane: all meet; each then sends at once, until all are confirmed`,
    value: `${show(metMs / 1000, 's')}; ${show(sentMs / 1000, 's')}`,
  };
}

export async function measure(): Promise<Figure[]> {
  const slowest = Math.max(...(await overSeeds(3, secondsToMissOpponent)));
  const figures = [atMost(15, 'A vanished opponent is missed in a class of 25, slowest of 3', slowest, 's')];
  for (const from of ['blocks', 'Node'] as const) {
    const seconds = median(await overSeeds(3, (seed) => secondsToReachReloaded(from, seed)));
    figures.push({
      name: `A send by name from ${from} reaches a project as it reloads`,
      value: show(seconds, 's'),
    });
  }
  return [...figures, await onOneLane(8)];
}
