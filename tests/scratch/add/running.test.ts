import { expect, test } from 'vitest';
import { sharedMotion } from '../../../peer/games/index.ts';
import {
  broadcast,
  define,
  forever,
  list,
  repeat,
  variable,
  wait,
  whenClicked,
  whenFlagClicked,
  whenReceived,
} from '../../../peer/scratch/kit/language/index.ts';
import { changeX, whenCloned, whenKeyPressed } from '../../../peer/scratch/kit/language/stage.ts';
import { World } from '../../sim/world.ts';
import { addBlocks, addNode, meet } from '../players.ts';
import { added, authorsProject, cloudNames, edited, labelsOf, spriteIn } from './authors.ts';

async function play(json) {
  const world = new World({ seed: 1 });
  const bob = await addNode(world, 'bob');
  const ada = await addBlocks(world, 'ada', { json });
  return { world, bob, ada, read: (name) => ada.project.read(name, 'Cat') };
}

test('names that clash change neither what the project does, nor what the sprite does', async () => {
  const [message, now, heard] = ['message', '_now', 'heard'].map((name) => variable(name, 'shared'));
  const users = list('users', 'sprite', ['mine']);
  const joinAs = define('join as (who)', '', (who) => message.set(who));
  const input = authorsProject({
    Cat: [
      joinAs,
      whenFlagClicked('', () => {
        joinAs('my text');
        now.set(users.item(1));
        broadcast('cloudpost tick');
      }),
      whenReceived('New Message', '', () => heard.change(100)),
      whenReceived('cloudpost tick', '', () => heard.change(1)),
    ],
    cloudpost: [],
  });
  const first = added(input, { sprite: ' cat ' });
  expect(first.said).toContain('"message" is "cloudpost message"');
  // A second run must know its own renamed things again.
  const { bytes, project } = added(first.bytes);
  expect(labelsOf(spriteIn(project, 'Cat'))).toEqual(labelsOf(spriteIn(first.project, 'Cat')));
  expect(project.targets.map(({ name }) => name)).toEqual([
    'Stage',
    'Cat',
    'cloudpost',
    'cloudpost cloudpost',
  ]);

  const { world, bob, read } = await play(bytes);
  await world.runUntil(() => bob.userIds.length === 1);
  bob.send('ada', 'Hello!');
  await world.runUntil(() => read('cloudpost message') === 'Hello!');
  await world.run(100);
  expect(['cloudpost users', 'users', 'message', '_now', 'heard'].map(read)).toEqual([
    ['bob'],
    ['mine'],
    'my text',
    'mine',
    1,
  ]);
});

test("--moving shows each player to the others, and runs none of the sprite's scripts twice", async () => {
  const runs = variable('runs', 'shared');
  const { bytes, said } = added(
    authorsProject({
      Cloud: [whenFlagClicked('', () => forever(() => changeX(1)))],
      Cat: [
        whenKeyPressed('right arrow', '', () => changeX(10)),
        whenCloned('', () => runs.change(100)),
        whenReceived('hit', '', () => runs.change(1)),
        whenClicked('', () => broadcast('hit')),
      ],
    }),
    { moving: true },
  );
  expect(said).toContain('Everyone sees "Cat" move');
  const { world, bob, ada, read } = await play(bytes);
  const { runtime } = ada.project.vm;
  const cat = runtime.getSpriteTargetByName('Cat');
  const shown = () =>
    runtime.targets.filter(({ sprite, visible }) => sprite.name === 'Cat (others)' && visible);
  const motion = sharedMotion(bob.machine.peer);
  await meet(world, [ada, bob]);
  expect(shown()).toEqual([]);

  cat.setXY(-30, 40);
  motion.set({ x: 50, y: -60, direction: -90, costume: 2 });
  ada.project.click(cat);
  await world.run(2500);
  expect(motion.get(ada.id)).toMatchObject({ x: -30, y: 40, costume: 1 });
  expect(shown()).toMatchObject([{ x: 50, y: -60, direction: -90, currentCostume: 1 }]);
  expect(read('runs')).toBe(1);

  const envelope = runtime.getSpriteTargetByName('cloudpost');
  for (const verb of ['show', 'hide']) {
    runtime.startHats('event_whenbroadcastreceived', { BROADCAST_OPTION: `${verb} the envelope` });
    await world.run(100);
    expect(envelope.visible).toBe(verb === 'show');
  }

  await world.settle(bob.machine.peer.close());
  await world.runUntil(() => shown().length === 0, 3000);
  expect(added(bytes, { moving: 'Cat' }).project.targets).toHaveLength(5);
  expect(() => added(bytes, { moving: 'Cloud' })).toThrow(/already shares a position/);
});

test('--moving says what a scrolling game has yet to do', () => {
  const saidWith = (name) =>
    added(authorsProject({ Cat: [whenFlagClicked('', () => variable(name, 'shared').set(0))] }), {
      moving: true,
    }).said;
  expect(saidWith('SCROLL X')).toMatch(/seems to scroll.*"SCROLL X"/);
  expect(saidWith('candy')).not.toMatch(/scroll/);
});

const withCloud = (bytes, count) =>
  edited(bytes, ({ targets: [stage] }) => {
    for (let index = 0; index < count; index++)
      stage.variables[index] = [`☁ ${'分'.repeat(index + 1)}`, 0, true];
  });

test("the author's own cloud variables lose no change while the sprite is busy on the one lane left", async () => {
  const score = variable('☁ score', 'cloud');
  const scoring = whenClicked('', () =>
    repeat(15, () => {
      score.change(1);
      wait(0.33);
    }),
  );
  const { bytes, project } = added(withCloud(authorsProject({ Cat: [scoring] }), 8));
  expect(cloudNames(project)).toHaveLength(10);
  const { world, bob, ada } = await play(bytes);
  await meet(world, [ada, bob]);
  const scores = [];
  const send = ada.project.throttle.write.bind(ada.project.throttle);
  ada.project.throttle.write = (write) => {
    const dropped = send(write);
    if (write.name === '☁ score') scores.push(write);
    if (dropped) dropped.isLost = true;
    return dropped;
  };
  ada.project.click(ada.project.vm.runtime.getSpriteTargetByName('Cat'));
  const status = ada.send('bob', 'a long message '.repeat(130));
  await world.runUntil(() => scores.length === 15 && status() === 'delivered');
  expect(scores.filter(({ isLost }) => isLost)).toEqual([]);
});

test('with no cloud variable to spare, it refuses', () => {
  expect(() => added(withCloud(authorsProject(), 10))).toThrow(/10 cloud variables of its own/);
});

test("an author's variable with a lane's name is kept apart from the lane", async () => {
  const lane = variable('☁ lane 1', 'cloud');
  const { bytes, said } = added(authorsProject({ Cat: [whenFlagClicked('', () => lane.set(7))] }));
  expect(said).toContain('your "☁ lane 1" is "☁ lane 1 of mine"');
  const { world, bob, ada, read } = await play(bytes);
  await meet(world, [ada, bob]);
  expect(read('☁ lane 1 of mine')).toBe('7');
});

test('a wrong choice is told what there is', () => {
  expect(() => added(authorsProject(), { sprite: 'Dog' })).toThrow('It has "Cat", "Stage".');
  expect(() => added(authorsProject(), { with: ['chat'] })).toThrow(/Choose from everyone/);
  expect(() => added(authorsProject({}), { moving: true })).toThrow(/stage cannot move/);
});
