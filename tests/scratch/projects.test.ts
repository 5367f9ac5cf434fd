import { expect, test } from 'vitest';
import { WAZZUP, WAZZUP_ANSWER } from '../../peer/games/phrases.ts';
import { LANE_VARIABLES } from '../../protocol/link/variables.ts';
import { World } from '../sim/world.ts';
import { addBlocks, addNode, meet, outcome, textsOf } from './players.ts';
import { RunningProject } from './running-project.ts';

async function type(world, { project }, text) {
  await world.run(100);
  project.vm.runtime.emit('ANSWER', text);
  await world.run(100);
}

const press = ({ project }, button) => project.click(project.vm.runtime.getSpriteTargetByName(button));

function pressSquare({ project }, number) {
  const isIt = (target) => Number(target.lookupVariableByNameAndType('square')?.value) === number;
  project.click(project.vm.runtime.targets.find(isIt));
}

const shows = (world, { project }, pattern) =>
  world.runUntil(() => pattern.test(project.read('game')), 20_000);

async function openGames(world, names) {
  const players = [];
  for (const name of names) players.push(await addBlocks(world, name, { file: 'tic-tac-toe.sb3' }));
  await meet(world, players);
  return players;
}

async function invite(world, from, to) {
  press(from, 'Invite');
  await type(world, from, String(from.userIds.indexOf(to.id) + 1));
}

test('the starter says hello when it is clicked', async () => {
  const world = new World();
  const pair = [await addBlocks(world, 'alice'), await addBlocks(world, 'bob')];
  await meet(world, pair);
  const said = [];
  pair[1].project.vm.runtime.on('SAY', (_target, _type, text) => said.push(text));
  press(pair[0], 'My game');
  await world.run(1000);
  expect(said).toEqual(['alice says Hello!']);
});

test('wazzup greets the name that is typed, answers once, and shows only fixed phrases', async () => {
  const world = new World();
  const alice = await addBlocks(world, 'alice', { file: 'wazzup.sb3' });
  const bob = await addBlocks(world, 'Bob', { file: 'wazzup.sb3' });
  const carol = await addNode(world, 'carol');
  const questions = [];
  alice.project.vm.runtime.on('QUESTION', (question) => question && questions.push(question));
  await meet(world, [alice, bob, carol]);
  await type(world, alice, 'bob ');
  await outcome(world, carol.send('bob', 'free text'));
  await world.run(3000);
  expect(bob.project.read('news')).toEqual([`alice: ${WAZZUP}`]);
  expect(alice.project.read('news')[0]).toBe(`Bob: ${WAZZUP_ANSWER}`);
  expect(questions.at(-1)).toMatch(/^Delivered!/);
  await type(world, alice, String(alice.userIds.indexOf(carol.id) + 1));
  await world.run(1000);
  expect(textsOf(carol)).toEqual([WAZZUP]);
  await type(world, alice, 'dave');
  await world.run(3500);
  expect(questions.at(-1)).toContain('nobody else here is called dave');
});

test('two games of tic-tac-toe finish side by side', async () => {
  const world = new World({ faults: { loss: 0.2 } });
  const [alice, bob, carol, dave] = await openGames(world, ['alice', 'bob', 'carol', 'dave']);
  const games = [
    { pair: [alice, bob], moves: [1, 4, 2, 5, 3] },
    { pair: [carol, dave], moves: [1, 2, 3, 5, 4, 6, 8, 7, 9] },
  ];
  for (const { pair } of games) await invite(world, ...pair);
  for (const { pair } of games) {
    await shows(world, pair[1], /wants to play/);
    press(pair[1], 'Accept');
  }
  for (let turn = 0; turn < 9; turn++) {
    for (const { pair, moves } of games.filter(({ moves }) => turn < moves.length)) {
      await shows(world, pair[turn % 2], /^Your turn/);
      // Neither a move out of turn nor a taken square counts.
      pressSquare(pair[1 - (turn % 2)], 9);
      if (turn > 0) pressSquare(pair[turn % 2], 1);
      await world.run(100);
      pressSquare(pair[turn % 2], moves[turn]);
      await world.run(100);
    }
  }
  await shows(world, dave, /draw/);
  const ends = [alice, bob, carol, dave].map(({ project }) => [
    project.read('game'),
    project.read('board').join(''),
  ]);
  expect(ends).toEqual([
    ['You win!', 'XXXOO----'],
    ['alice wins!', 'XXXOO----'],
    ['It is a draw!', 'XOXXOOOXX'],
    ['It is a draw!', 'XOXXOOOXX'],
  ]);
});

test('tic-tac-toe: crossed invitations start one game, a third player is turned down, and leaving ends it', async () => {
  const world = new World();
  const [alice, bob, carol] = await openGames(world, ['alice', 'bob', 'carol']);
  await world.run(100);
  for (const player of [alice, bob]) press(player, 'Invite');
  await world.run(100);
  alice.project.vm.runtime.emit('ANSWER', 'Bob');
  bob.project.vm.runtime.emit('ANSWER', 'alice');
  await world.run(1000);
  expect([alice, bob].map(({ project }) => project.read('state', 'Game')).sort()).toEqual([
    'my turn',
    'their turn',
  ]);
  await invite(world, carol, alice);
  await shows(world, carol, /alice is not playing/);
  bob.project.stopSign();
  await shows(world, alice, /bob left/);
});

test('the sprite works when imported into a project that has the lanes, and variables with its own names', async () => {
  const world = new World();
  const donor = await RunningProject.open(world);
  donor.kill();
  const { targets, meta } = JSON.parse(donor.vm.toJSON());
  const variables = Object.fromEntries([
    ...LANE_VARIABLES.map((name, index) => [`own-${index}`, [name, 0, true]]),
    ...['i', 'name', 'row'].map((name) => [`own-${name}`, [name, 'untouched']]),
  ]);
  const stage = { ...targets[0], variables, lists: {} };
  const alice = await addBlocks(world, '', { json: JSON.stringify({ targets: [stage], meta }) });
  const { vm } = alice.project;
  await vm.addSprite(JSON.stringify(targets.find(({ name }) => name === 'cloudpost')));
  // In this version of Scratch it is the editor, and not the VM, that makes an imported sprite's broadcasts.
  for (const [id, name] of Object.entries(stage.broadcasts)) {
    vm.runtime.getTargetForStage().createVariable(id, name, 'broadcast_msg');
  }
  alice.project.call('join as %s', 'alice');
  const bob = await addNode(world, 'bob');
  await outcome(world, alice.send('bob', WAZZUP));
  await outcome(world, bob.send('alice', WAZZUP_ANSWER));
  expect([alice, bob].map(textsOf)).toEqual([[WAZZUP_ANSWER], [WAZZUP]]);
  expect(vm.runtime.getTargetForStage().variables['own-name'].value).toBe('untouched');
});
