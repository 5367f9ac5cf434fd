import { expect, test } from 'vitest';
import { legalMoves, notation, OPENING } from '../../peer/games/index.ts';
import { CheckersTab } from '../../peer/terminal/checkers/checkers-tab.tsx';
import { MoveChooser } from '../../peer/terminal/checkers/move-chooser.ts';
import { World } from '../sim/world.ts';
import { ENTER, ESCAPE, openTab, UP } from './terminal.tsx';

const open = (world, name, options?) => openTab(world, name, (context) => new CheckersTab(context, options));

async function invited() {
  const world = new World({ seed: 2 });
  const bob = await open(world, 'bob');
  const alice = await open(world, 'alice', { invite: 'bob', turnMs: 30_000 });
  await bob.shows('alice invites you');
  return { world, alice, bob };
}

async function playing() {
  const game = await invited();
  await game.bob.press('y');
  await game.alice.shows('Your move.');
  return game;
}

test('an invitation can be declined or withdrawn', async () => {
  const { alice, bob } = await invited();
  await bob.press('n');
  await alice.shows(/bob.*declined/);
  await alice.press(ENTER);
  await bob.shows('alice invites you');
  await alice.press(ESCAPE);
  await bob.shows('Enter invite');
  expect(bob.text()).not.toContain('invites you');
});

test('a player whose program is started again with its resume key is back in the game', async () => {
  const { world, alice, bob: first } = await playing();
  await alice.press('11-15\r');
  await first.shows('Your move.');
  first.node.kill();
  const bob = await open(world, 'bob');
  await bob.shows(/11-15[\s\S]*Your move/);
});

test('a game is played, watched, resigned and played again with sides swapped', async () => {
  const { world, alice, bob } = await playing();
  await alice.shows(/alice black +0:2\d/);
  alice.expectToFit('Your move', 'alice', 'bob', /0:2\d/);
  await alice.press('11-15\r');
  await bob.shows('Your move.');
  await bob.press('22 18\r');
  await alice.shows('you must jump. Enter plays 15x22');

  const carol = await open(world, 'carol');
  await carol.shows('Watch alice v bob');
  await carol.press(UP, ENTER);
  await carol.shows(/1\. 11-15 +22-18/);
  await alice.press(ENTER);
  await carol.shows('2. 15x22');
  await bob.shows('carol watching');

  await bob.press('r', 'y');
  await alice.shows('You win: bob resigned.');
  await carol.shows('alice wins: bob resigned.');
  await alice.press('r');
  await bob.shows('alice offers a rematch');
  await bob.press('r');
  await bob.shows(/bob black[\s\S]*Your move/);
});

test('an illegal move is explained, and a draw can be agreed', async () => {
  const { alice, bob } = await playing();
  await alice.press('1-32\r');
  await alice.shows(/legal/);
  expect(alice.text()).toContain('Your move.');
  await alice.press('d');
  await bob.shows('alice offers a draw');
  await bob.press('d');
  await alice.shows('A draw: both players agreed.');
});

test('an opponent who vanishes is reported, and nobody wins', async () => {
  const { alice, bob } = await playing();
  bob.node.kill();
  await alice.press(ENTER, ENTER);
  await alice.shows(/bob has vanished. The seat is held for \d:\d\d/, { stepMs: 3000 });
  await alice.shows('Abandoned, so nobody wins: bob', { stepMs: 10_000, limitMs: 120_000 });
});

test.each([
  ['the opening', OPENING],
  ["a king's circular jump, either way round", { board: '.B...ww......ww.................', turn: 'black' }],
])('the keys reach every legal move of %s', (_, position) => {
  const moves = legalMoves(position);
  const reached = new Set();
  for (let piece = 0; piece < 4; piece++) {
    for (let target = 0; target < 2; target++) {
      const chooser = new MoveChooser(moves, true);
      if (!chooser.move) for (const key of [...Array(piece).fill('right'), 'enter']) chooser.press(key);
      if (target) chooser.press('left');
      reached.add(notation(chooser.press('enter')));
    }
  }
  expect(moves.length).toBeGreaterThan(1);
  expect(reached).toEqual(new Set(moves.map(notation)));
});
