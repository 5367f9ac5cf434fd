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

test('the starter says hello to everyone when it is clicked, and each bubble clears', async () => {
  const world = new World();
  const players = [
    await addBlocks(world, 'alice'),
    await addBlocks(world, 'bob'),
    await addNode(world, 'carol'),
  ];
  const [alice, bob, carol] = players;
  await meet(world, players);
  const said = [];
  bob.project.vm.runtime.on(
    'SAY',
    (target, _type, text) => target.getName() === 'My game' && said.push(text),
  );
  for (const _ of [1, 2]) {
    alice.project.click(alice.project.vm.runtime.getSpriteTargetByName('My game'));
    await world.run(3000);
  }
  expect(said).toEqual(['alice says Hello!', '', 'alice says Hello!', '']);
  expect(textsOf(carol)).toEqual(['Hello!', 'Hello!']);
});

test('wazzup greets the name that is typed, answers once, and shows only fixed phrases', async () => {
  const world = new World();
  const alice = await addBlocks(world, 'alice', { file: 'wazzup.sb3' });
  const bob = await addBlocks(world, 'Bob', { file: 'wazzup.sb3' });
  const carol = await addNode(world, 'carol');
  await meet(world, [alice, bob, carol]);
  await type(world, alice, 'bob ');
  await outcome(world, carol.send('bob', 'free text'));
  await world.run(1000);
  expect(bob.project.read('news')).toEqual([`alice: ${WAZZUP}`]);
  expect(alice.project.read('news')).toEqual([`Bob: ${WAZZUP_ANSWER}`, `${WAZZUP} to bob `]);
  await type(world, alice, String(alice.userIds.indexOf(carol.id) + 1));
  await world.run(1000);
  expect(textsOf(carol)).toEqual([WAZZUP]);
  expect(alice.project.read('your greeting')).toBe('delivered to carol');
});

test('wazzup lists no greeting that did not arrive, and keeps asking while one waits', async () => {
  const world = new World();
  const alice = await addBlocks(world, 'alice', { file: 'wazzup.sb3' });
  const bob = await addBlocks(world, 'bob');
  await meet(world, [alice, bob]);
  const questions = [];
  alice.project.vm.runtime.on('QUESTION', (question) => question && questions.push(question));
  bob.project.kill();
  await type(world, alice, 'bob');
  await type(world, alice, 'dave');
  expect(questions.length).toBe(2);
  await world.run(3500);
  expect(alice.project.read('your greeting')).toContain('nobody else here is called dave');
  expect(alice.project.read('news')).toEqual([]);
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
