import { expect, test } from 'vitest';
import { names, World } from '../sim/world.ts';
import { addNode, meet, outcome } from './players.ts';
import { textsOn } from './stage.ts';
import {
  boardOf,
  buttonsOf,
  headlineOf,
  labelsOf,
  MISHAPS,
  openGame,
  openGames,
  playMoves,
  press,
  pressSquare,
  shows,
  startGame,
  survives,
} from './tic-tac-toe.ts';

test('a game is won on a lossy link, each screen has only the buttons that work, and a rematch starts', async () => {
  const world = new World({ faults: { loss: 0.2 } });
  const pair = await openGames(world, ['alice', 'bob']);
  const [alice, bob] = pair;
  expect(pair.map(labelsOf)).toEqual([['bob'], ['alice']]);
  press(alice, 'bob');
  await shows(world, bob, /alice wants to play/);
  expect(pair.map(labelsOf)).toEqual([['Cancel'], ['Accept', 'Nothanks']]);
  press(bob, 'Accept');
  await playMoves(world, pair, [1, 4]);
  await shows(world, alice, /Your turn/);
  pressSquare(bob, 9);
  pressSquare(alice, 4);
  await world.run(100);
  expect(pair.map(labelsOf)).toEqual([['Quit'], ['Quit']]);
  await playMoves(world, pair, [2, 5, 3]);
  await shows(world, bob, /alice wins/);
  expect(textsOn(alice.project, 'Screen')[0]).toBe('Youwin!');
  expect(pair.map(boardOf)).toEqual(['XXXOO----', 'XXXOO----']);

  for (const player of pair) press(player, 'Rematch');
  await world.runUntil(() => pair.every((player) => /turn/.test(headlineOf(player))));
  expect(pair.map(({ project }) => project.read('state')).sort()).toEqual(['my turn', 'their turn']);
});

test('whoever is turned down or left is told why, and old or forged messages spoil nothing', async () => {
  const world = new World();
  const [alice, bob, carol] = await openGames(world, ['alice', 'bob', 'carol']);
  press(carol, 'bob');
  await shows(world, bob, /wants to play/);
  press(bob, 'Nothanks');
  await shows(world, carol, /bob said no thanks/);
  await startGame(world, alice, bob);
  press(carol, 'alice');
  await shows(world, carol, /alice is busy/);

  const number = bob.project.read('game number', 'Game');
  await outcome(world, carol.send('bob', `quit ${number}`));
  await outcome(world, alice.send('bob', 'quit 0'));
  await outcome(world, alice.send('bob', `play ${number} X x`));
  await world.run(100);
  expect([headlineOf(bob), boardOf(bob)]).toEqual(["alice's turn", '---------']);

  bob.project.stopSign();
  await shows(world, alice, /bob left the game/, 2000);
});

test('a vanished opponent is noticed in 15 s, and a move that fails later spoils no new invitation', async () => {
  const world = new World();
  const [alice, bob, carol] = await openGames(world, ['alice', 'bob', 'carol']);
  await startGame(world, alice, bob);
  bob.project.kill();
  pressSquare(alice, 5);
  await world.runUntil(() => textsOn(alice.project, 'Screen').includes('Losttouchwithbob.Hangon...'), 15_000);
  press(alice, 'Quit');
  await world.run(100);
  press(alice, 'carol');
  await world.runUntil(() => alice.gone.length > 0, 70_000);
  await world.run(1000);
  expect([alice, carol].map(headlineOf)).toEqual(['Asking carol...', 'alice wants to play!']);
});

test('after too long a freeze both are told', async () => {
  const world = new World();
  const [alice, bob] = await openGames(world, ['alice', 'bob']);
  await startGame(world, alice, bob);
  bob.project.freeze(80_000);
  await shows(world, alice, /bob left the game/, 80_000);
  await world.runUntil(() => bob.project.read('state') === 'free', 25_000);
  expect(headlineOf(bob)).toMatch(/away too long|alice left/);
});

test('a player who reloads is put back into the game', async () => {
  const world = new World();
  const [alice, bob] = await openGames(world, ['alice', 'bob']);
  await startGame(world, alice, bob);
  await playMoves(world, [alice, bob], [1, 4, 2]);
  bob.project.kill();
  const reloaded = await openGame(world, 'bob');
  await shows(world, reloaded, /Your turn/, 10_000);
  await playMoves(world, [reloaded, alice], [5, 3]);
  await shows(world, reloaded, /alice wins/, 2000);
  expect([alice, reloaded].map(boardOf)).toEqual(['XXXOO----', 'XXXOO----']);
});

test.each(Object.keys(MISHAPS))('a game survives %s', async (mishap) => {
  const world = new World({ seed: 3 });
  expect(await survives(world, await openGames(world, ['alice', 'bob']), mishap)).toBe(true);
});

test('friends keep their places when one leaves, and a class takes more than one page', async () => {
  const world = new World();
  const alice = await openGame(world, 'alice');
  const friends = [];
  for (const name of names(13)) friends.push(await addNode(world, name));
  await meet(world, [alice, ...friends]);
  await world.run(100);
  const places = () => buttonsOf(alice).map(({ text, target }) => `${text} ${target.x} ${target.y}`);
  const before = places();
  await world.settle(friends[0].machine.peer.close());
  await world.run(500);
  expect(places()).toEqual(before.filter((place) => !place.startsWith('peer1 ')));
  press(alice, 'Morefriends');
  await world.run(100);
  expect(labelsOf(alice)).toEqual(['Morefriends', 'peer13']);
});
