import { expect, test } from 'vitest';
import { packProject, username, variable, whenFlagClicked } from '../../peer/scratch/kit/language/index.ts';
import { starter } from '../../peer/scratch/kit/projects/starter.ts';
import { copiedBlocks, joinAs } from '../../peer/scratch/kit/sprite/public.ts';
import { sharedPart } from '../../peer/scratch/kit/sprite/shared/part.ts';
import { readShared, sharedValue, waitForShared } from '../../peer/scratch/kit/sprite/shared/public.ts';
import { cloudpostSprite } from '../../peer/scratch/kit/sprite/sprite.ts';
import { World } from '../sim/world.ts';
import { bareProject } from './bare-project.ts';
import { addBlocks, addNode, meet, mixedRoom, textsOf } from './players.ts';
import { RunningProject } from './running-project.ts';
import { addNodeSharer } from './sharers.ts';

const sprite = (name, ...scripts) => ({ ...starter.sprites[0], name, columns: [copiedBlocks(...scripts)] });

test('a sprite in front waits for the room, whatever was saved with the project', async () => {
  const seen = variable('seen', 'shared', '');
  const look = whenFlagClicked('', () => {
    waitForShared();
    readShared('door');
    seen.set(sharedValue);
  });
  const join = whenFlagClicked('', () => joinAs(username));
  // A new sprite goes in front, so its scripts start before all the others.
  const sprites = [
    sprite('Player', joinAs, join),
    cloudpostSprite({ parts: [sharedPart] }),
    sprite('Door', waitForShared, readShared, look),
  ];
  const authorsWorld = new World();
  const author = await addBlocks(authorsWorld, 'ada', { json: packProject({ ...starter, sprites }) });
  author.project.call('set shared %s to %s', 'door', 'shut');
  await authorsWorld.runUntil(() => author.project.read('seen') === 'shut');

  const world = new World();
  await world.settle((await addNodeSharer(world, 'bob')).variables.set('door', 'open'));
  const { project } = await addBlocks(world, 'cyd', { json: author.project.vm.toJSON() });
  await world.run(4000);
  expect(project.read('seen')).toBe('open');
});

test('orders that wait behind a second join end with their run, and are not saved for the next player', async () => {
  const world = new World();
  const { projects, nodes } = await mixedRoom(world, 1, 2, { json: bareProject() });
  const [[author], [bob, dead]] = [projects, nodes];
  dead.machine.kill();
  author.send(dead.id, 'never confirmed');
  author.project.call('join as %s', 'ada');
  author.project.call('set my cloud variable %s to %s', 1, 42);
  author.send('node0', 'from the old run');
  await world.run(500);
  const json = author.project.vm.toJSON();
  author.project.greenFlag();
  await world.run(5000);
  expect([textsOf(bob), author.project.read('☁ high score')]).toEqual([[], 42]);

  const laterWorld = new World();
  const laterBob = await addNode(laterWorld, 'node0');
  await laterWorld.run(60_000);
  const player = await addBlocks(laterWorld, 'cyd', { json });
  await meet(laterWorld, [laterBob, player]);
  await laterWorld.run(1000);
  expect([textsOf(laterBob), player.project.read('☁ high score')]).toEqual([[], 0]);
});

test('of two Sams the second to join is renamed, however long its page was open', async () => {
  const world = new World();
  const file = 'tic-tac-toe.sb3';
  const first = await addBlocks(world, 'Sam', { file });
  await world.run(9000);
  const second = await RunningProject.open(world, { file, username: 'Sam' });
  // Scratch runs no frames before the first green flag, so its timer then counts from when the page loaded.
  second.clockOffsetMs += 600_000;
  second.greenFlag();
  await world.run(5000);
  expect([first.project.read('my name'), second.read('my name')]).toEqual(['Sam', 'Sam2']);
});
