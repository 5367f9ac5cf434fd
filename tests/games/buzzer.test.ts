import { describe, expect, test } from 'vitest';
import { ANSWERS } from '../../peer/games/buzzer/clues.ts';
import { buzzerBot, joinBuzzer } from '../../peer/games/index.ts';
import { LINKS, names, World, type WorldOptions } from '../sim/world.ts';
import { raceTrial } from './support/buzzer-trials.ts';
import { joinSkewed } from './support/room.ts';

/** The players take their seats in order, and then one more peer comes to watch. */
async function room(players: number, options: WorldOptions = {}) {
  const world = new World(options);
  const machines = await joinSkewed(world, names(players + 1));
  const games: ReturnType<typeof joinBuzzer>[] = [];
  for (const [index, { peer }] of machines.entries()) {
    games.push(joinBuzzer(peer, { spectate: index === players }));
    await world.runUntil(() => games[index].getSnapshot().phase === 'picking', 60_000);
  }
  const allIn = (phase: string, limitMs = 60_000) =>
    world.runUntil(() => games.every((game) => game.getSnapshot().phase === phase), limitMs);
  return { world, machines, games, watcher: games[players], allIn };
}

describe.each(LINKS)('on the %s link', (link) => {
  test('the earlier press wins, even when it arrives later', async () => {
    expect(await raceTrial({ link, seed: 2 })).toEqual({ races: 12, earlierWon: 12 });
  });

  test('bots play a whole game, and a spectator sees the same scores', async () => {
    const { world, games, watcher, allIn } = await room(2, { link });
    for (const game of games) buzzerBot(game, { random: world.random });
    await allIn('over', 1_200_000);
    const { players, winners } = games[0].getSnapshot();
    expect(winners[0].score).toBeGreaterThan(0);
    expect(watcher.getSnapshot()).toMatchObject({ players, winners, me: undefined });
    await world.settle(games[1].playAgain());
    await allIn('picking');
    expect(watcher.getSnapshot().players.map(({ score }) => score)).toEqual([0, 0]);
  });
});

test('the first player can pick as soon as the game is ready', async () => {
  const world = new World();
  const [{ peer }] = await world.joinAll(['alice']);
  const game = joinBuzzer(peer);
  await world.settle(game.ready.then(() => game.pick(4)));
  expect(game.getSnapshot()).toMatchObject({ phase: 'reading', clue: { id: 4 } });
});

test('all see the choice, and the buzzer opens at one instant', async () => {
  const { world, games, watcher, allIn } = await room(2);
  await world.run(15_000);
  await expect(games[1].pick(4)).rejects.toThrow('It is not your turn to pick.');
  await expect(games[0].pick(99)).rejects.toThrow('not on the board');
  await world.settle(games[0].pick(4));
  await allIn('reading');
  expect(watcher.getSnapshot().clue).toMatchObject({ id: 4, points: 200 });
  await world.runUntil(() => games.some((game) => game.getSnapshot().phase === 'open'));
  expect(await allIn('open')).toBeLessThan(10);
  await expect(watcher.press()).rejects.toThrow('A spectator cannot move.');
  expect(watcher.getSnapshot().pressed).toBe(false);
});

test('an early press is locked out, and a wrong answer opens the buzzer for the others', async () => {
  const { world, games, watcher, allIn } = await room(2);
  const [first, hasty] = games;
  await world.settle(first.pick(0));
  await allIn('reading');
  void hasty.press();
  expect(hasty.getSnapshot().me?.lockedOut).toBe('early');
  await allIn('open');
  await expect(hasty.press()).rejects.toThrow('You are locked out.');
  await world.settle(first.press());
  await expect(first.answer(7)).rejects.toThrow('no such choice');
  await world.settle(first.answer((ANSWERS[0] + 1) % 3));
  await allIn('open');
  await expect(first.press()).rejects.toThrow('You are locked out.');
  await world.settle(hasty.press());
  await world.settle(hasty.answer(ANSWERS[0]));
  await allIn('picking');
  expect(watcher.getSnapshot()).toMatchObject({
    players: [{ score: -100 }, { score: 100 }],
    active: { seat: 1 },
  });
});

test('the game moves on when nobody picks, presses or answers', async () => {
  const { world, games, watcher, allIn } = await room(2);
  await world.runUntil(() => games[1].getSnapshot().active?.seat === 1, 40_000);
  await world.settle(games[1].pick(1));
  await allIn('open');
  await world.settle(games[0].press());
  await allIn('revealed');
  expect(watcher.getSnapshot()).toMatchObject({
    outcome: { answer: ANSWERS[1], by: undefined },
    players: [{ score: -200 }, { score: 0 }],
  });
});

test('the earliest press still wins when the keeper dies with it, and its successor has pressed too', async () => {
  const { world, machines, games, allIn } = await room(3);
  await world.settle(games[0].pick(0));
  await allIn('open');
  machines[0].kill();
  const presses = [games[2].press()];
  await world.run(100);
  await world.settle(Promise.allSettled([...presses, games[1].press()]));
  await world.runUntil(() => games[1].getSnapshot().phase !== 'open');
  expect(games[1].getSnapshot()).toMatchObject({ phase: 'answering', active: { seat: 2 } });
});
