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
import { aroundFrames } from './movers.ts';
import { addNode } from './players.ts';
import { costumeOf, shown, textsOn } from './stage.ts';

const placesOf = ({ project }, sprite) => shown(project, sprite).map(({ x, y }) => [x, y]);

/** As a child would change the numbers in the Referee. */
async function playShortRounds(world, name) {
  const player = await openDash(world, name);
  await world.run(50);
  const settings = { 'seconds to play': 10, 'coins in a round': 20, 'round seconds': 25 };
  for (const [setting, value] of Object.entries(settings))
    player.project.variable(setting, 'Referee').value = value;
  chaseCoins(player);
  return player;
}

test('a player jumps onto a platform and drops through it, and the other sees them, with a name of their own', async () => {
  const world = new World();
  const first = await openDash(world, 'Sam');
  await world.run(4000);
  const second = await openDash(world, 'Sam');
  await untilPhase(world, [first, second], 'go');
  bodyOf(second).setXY(70, -150);
  bodyOf(first).setXY(0, -150);
  holdKeys(second, { ArrowUp: true });
  await world.run(100);
  holdKeys(second, { ArrowUp: false });
  await world.run(2500);
  const [seen] = shown(first.project, 'Others');
  expect([seen.x, seen.y, costumeOf(seen)]).toEqual([
    expect.closeTo(70, 0),
    expect.closeTo(-92, 0),
    costumeOf(bodyOf(second)),
  ]);
  expect(textsOn(first.project, 'Name tags')).toEqual(['Sam2']);
  holdKeys(second, { ArrowDown: true });
  await world.run(1000);
  expect(bodyOf(second).y).toBe(-150);

  second.project.stopSign();
  await world.run(1500);
  expect([placesOf(first, 'Others'), placesOf(first, 'Name tags')]).toEqual([[], []]);
});

test('a round on a lossy link ends together, with the same scores, though a player reloads', async () => {
  const world = new World({ faults: { loss: 0.2 } });
  const [alice, bob] = [await playShortRounds(world, 'alice'), await playShortRounds(world, 'bob')];
  await addNode(world, 'carol');
  await world.runUntil(() => bob.project.read('my points') > 0, 12_000);
  // Carol's clock is a round ahead of theirs.
  alice.project.call('set shared %s to %s', 'b1', 'carol');
  bob.project.kill();
  const players = [alice, await playShortRounds(world, 'bob')];
  await world.runUntil(() => players[1].project.read('my points') > 0, 6000);

  await world.runUntil(() => players.some((player) => phaseOf(player) === 'stop'));
  expect(await untilPhase(world, players, 'stop')).toBeLessThanOrEqual(100);
  await untilPhase(world, players, 'results');
  await world.run(100);
  const [owners, scores] = [ownersOf(alice), scoresOf(alice)];
  expect([ownersOf(players[1]), scoresOf(players[1])]).toEqual([owners, scores]);
  expect(alice.project.read('shared names')).toContain('b1');
  const worth = { alice: 0, bob: 0 };
  for (const [coin, owner] of Object.entries(owners)) worth[owner] += coin.endsWith('0') ? 3 : 1;
  expect(Object.fromEntries(scores)).toEqual(worth);
  const headlines = players.map(({ project }) => textsOn(project, 'Scoreboard')[0]);
  expect(headlines.sort()).toEqual(
    worth.alice === worth.bob ? ['Itisadraw!', 'Itisadraw!'] : ['Youwin!', `${scores[0][0]}wins!`],
  );
});

test('the scoreboard stays up when news comes in the frame in which it was drawn', async () => {
  const world = new World();
  const player = await openDash(world, 'alice');
  await world.run(100);
  const { runtime } = player.project.vm;
  const startHats = runtime.startHats.bind(runtime);
  const announce = (name) => startHats('event_whenbroadcastreceived', { BROADCAST_OPTION: name });
  let draws = 0;
  runtime.startHats = (opcode, fields, target) => {
    const isDraw = fields?.BROADCAST_OPTION === 'draw the scoreboard';
    const threads = startHats(opcode, fields, target);
    if (isDraw && ++draws === 1) announce('shared variable changed');
    return threads;
  };
  player.project.variable('changed name').value = player.project.read('this set');
  const frames = [];
  aroundFrames(
    player,
    () => {},
    () => frames.push(textsOn(player.project, 'Scoreboard').join()),
  );
  announce('users changed');
  await world.run(200);
  expect(draws).toBe(2);
  expect(new Set(frames)).toEqual(new Set(['CoinDash']));
});

test('alone, each round has its own level, and starts with no coin taken', async () => {
  const world = new World();
  const alice = await playShortRounds(world, 'alice');
  await untilPhase(world, [alice], 'go');
  const levels = new Set();
  // Someone who has left took a coin.
  alice.project.call('set shared %s to %s', 'a20', 'bob');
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
