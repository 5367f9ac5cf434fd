import { describe, expect, test } from 'vitest';
import { ROOMS } from '../peer/outages.ts';
import { randomBytes, seededRandom } from '../sim/random.ts';
import { FRAME_MS, PATHS } from './support/motion-paths.ts';
import { scoreViews } from './support/motion-score.ts';
import { film, movingPair } from './support/motion-trials.ts';

/** Alice runs at one speed, so her place on Bob's screen says how far behind it is. */
async function runner(options = {}, pxPerMs = 0.2) {
  const pair = await movingPair(options);
  const { world, seen, seenAtMs, play } = pair;
  const startMs = world.nowMs;
  const run = (durationMs, frameMs?) =>
    play(durationMs, () => ({ x: pxPerMs * (world.nowMs - startMs) - 100_000, y: 0 }), frameMs);
  /** Runs on, and gives the least and the most lag meanwhile. */
  const lagsOver = async (durationMs, frameMs?) => {
    const first = seen.length;
    await run(durationMs, frameMs);
    const lags = seen.map(({ x }, at) => seenAtMs[at] - startMs - (x + 100_000) / pxPerMs).slice(first);
    expect(lags.length).toBeGreaterThan(0);
    return {
      leastMs: Math.min(...lags),
      mostMs: Math.max(...lags),
      spreadMs: Math.max(...lags) - Math.min(...lags),
    };
  };
  return { ...pair, run, lagsOver };
}

const random = seededRandom(3);
const RATES = {
  5: () => 200,
  30: () => FRAME_MS,
  240: () => 1000 / 240,
  'an irregular number of': () => 4 + 196 * random() ** 3,
};

describe.each(Object.entries(RATES))('a writer at %s frames a second', (_, frameMs) => {
  test.each(Object.entries(RATES))('glides steadily for a reader at %s', async (_, drawMs) => {
    const { run, lagsOver } = await runner({ drawMs });
    await run(5000, frameMs);
    const { mostMs, spreadMs } = await lagsOver(4000, frameMs);
    expect(mostMs).toBeLessThan(400);
    expect(spreadMs).toBeLessThan(40);
  });
});

test.each([0.001, 3, 20])('a player at %f pixels a millisecond glides', async (pxPerMs) => {
  const { run, lagsOver } = await runner({}, pxPerMs);
  await run(4000);
  const { mostMs, spreadMs } = await lagsOver(4000);
  expect(mostMs).toBeLessThan(250);
  expect(spreadMs).toBeLessThan(25);
});

test('the delay follows the link up and down, and nobody is shown going backwards', async () => {
  const { world, run, lagsOver, seen } = await runner();
  await run(3000);
  for (const delayMs of [400, 100, 30]) {
    world.setFaults({ delayMs, jitterMs: 20 });
    await run(6000);
    const { leastMs, mostMs } = await lagsOver(2000);
    expect(leastMs).toBeGreaterThan(delayMs + 20);
    expect(mostMs).toBeLessThan(delayMs + 200);
  }
  expect(seen.filter(({ x }, at) => x < seen[at - 1]?.x)).toEqual([]);
});

test('stamps wrap round unnoticed', async () => {
  const { world, alice, run, lagsOver } = await runner();
  await world.run(1_000_000 - ((alice.peer.clock.now() + 6000) % 1_000_000));
  await run(4000);
  expect((await lagsOver(4000)).spreadMs).toBeLessThan(25);
});

test('a reader whose tab was hidden or frozen shows the present at once', async () => {
  const { bob, run, lagsOver } = await runner();
  await run(3000);
  for (const frozenMs of [1000, 1000, 1000, 5000]) {
    bob.pause(frozenMs);
    await run(frozenMs + 1);
  }
  await run(200);
  expect((await lagsOver(3000)).mostMs).toBeLessThan(400);
});

test('a writer whose tab was hidden is seen meanwhile, and soon glides again', async () => {
  const { run, lagsOver } = await runner();
  await run(3000);
  expect((await lagsOver(10_000, 1000)).mostMs).toBeLessThan(1400);
  await run(3000);
  const { mostMs, spreadMs } = await lagsOver(3000);
  expect(mostMs).toBeLessThan(300);
  expect(spreadMs).toBeLessThan(40);
});

describe.each([...ROOMS, { name: 'turbowarp', profile: 'turbowarp' }])('on $name', (room) => {
  test.each([
    ['the mover', 'alice', 'bob'],
    ['the reader', 'bob', 'alice'],
  ])('motion and a long message from %s do not starve each other', async (_, from, to) => {
    const transfer = async (isMoving) => {
      const pair = await runner(room);
      pair[to].peer.on('message', () => {});
      if (isMoving) await pair.run(3000);
      const startMs = pair.world.nowMs;
      const bytes = randomBytes('profile' in room ? 200_000 : 2000, pair.world.random);
      const sent = pair[from].peer.send(to, bytes).then(() => pair.world.nowMs - startMs);
      const lags =
        isMoving && (await pair.lagsOver('link' in room && room.link === 'classic' ? 40_000 : 8000));
      return { tookMs: await pair.world.settle(sent), ...lags };
    };
    const [still, moving] = [await transfer(false), await transfer(true)];
    expect(moving.tookMs).toBeLessThan(2 * still.tookMs);
    expect(moving.mostMs).toBeLessThan(600);
  });
});

test('eight players who read like blocks see one another smoothly', async () => {
  const paths = Array.from({ length: 8 }, () => PATHS.platformer(random, 450));
  const { lagMs, offPathPx, stutterPercent } = scoreViews(await film(paths));
  expect(lagMs).toBeLessThan(260);
  expect(offPathPx).toBeLessThan(1.5);
  expect(stutterPercent).toBeLessThan(1);
});

test('the score finds a known lag, offset and stutter', () => {
  const truth = Array.from({ length: 450 }, (_, frame): [number, number] => [4 * frame, 0]);
  const late = truth.map(([x]): [number, number] => [x - 4 * 7.5, 2]);
  const jerky = truth.map(([x]): [number, number] => [8 * Math.floor(x / 8) - 40, 0]);
  expect(scoreViews([{ truth, shown: late }])).toEqual({
    lagMs: expect.closeTo(250),
    offPathPx: 2,
    stutterPercent: 0,
  });
  expect(scoreViews([{ truth, shown: jerky }]).stutterPercent).toBe(50);
});
