import { addNode, meet } from '../scratch/players.ts';
import { textsOn } from '../scratch/stage.ts';
import { type MISHAPS, openGames, press, startGame, survives } from '../scratch/tic-tac-toe.ts';
import { names, World } from '../sim/world.ts';
import { atMost, type Figure, overSeeds, sum } from './figure.ts';

const ROOMS = 10;
const GAMES_IN_A_ROOM = 10;

async function lostGames(mishap: keyof typeof MISHAPS): Promise<Figure> {
  const lost = await overSeeds(ROOMS, async (seed) => {
    const world = new World({ seed });
    const pair = await openGames(world, ['alice', 'bob']);
    for (let game = 0; game < GAMES_IN_A_ROOM; game++) {
      if (!(await survives(world, pair, mishap))) return GAMES_IN_A_ROOM - game;
      await meet(world, pair);
      await world.run(100);
      for (const player of pair) press(player, 'Back');
      await world.run(100);
    }
    return 0;
  });
  return atMost(0, `Tic-tac-toe: games lost to ${mishap}, of ${ROOMS * GAMES_IN_A_ROOM}`, sum(lost));
}

async function noticing(): Promise<Figure> {
  const timesMs = await overSeeds(10, async (seed) => {
    const world = new World({ seed });
    const [alice, bob] = await openGames(world, ['alice', 'bob']);
    const everyone = [alice, bob];
    for (const name of names(23)) everyone.push(await addNode(world, name));
    await meet(world, everyone);
    await startGame(world, alice, bob);
    await world.run(20_000 * world.random());
    bob.project.kill();
    return world.runUntil(() =>
      textsOn(alice.project, 'Screen').some((text) => text.startsWith('Losttouch')),
    );
  });
  return atMost(
    15,
    'Tic-tac-toe: a vanished opponent is shown, in a class of 25, worst of 10',
    Math.max(...timesMs) / 1000,
    's',
  );
}

export async function measure(): Promise<Figure[]> {
  return [await lostGames('a 45 s freeze'), await lostGames('a server restart'), await noticing()];
}
