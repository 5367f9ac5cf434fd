import { expect, test, vi } from 'vitest';
import { sharedMotion } from '../../peer/games/index.ts';
import { runtimeOn } from '../../simulator/runtime.ts';
import { World } from '../sim/world.ts';
import { load } from './stand-in.ts';

/** A sprite in a stand-in for TurboWarp, and Bob, who is a program. */
async function room() {
  const world = new World();
  const [{ peer: bob }] = await world.joinAll(['bob']);
  const target = {
    x: 10,
    y: -20.5,
    direction: 45,
    currentCostume: 2,
    setXY: vi.fn(),
    setDirection: vi.fn(),
    setCostume: vi.fn(),
  };
  const { player, run, stop, canFetch } = load([], target);
  canFetch.mockResolvedValue(true);
  const join = async () => {
    player.options = { runtime: runtimeOn(world.addComputer()) };
    await world.settle(run('join'));
    await world.run(1500);
  };
  const alicesPose = () => sharedMotion(bob).get(player.session.peer.id);
  sharedMotion(bob).set({ x: 1, y: 2, direction: -90, costume: 5, numbers: [7] });
  return { world, run, join, target, alicesPose, stop };
}

test('a position that was shared before the join is seen, until the stop sign', async () => {
  const { run, join, alicesPose, stop } = await room();
  run('setMyNumber', { SLOT: 'number 2', AMOUNT: ' 6.7 ' });
  run('shareMyPosition');
  await join();
  expect(alicesPose()).toEqual({ x: 10, y: -20.5, direction: 45, costume: 3, numbers: [0, 7] });
  stop();
  await join();
  expect(alicesPose()).toBeUndefined();
});

test("a sprite reads another player's pose, and moves like them", async () => {
  const { world, run, join, target } = await room();
  const read = () =>
    ['x', 'y', 'direction', 'costume', 'number 1', 'number 6'].map((POSE) =>
      run('poseOf', { POSE, USER: ' @Bob' }),
    );
  expect([run('hasPosition'), ...read()]).toEqual([false, '', '', '', '', '', '']);
  await join();
  await world.runUntil(() => run('hasPosition'), 1000);
  expect(read()).toEqual([1, 2, -90, 5, 7, 0]);
  run('moveLike');
  run('moveLike', { USER: 'nobody' });
  expect([target.setXY, target.setDirection, target.setCostume].map(({ mock }) => mock.calls)).toEqual([
    [[1, 2]],
    [[-90]],
    [[4]],
  ]);
});

test('a teleport does not glide, and a bad input is explained until it is put right', async () => {
  const { world, run, join, alicesPose } = await room();
  await join();
  const places = new Set();
  for (let frame = 0; frame < 40; frame++) {
    if (frame === 20) run('teleport');
    run('sharePosition', { X: frame < 20 ? '' : '30' });
    await world.run(33);
    places.add(alicesPose()?.x ?? 0);
  }
  expect([...places]).toEqual([0, 30]);
  run('setMyNumber', { SLOT: 'number 1', AMOUNT: 'red' });
  run('sharePosition');
  expect(run('positionProblem')).toContain('must be a whole number');
  run('setMyNumber', { SLOT: 'number 1' });
  run('sharePosition', { Y: '1e6' });
  expect(run('positionProblem')).toContain('y must be a number from');
  run('sharePosition');
  expect(run('positionProblem')).toBe('');
});
