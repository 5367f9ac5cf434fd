import { expect, test } from 'vitest';
import { World } from '../sim/world.ts';
import {
  bodyOf,
  chaseCoins,
  holdKeys,
  openDash,
  ownersOf,
  phaseOf,
  scoresOf,
  untilPhase,
} from './coin-dash.ts';
import { costumeOf, shown, textsOn } from './stage.ts';

const placesOf = ({ project }, sprite) => shown(project, sprite).map(({ x, y }) => [x, y]);

test('a player jumps onto a platform and drops through it, and the other sees them, with their name', async () => {
  const world = new World();
  const [alice, bob] = [await openDash(world, 'alice'), await openDash(world, 'bob')];
  await world.run(2000);
  bodyOf(alice).setXY(70, -150);
  bodyOf(bob).setXY(0, -150);
  holdKeys(alice, { ArrowUp: true });
  await world.run(100);
  holdKeys(alice, { ArrowUp: false });
  await world.run(2500);
  const [seen] = shown(bob.project, 'Others');
  expect([seen.x, seen.y, costumeOf(seen)]).toEqual([
    expect.closeTo(70, 0),
    expect.closeTo(-92, 0),
    costumeOf(bodyOf(alice)),
  ]);
  expect(textsOn(bob.project, 'Name tags')).toEqual(['alice']);
  holdKeys(alice, { ArrowDown: true });
  await world.run(1000);
  expect(bodyOf(alice).y).toBe(-150);

  alice.project.stopSign();
  await world.run(1500);
  expect([placesOf(bob, 'Others'), placesOf(bob, 'Name tags')]).toEqual([[], []]);
});

test('a round on a lossy link ends with the same scores for all, a latecomer and a reload included', async () => {
  const world = new World({ faults: { loss: 0.2 } });
  const enter = async (name) => {
    const player = await openDash(world, name);
    chaseCoins(player);
    return player;
  };
  const [alice, bob] = [await enter('alice'), await enter('bob')];
  await untilPhase(world, [alice, bob], 'go');
  await world.run(15_000);
  const bobsPoints = bob.project.read('my points');
  expect(bobsPoints).toBeGreaterThan(0);
  bob.project.kill();
  const players = [alice, await enter('bob'), await enter('carol')];
  await world.runUntil(() => players[1].project.read('my points') >= bobsPoints, 8000);

  await world.runUntil(() => players.some((player) => phaseOf(player) === 'stop'));
  expect(await untilPhase(world, players, 'stop')).toBeLessThanOrEqual(100);
  await untilPhase(world, players, 'results');
  await world.run(1000);
  const [owners, scores] = [ownersOf(alice), scoresOf(alice)];
  expect(players.map(ownersOf)).toEqual([owners, owners, owners]);
  expect(players.map(scoresOf)).toEqual([scores, scores, scores]);
  const worthOf = (name) =>
    Object.entries(owners).reduce(
      (sum, [coin, owner]) => sum + (owner !== name ? 0 : coin.endsWith('0') ? 3 : 1),
      0,
    );
  expect(Object.fromEntries(scores)).toEqual({
    alice: worthOf('alice'),
    bob: worthOf('bob'),
    carol: worthOf('carol'),
  });
  const headlines = players.map(({ project }) => textsOn(project, 'Scoreboard')[0]);
  const isDraw = scores[0][1] === scores[1][1];
  expect(headlines.sort()).toEqual(
    isDraw ? Array(3).fill('Itisadraw!') : ['Youwin!', `${scores[0][0]}wins!`, `${scores[0][0]}wins!`],
  );
});

test('a second player with the same name gets a name, and so a score, of their own', async () => {
  const world = new World();
  const first = await openDash(world, 'Sam');
  await world.run(4000);
  const players = [first, await openDash(world, 'Sam')];
  await world.run(6000);
  expect(players.map(({ project }) => project.read('users'))).toEqual([['Sam2'], ['Sam']]);
  expect(players.map(phaseOf)).toEqual(['go', 'go']);
});

test('alone, each round has its own level, and starts with no coin taken', async () => {
  const world = new World();
  const alice = await openDash(world, 'alice');
  await untilPhase(world, [alice], 'go');
  const levels = new Set();
  // Someone who has left took a coin.
  alice.project.call('set shared %s to %s', 'a60', 'bob');
  alice.project.frameMs = 100;
  chaseCoins(alice);
  for (const _ of [1, 2]) {
    await untilPhase(world, [alice], 'results');
    expect(scoresOf(alice)).toEqual([['alice', alice.project.read('my points')]]);
    await untilPhase(world, [alice], 'ready');
    await world.run(300);
    levels.add(String(placesOf(alice, 'Platforms')));
    expect([ownersOf(alice), scoresOf(alice)]).toEqual([{}, []]);
  }
  expect(levels.size).toBe(2);
});
