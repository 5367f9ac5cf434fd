import { expect, test } from 'vitest';
import { LANE_VARIABLES } from '../../protocol/link/variables.ts';
import { World } from '../sim/world.ts';
import { bareProject } from './bare-project.ts';
import { addBlocks, addNode, meet, outcome } from './players.ts';

test.each([1, 3])(
  'a sprite on %i lanes meets a full sprite and a library peer who came first',
  async (lanes) => {
    const world = new World({ faults: { loss: 0.1 } });
    const wide = [await addBlocks(world, 'wide', { json: bareProject() }), await addNode(world, 'node')];
    await meet(world, wide);
    const narrow = await addBlocks(world, 'narrow', { json: bareProject({ lanes, ownVariables: [] }) });
    const players = [...wide, narrow];
    await meet(world, players, 5000);
    wide[0].project.writes.length = 0;
    const statuses = wide.flatMap((one) => [
      one.send('narrow', 'x'.repeat(300)),
      narrow.send(one.id, 'Hello!'),
    ]);
    for (const status of statuses) expect(await outcome(world, status, 10_000)).toBe('delivered');

    const ours = LANE_VARIABLES.slice(0, lanes);
    const { variables } = narrow.project.vm.runtime.getTargetForStage();
    expect(
      Object.values(variables)
        .flatMap(({ name, isCloud }) => (isCloud ? name : []))
        .sort(),
    ).toEqual(ours);
    expect(wide[0].project.writes.filter(({ name }) => !ours.includes(name))).toEqual([]);
  },
);

test('latecomers who read eight lanes find a quiet sprite on one', async () => {
  const world = new World();
  const players = [await addBlocks(world, 'narrow', { json: bareProject({ lanes: 1 }) })];
  for (const add of [addNode, addBlocks]) {
    await world.run(7000);
    players.push(await add(world, `late${players.length}`, { json: bareProject() }));
    await meet(world, players, 2000);
  }
  expect(players[0].userIds.length).toBe(2);
});
