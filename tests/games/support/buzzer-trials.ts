import { ANSWERS } from '../../../peer/games/buzzer/clues.ts';
import { joinBuzzer } from '../../../peer/games/index.ts';
import { World, type WorldOptions } from '../../sim/world.ts';
import { addSkewed, joinTogether } from './room.ts';

const HEAD_START_MS = 40;

/**
 * A game of twelve clues between a player 50 ms from the cloud and one 400 ms from it. They take turns to press
 * 40 ms before the other, in true time. Even seeds add a third player, who never presses.
 */
export async function raceTrial(options: WorldOptions & { seed: number }) {
  const world = new World(options);
  const machines = await joinTogether(world, [
    addSkewed(world, 'near', { extraDelayMs: 50 }),
    addSkewed(world, 'far', { extraDelayMs: 400 }),
    ...(options.seed % 2 === 0 ? [addSkewed(world, 'idle')] : []),
  ]);
  const games = machines.map(({ peer }) => joinBuzzer(peer));
  const allIn = (phase: string) => games.every((game) => game.getSnapshot().phase === phase);
  const active = () => games.find((game) => game.getSnapshot().me === game.getSnapshot().active);
  await world.runUntil(() => games.every((game) => game.getSnapshot().players.length === games.length));

  let earlierWon = 0;
  const races = 12;
  for (let clue = 0; clue < races; clue++) {
    await world.runUntil(() => allIn('picking') && active());
    void active()?.pick(clue);
    await world.runUntil(() => allIn('open'));
    await world.run(200 + 500 * world.random());
    const [earlier, later] = clue % 2 === 0 ? [games[1], games[0]] : games;
    const presses = [earlier.press()];
    await world.run(HEAD_START_MS);
    await world.settle(Promise.allSettled([...presses, later.press()]));
    await world.runUntil(() => allIn('answering'));
    if (active() === earlier) earlierWon++;
    await world.settle(active()?.answer(ANSWERS[clue]) ?? Promise.reject(new Error('Nobody is answering')));
  }
  return { races, earlierWon };
}
