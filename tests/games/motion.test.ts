import { describe, expect, test, vi } from 'vitest';
import { GameError, sharedMotion } from '../../peer/games/index.ts';
import { OthersMotion } from '../../protocol/motion/others-motion.ts';
import { HostilePeer } from '../chaos/hostile-peer.ts';
import { OUTAGES, ROOMS } from '../peer/outages.ts';
import { randomBytes } from '../sim/random.ts';
import { names, World } from '../sim/world.ts';
import { movingPair } from './support/motion-trials.ts';
import { addSkewed, joinSkewed, joinTogether, reload } from './support/room.ts';

const STANDING = { x: -99_999.25, y: 100_000, direction: -135, costume: 7, numbers: [3, -16_777_215, 0] };
const distinct = (values) => values.filter((value, at) => value !== values[at - 1]);

describe.each(ROOMS)('on $name', ({ link, secret }: { link; secret? }) => {
  test('a player who stops is shown exactly there, and then hardly writes', async () => {
    const { world, alice, play, seen } = await movingPair({ link, secret, faults: { loss: 0.2 } });
    await play(2000, (ms) => ({ ...STANDING, x: STANDING.x + 0.2137 * Math.max(0, 1000 - ms) }));
    await play(3000, () => STANDING);
    expect(seen.at(-1)).toEqual(STANDING);
    let writes = 0;
    alice.filterWrite = () => ++writes > 0;
    await play(60_000, () => STANDING, 100);
    // A heartbeat on the classic link is six writes.
    expect(writes).toBeLessThan(link === 'classic' ? 80 : 20);
    expect(world.server.refusals).toEqual([]);
  });

  test('a latecomer sees players who stand still, however late it starts to look', async () => {
    const world = new World({ link, faults: { loss: 0.2 } });
    const add = (name) => addSkewed(world, name, { secret: secret });
    const still = await joinTogether(world, names(3).map(add));
    for (const { peer } of still) sharedMotion(peer).set(STANDING);
    await world.run(100_000);
    const [early, late] = [add('early'), add('late')];
    sharedMotion(early.peer);
    await joinTogether(world, [...still, early, late]);
    for (const { peer } of [early, late]) {
      const posesSeen = () => still.map((other) => sharedMotion(peer).get(other.peer.id));
      await world.runUntil(() => posesSeen().every(Boolean), 4000);
      expect(posesSeen()).toEqual([STANDING, STANDING, STANDING]);
      await world.run(20_000);
    }
  });
});

test('direction turns the short way', async () => {
  const { play, seen } = await movingPair();
  await play(2000, (ms) => ({ x: 0, y: 0, direction: ms < 1000 ? 150 : 210 }), 200);
  const directions = distinct(seen.map(({ direction }) => direction));
  expect([directions[0], directions.at(-1)]).toEqual([150, -150]);
  expect(directions.length).toBeGreaterThan(4);
  expect(Math.min(...directions.map(Math.abs))).toBe(150);
});

test.each([5, 30, 240])(
  'at %i frames a second, a teleport and its numbers come as one jump',
  async (rate) => {
    const { play, seen } = await movingPair({ faults: { loss: 0.2 } });
    const poseAt = (ms) => ({
      x: 0.1 * ms,
      y: 300 * Math.floor(ms / 1000),
      numbers: [Math.floor(ms / 1000)],
    });
    await play(12_900, poseAt, 1000 / rate);
    const levels = Array.from({ length: 13 }, (_, level) => `${300 * level} ${level}`);
    expect(distinct(seen.map(({ y, numbers }) => `${y} ${numbers}`))).toEqual(levels);
  },
);

test('numbers from before a teleport are not shown after it, though they keep changing', async () => {
  const { play, seen } = await movingPair({ faults: { loss: 0.3 } });
  await play(10_000, (ms) => {
    const level = Math.floor(ms / 530);
    return { x: ms / 10, y: 300 * level, numbers: [level, Math.round(ms)] };
  });
  expect(seen.length).toBeGreaterThan(250);
  expect(seen.filter(({ y, numbers }) => y !== 300 * numbers[0])).toEqual([]);
});

test('a short move is a teleport if the game says so', async () => {
  const { world, own, seen } = await movingPair();
  for (const x of [0, 10, 20]) {
    own.set({ x, y: 0, teleport: true });
    await world.run(300);
  }
  await world.run(1000);
  expect(distinct(seen.map(({ x }) => x))).toEqual([0, 10, 20]);
});

test('costumes and numbers do not glide, and change where they did', async () => {
  const { play, seen } = await movingPair();
  const costumes = [1, 900, 40, 7];
  const poseAt = (x) => ({
    x,
    y: 0,
    costume: costumes[Math.floor(x / 10) % 4],
    numbers: [1000 * Math.floor(x / 70)],
  });
  await play(6000, (ms) => poseAt(ms / 10));
  const shown = distinct(seen.map(({ costume }) => costume));
  expect(shown.length).toBeGreaterThan(50);
  expect(shown).toEqual(shown.map((_, at) => costumes[at % 4]));
  for (const { x, numbers } of seen)
    expect([poseAt(x).numbers, poseAt(Math.max(0, x - 10)).numbers, poseAt(x + 3).numbers]).toContainEqual(
      numbers,
    );
});

test('a game that gives a pose only for each hop is not shown far past it', async () => {
  const { world, own, seen } = await movingPair();
  for (let x = 0; x <= 200; x += 40) {
    own.set({ x, y: 0 });
    await world.run(1500);
    expect(seen.at(-1).x).toBe(x);
    expect(Math.max(...seen.map((pose) => pose.x))).toBeLessThan(x + 12);
  }
});

test.each(Object.entries(OUTAGES))(
  'a player who moved and stopped while %s is soon seen there',
  async (_, outage) => {
    const { world, alice, bob, own } = await movingPair();
    own.set({ x: 0, y: 0 });
    await world.run(1000);
    world.clock.after(500, () => own.set(STANDING));
    await outage(world, bob.peer, 45_000);
    await world.runUntil(() => bob.peer.users.length === 1 && alice.peer.users.length === 1, 60_000);
    await world.run(3000);
    expect(sharedMotion(bob.peer).get(alice.peer.id)).toEqual(STANDING);
  },
);

test('nobody is shown who is away, has left or was replaced', async () => {
  const world = new World();
  const [reader, ...players] = await joinSkewed(world, ['reader', 'away', 'leaver', 'reloader']);
  const shown = () => players.map(({ peer }) => sharedMotion(reader.peer).get(peer.id));
  expect(shown()).toEqual([undefined, undefined, undefined]);
  for (const { peer } of players) sharedMotion(peer).set(STANDING);
  await world.run(1000);
  expect(shown()).toEqual([STANDING, STANDING, STANDING]);
  players[0].cut();
  void players[1].peer.close();
  players.push(reload(world, players[2]));
  sharedMotion(players[3].peer).set({ x: 1, y: 2 });
  await world.runUntil(() => reader.peer.away.some(({ name }) => name === 'away'));
  const fresh = { x: 1, y: 2, direction: 90, costume: 1, numbers: [] };
  expect(shown()).toEqual([undefined, undefined, undefined, fresh]);
  players[0].heal();
  await world.runUntil(() => shown()[0], 30_000);
  expect(shown()).toEqual([STANDING, undefined, undefined, fresh]);
  await world.settle(reader.peer.close());
  expect(shown().filter(Boolean)).toEqual([]);
});

test('a player who falls silent in mid-run ends up where they were last seen', async () => {
  const { world, alice, play, seen } = await movingPair();
  await play(2000, (ms) => ({ x: 0.2 * ms, y: 0 }));
  alice.pause(5000);
  await world.run(3000);
  expect(seen.at(-1).x).toBeGreaterThan(370);
  expect(seen.at(-1).x).toBeLessThanOrEqual(400);
});

test.each([-400_000, 400_000])('a player whose stamps slip by %i ms is soon shown again', async (slipMs) => {
  const { world, bob } = await movingPair();
  bob.recordsWrites = true;
  const sleeper = new HostilePeer(world, bob, 1000);
  await sleeper.pair();
  const fields = {
    ...STANDING,
    type: 'motion',
    teleports: 0,
    spacingMs: 50,
    unit: 0,
    numberedSteps: 0,
  } as const;
  for (let x = 0; x < 100; x++) {
    sleeper.write({ ...fields, steps: [], x, stampMs: 500_000 + 100 * x + (x < 20 ? 0 : slipMs) });
    await world.run(100);
  }
  expect(sharedMotion(bob.peer).get(sleeper.hello.id).x).toBeGreaterThan(96);
});

test('a long message leaves some of its frames short enough for a project in blocks', async () => {
  const { world, alice, bob, play } = await movingPair({ profile: 'turbowarp' });
  const blocks = new HostilePeer(world, alice, 1000);
  blocks.hello.reads = 0;
  alice.recordsWrites = true;
  await blocks.pair();
  bob.peer.on('message', () => {});
  const sent = alice.peer.send('bob', randomBytes(1_000_000, world.random));
  await play(3000, (ms) => ({ x: ms / 10, y: 0 }));
  const longCount = alice.writes.filter(({ value }) => value.length > 256).length;
  expect([longCount, alice.writes.length - longCount].map((count) => count >= 10)).toEqual([true, true]);
  await world.settle(sent);
});

test('asking a user who shares no motion comes to an end', async () => {
  const { world, alice, bob } = await movingPair();
  await world.joinAll(['bot']);
  await world.run(30_000);
  let writes = 0;
  for (const machine of [alice, bob]) machine.filterWrite = () => ++writes > 0;
  await world.run(30_000);
  expect(writes).toBeLessThan(10);
});

test('what is left out of a pose stays, and the game keeps no hold on it', () => {
  const { peer } = new World().add('alice');
  const motion = sharedMotion(peer);
  const numbers = [1, 2];
  motion.set({ x: 0, y: 0, direction: 630.4, costume: 0, numbers });
  numbers.pop();
  (motion.get(peer.id).numbers as number[]).pop();
  motion.set({ x: 1 / 3, y: -0 });
  expect(sharedMotion(peer).get(peer.id)).toEqual({
    x: 0.33,
    y: 0,
    direction: -90,
    costume: 0,
    numbers: [1, 2],
  });
});

test.each(
  [
    [undefined, 'A pose must be an object'],
    [{ x: 1 }, 'y must be a number from -400000 to 400000, but it is undefined'],
    [{ x: '1', y: 0 }, 'x must be a number from -400000 to 400000, but it is of type string'],
    [{ x: Number.NaN, y: 0 }, 'but it is NaN'],
    [{ x: 0, y: -400_001 }, 'but it is -400001'],
    [{ x: 0, y: 0, direction: Infinity }, 'direction must be a number'],
    [{ x: 0, y: 0, costume: 1000 }, 'costume must be a whole number from 0 to 999'],
    [{ x: 0, y: 0, costume: 'walk' }, 'costume must be a whole number'],
    [{ x: 0, y: 0, numbers: 5 }, 'numbers must be an array'],
    [{ x: 0, y: 0, numbers: new Array(1e9) }, 'at most 6'],
    [{ x: 0, y: 0, numbers: new Array(2) }, 'Each of the numbers'],
    [{ x: 0, y: 0, numbers: [0.5] }, 'Each of the numbers'],
    [{ x: 0, y: 0, numbers: [1e8] }, 'Each of the numbers'],
  ].map(([pose, words]) => [words, pose]),
)('a bad pose is refused, and changes nothing: %s', (words, pose) => {
  const { peer } = new World().add('alice');
  const motion = sharedMotion(peer);
  motion.set(STANDING);
  expect(() => motion.set(pose as never)).toThrow(words as string);
  expect(() => motion.set(pose as never)).toThrow(GameError);
  expect(motion.get(peer.id)).toEqual(STANDING);
});

test('a reader who was frozen for longer than stamps can tell soon sees where a player stopped', async () => {
  const { world, bob, play, seen } = await movingPair();
  await play(1000, (ms) => ({ x: 0.1 * ms, y: 0 }));
  bob.pause(700_000);
  await play(1000, () => STANDING);
  await world.run(699_000 + 3000);
  expect(seen.at(-1)).toEqual(STANDING);
});

test('a frame that comes late, just after a new pairing, does not show where a player used to be', async () => {
  const { world, alice, bob, play, seen } = await movingPair();
  await play(1000, () => ({ x: 1, y: 0 }));
  const late: string[] = [];
  bob.filterText = (text) => void late.push(text);
  await play(300, () => ({ x: 2, y: 0 }));
  bob.filterText = (text, deliver) => deliver(text);
  const handleRecords = vi.spyOn(OthersMotion.prototype, 'handleRecords');
  await play(3000, () => STANDING);
  const call = handleRecords.mock.calls.findLastIndex(([, from]) => from.user.id === alice.peer.id);
  handleRecords.mock.contexts[call].handlePairing(handleRecords.mock.calls[call][1], bob.peer.clock.now());
  handleRecords.mockRestore();
  seen.length = 0;
  for (const text of late) bob.inject(text);
  await world.run(2000);
  expect(late).not.toEqual([]);
  expect(new Set(seen.map(({ x }) => x))).toEqual(new Set([STANDING.x]));
});

test('a reader whose clock stood still while it slept soon sees where a player stopped', async () => {
  const { world, bob, play, seen } = await movingPair();
  await play(1000, (ms) => ({ x: 0.1 * ms, y: 0 }));
  const { clock } = bob.computer;
  const now = clock.now.bind(clock);
  bob.pause(40_000);
  bob.cut();
  vi.spyOn(clock, 'now').mockImplementation(() => now() - 40_000);
  await play(1000, () => STANDING);
  await world.run(38_999);
  bob.heal();
  await world.run(3000);
  expect(seen.at(-1)).toEqual(STANDING);
});
