import { expect, test } from 'vitest';
import { World } from '../sim/world.ts';
import { added, authorsProject } from './add/authors.ts';
import { addNode, BlocksPlayer, meet } from './players.ts';
import { RunningProject } from './running-project.ts';

/** Past this, Scratch stops a custom block at its next loop, and carries on in a later frame. */
const STALL_MS = 600;
/** It gives the sprite an order in every frame. */
const moving = () => added(authorsProject(), { moving: true }).bytes;

async function stallingPlayer(world: World, isSlow: (label: string) => boolean) {
  const project = await RunningProject.open(world, { json: moving() });
  const { sequencer } = project.vm.runtime;
  const stepToProcedure = sequencer.stepToProcedure.bind(sequencer);
  sequencer.stepToProcedure = (thread, label) => {
    if (isSlow(label)) project.clockOffsetMs += STALL_MS;
    stepToProcedure(thread, label);
  };
  project.greenFlag();
  return new BlocksPlayer(world, project);
}

test.each(['enter the room as %s', 'forget the room'])(
  'a player joins despite a stall in "%s"',
  async (slow) => {
    const world = new World({ seed: 1 });
    const bob = await addNode(world, 'bob');
    let calls = 0;
    const ada = await stallingPlayer(world, (label) => label === slow && calls++ === 0);
    await meet(world, [ada, bob], 5000);
    expect([calls > 0, ada.project.read('_joined')]).toEqual([true, 'yes']);
  },
);

test('a tick that takes several slow frames is not taken for the stop sign', async () => {
  const world = new World({ seed: 1 });
  let stallsLeft = 0;
  const { project } = await stallingPlayer(world, () => stallsLeft-- > 0);
  await world.run(500);
  [stallsLeft, project.frameMs] = [10, 200];
  await world.run(3000);
  expect([stallsLeft < 0, project.read('_joined')]).toEqual([true, 'yes']);
});
