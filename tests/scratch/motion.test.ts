import { beforeAll, expect, test } from 'vitest';
import { sharedMotion } from '../../peer/games/index.ts';
import { motionPart } from '../../peer/scratch/kit/sprite/motion/part.ts';
import { withCrc } from '../../protocol/wire/digits.ts';
import { VERSION } from '../../protocol/wire/frame.ts';
import { hostileMotionDigits } from '../games/support/hostile-motion.ts';
import { everyFrame } from '../games/support/motion-trials.ts';
import { World } from '../sim/world.ts';
import { bareProject } from './bare-project.ts';
import { aroundFrames, SHARE_POSITION, shownOf } from './movers.ts';
import {
  addBlocks,
  addNode,
  type BlocksPlayer,
  meet,
  type NodePlayer,
  outcome,
  randomText,
} from './players.ts';
import { FRAME_MS } from './running-project.ts';

const LISTS = [
  'user x',
  'user y',
  'user direction',
  'user costume',
  'user number 1',
  'user number 2',
  'user number 3',
];

const world = new World();
let blocks: BlocksPlayer;
let node: NodePlayer;
let other: NodePlayer;

beforeAll(async () => {
  other = await addNode(world, 'other');
  node = await addNode(world, 'node');
  blocks = await addBlocks(world, 'blocks', { json: bareProject({ parts: [motionPart] }) });
  await meet(world, [blocks, node, other]);
});

const rowOf = (id: string) => LISTS.map((list) => shownOf(blocks, list, id));
const motionOf = ({ machine }: NodePlayer) => sharedMotion(machine.peer);

/** Each way round: what shares a pose, and what the other end shows of it. */
const WAYS = {
  'from blocks': {
    set([x, y, direction, costume, ...numbers]) {
      blocks.project.call(SHARE_POSITION, x, y, direction, costume);
      blocks.project.call('share my numbers %s %s %s', ...numbers);
    },
    get() {
      const { x, y, direction, costume, numbers = [] } = motionOf(node).get(blocks.id) ?? {};
      return [x, y, direction, costume, ...numbers];
    },
  },
  'to blocks': {
    set: ([x, y, direction, costume, ...numbers]) =>
      motionOf(node).set({ x, y, direction, costume, numbers }),
    get: () => rowOf(node.id),
  },
};
const eachWay = test.each(Object.entries(WAYS));

/** Returns what was shown in each frame, until a while after the last pose. */
async function play(way, frames: number, poseIn: (frame: number) => number[]) {
  way.set(poseIn(0));
  await world.run(700);
  const shown: number[][] = [];
  const stop = everyFrame(
    world,
    () => FRAME_MS,
    () => {
      if (shown.length <= frames) way.set(poseIn(shown.length));
      shown.push(way.get());
    },
  );
  await world.run(frames * FRAME_MS + 900);
  stop();
  return shown;
}

test('a row is empty until its user has a position', async () => {
  expect(rowOf(node.id)).toEqual(LISTS.map(() => ''));
  motionOf(node).set({ x: 0, y: -0.25 });
  await world.run(500);
  expect(rowOf(node.id)).toEqual([0, -0.25, 90, 1, '', '', '']);
  expect(rowOf(other.id)).toEqual(LISTS.map(() => ''));
});

eachWay('%s: a far player glides, turns the short way, and stops exactly', async (_, way) => {
  const poseIn = (frame) => [
    -100_000 + 7.25 * frame,
    99_999.5,
    frame < 15 ? 170 : -170,
    frame < 15 ? 1 : 9,
    frame < 15 ? 0 : -1234,
    99_999_999,
    5,
  ];
  const shown = await play(way, 30, poseIn);
  expect(shown.at(-1)).toEqual(poseIn(30));
  const strides = shown.slice(12, 32).map(([x], frame) => x - shown[frame + 11][0]);
  for (const stride of strides) expect(Math.abs(stride - 7.25)).toBeLessThan(2);
  for (const [, , direction] of shown) expect(Math.abs(direction)).toBeGreaterThanOrEqual(170);
  expect(new Set(shown.map(([, , , costume, number]) => `${costume} ${number}`))).toEqual(
    new Set(['1 0', '9 -1234']),
  );
});

eachWay('%s: a long leap does not glide', async (_, way) => {
  const shown = await play(way, 10, (frame) => [frame < 5 ? 0 : 300, 0, 90, 1, 0, 0, 0]);
  expect(new Set(shown.map(([x]) => x))).toEqual(new Set([0, 300]));
});

test('a short hop that is called a teleport does not glide', async () => {
  const shown = await play(WAYS['from blocks'], 10, (frame) => {
    if (frame === 5) blocks.project.call('my next position is a teleport');
    return [frame < 5 ? 300 : 320, 0, 90, 1, 0, 0, 0];
  });
  expect(new Set(shown.map(([x]) => x))).toEqual(new Set([300, 320]));
});

test('whatever a child passes becomes a pose', async () => {
  const way = WAYS['from blocks'];
  const { currentCostume, sprite } = blocks.project.vm.runtime.getSpriteTargetByName('cloudpost');
  for (const [given, seen] of [
    [
      ['', 'left', '', '', '', 'red', ' '],
      [0, 0, 0, currentCostume + 1, 0, 0, 0],
    ],
    [
      [' 1.23456', '-1e9', 450.4, '2.6', 2.5, '-7', 1e30],
      [1.23, -400_000, 90, 3, 3, -7, 99_999_999],
    ],
    [
      ['Infinity', 'NaN', '-Infinity', sprite.costumes[4].name, 0, 0, 0],
      [400_000, 0, 0, 5, 0, 0, 0],
    ],
  ]) {
    way.set(given);
    await world.run(700);
    expect(way.get()).toEqual(seen);
  }
  expect(blocks.project.vm.runtime.getSpriteTargetByName('cloudpost').currentCostume).toBe(currentCostume);
});

test('long messages and motion share the frames', async () => {
  const startMs = world.nowMs;
  const behindPx: number[] = [];
  const xNow = () => (world.nowMs - startMs) / 10;
  const stop = aroundFrames(
    blocks,
    () => blocks.project.call(SHARE_POSITION, xNow(), 0, 90, 1),
    () => behindPx.push(xNow() - WAYS['from blocks'].get()[0]),
  );
  await world.run(700);
  behindPx.length = 0;
  expect(await outcome(world, blocks.send(node.id, randomText(600, world.random)), 4000)).toBe('delivered');
  stop();
  expect(Math.max(...behindPx.map(Math.abs))).toBeLessThan(35);
});

test('hostile records give only numbers, and their writer is seen again once it behaves', async () => {
  const alias = blocks.project.read('peer alias')[blocks.project.read('peer id').indexOf(other.id)];
  for (let count = 0; count < 60; count++) {
    blocks.project.variable('☁ lane 8').value = withCrc(
      `${VERSION.open}${alias}0${hostileMotionDigits(world.random)}`,
    );
    await world.run(FRAME_MS);
    for (const value of rowOf(other.id)) expect(Number(value)).toSatisfy(Number.isFinite);
  }
  expect(rowOf(other.id)[0]).not.toBe('');
  motionOf(other).set({ x: 7, y: 7 });
  await world.runUntil(() => rowOf(other.id)[0] === 7, 20_000);
});

test('the rows follow "users" in the very frame in which someone leaves', async () => {
  motionOf(node).set({ x: 11, y: 0 });
  motionOf(other).set({ x: 22, y: 0 });
  await world.run(700);
  const [leaver, stayer, x] = blocks.userIds[0] === node.id ? [node, other, 22] : [other, node, 11];
  const seen = new Set();
  const stop = aroundFrames(
    blocks,
    () => {},
    () => seen.add(shownOf(blocks, 'user x', stayer.id)),
  );
  void leaver.machine.peer.close();
  await world.runUntil(() => blocks.userIds.length === 1);
  stop();
  expect(seen).toEqual(new Set([x]));
  expect(LISTS.map((list) => blocks.project.read(list).length)).toEqual(LISTS.map(() => 1));
});

test('a player who stands still hardly writes, and yet a newcomer soon sees them', async () => {
  const stop = aroundFrames(blocks, () => blocks.project.call(SHARE_POSITION, 5, 6, 90, 1));
  await world.run(3000);
  blocks.project.writes.length = 0;
  await world.run(10_000);
  expect(blocks.project.writes.length).toBeLessThan(8);
  const late = await addNode(world, 'late');
  await world.runUntil(() => motionOf(late).get(blocks.id)?.x === 5, 1500);
  stop();
});
