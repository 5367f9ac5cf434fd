import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { afterEach, expect, test, vi } from 'vitest';
import { checkersBot, checkersLobby } from '../../peer/games/index.ts';
import { simulate } from '../../simulator/index.ts';

afterEach(() => void vi.useRealTimers());

test('the tests in docs/testing.md pass under node:test', async () => {
  const blocks = readFileSync('docs/testing.md', 'utf8').matchAll(/```js\r?\n(.*?)```/gs);
  const source = Array.from(blocks, ([, code]) => code).join('\n');
  // In the package's own folder, its name resolves to its build.
  const args = ['--test-reporter=tap', '--input-type=module', '--eval', source];
  const { stdout } = await promisify(execFile)(process.execPath, args);
  expect(stdout).toMatch(/# pass 2\n# fail 0/);
});

test('fake timers change nothing, even those that hold back ticks and microtasks', async () => {
  const story = async () => {
    const world = simulate({ seed: 3, faults: { loss: 0.2 } });
    const [ada, bob] = ['ada', 'bob'].map((name) => world.createPeer({ name }));
    await world.settle(Promise.all([ada.join(), bob.join()]));
    checkersBot(bob);
    await world.settle(checkersLobby(ada).invite('bob'));
    await world.settle(ada.send('bob', 'Wazzup! '.repeat(5000)));
    return world.nowMs;
  };
  const endMs = await story();
  const timers = ['setTimeout', 'setInterval', 'setImmediate', 'Date', 'performance', 'hrtime'] as const;
  vi.useFakeTimers({ toFake: [...timers, 'queueMicrotask'] });
  // Vitest will not fake it in a child process, though Jest does.
  const heldBack = [];
  vi.spyOn(process, 'nextTick').mockImplementation((...tick) => void heldBack.push(tick));
  // Some are the test runner's own messages, and it would wait for those for ever.
  const release = () => {
    vi.restoreAllMocks();
    for (const tick of heldBack) process.nextTick(...tick);
  };
  expect(await story().finally(release)).toBe(endMs);
});

test('several may wait at once, and each wakes at its own time', async () => {
  const world = simulate();
  const wokenAtMs: number[] = [];
  const sleep = async (...durationsMs: number[]) => {
    for (const durationMs of durationsMs) {
      await world.run(durationMs);
      wokenAtMs.push(world.nowMs);
    }
  };
  await Promise.all([sleep(500), world.settle(sleep(100, 100)), sleep(150)]);
  expect(wokenAtMs).toEqual([100, 150, 200, 500]);
});

test('settle passes a rejection on, and gives up at its limit', async () => {
  const world = simulate();
  const ada = world.createPeer({ name: 'ada' });
  await expect(world.settle(ada.send('bob', 1))).rejects.toMatchObject({ code: 'not-joined' });
  await expect(world.settle(new Promise(() => {}), 5000)).rejects.toThrow(/after 5000 ms.*real timer/);
  expect(world.nowMs).toBe(5000);
});

test("a timer's error fails the run, and the world can go on", async () => {
  const world = simulate();
  world.clock.after(10, () => expect.fail('from a timer'));
  await expect(world.run(100)).rejects.toThrow('from a timer');
  await world.run(100);
  expect(world.nowMs).toBe(110);
});

test('timers that never let time pass are reported, and many that are due at once are not', async () => {
  const world = simulate();
  const { clock } = world.createPeer({ name: 'ada' });
  for (let count = 0; count < 30_000; count++) clock.after(5, () => {});
  await world.run(10);
  const spin = () => clock.after(0, spin);
  spin();
  await expect(world.run(1000)).rejects.toThrow(/spinning/);
});

test('a world keeps nothing of peers that have been killed or closed', async () => {
  const world = simulate();
  const visit = async (end) => {
    const peer = world.createPeer({ name: 'ada' });
    const inbox: unknown[] = [];
    peer.on('message', ({ data }) => inbox.push(data));
    await world.settle(peer.join());
    await end(peer);
    return new WeakRef(inbox);
  };
  const inboxes = [
    await visit((peer) => world.kill(peer)),
    await visit((peer) => world.settle(peer.close())),
  ];
  await world.run(600_000);
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  expect(inboxes.map((inbox) => inbox.deref())).toEqual([undefined, undefined]);
  // The world itself must outlive the collection.
  await world.run(0);
});

test.each([
  [() => simulate(7), /takes an object with any of seed/],
  [() => simulate({ seed: '7' }), /seed must be a whole number, not '7'/],
  [() => simulate({ loss: 0.2 }), /takes seed, profile, link, faults, network, not 'loss'/],
  [() => simulate({ faults: 0.2 }), /such as \{ loss: 0.2 \}/],
  [() => simulate({ faults: { loss: 20 } }), /from 0 to 1, not 20/],
  [() => simulate({ profile: 'cloud' }), /scratch, turbowarp, host/],
  [() => simulate({ network: { upBitsPerSecond: 0 } }), /upBitsPerSecond must be 1 or more/],
  [(world) => world.createPeer(), /name is missing/],
  [(world) => world.createPeer('bob'), /takes an object with any of name/],
  [(world) => world.createPeer({ name: 'bob', faults: { loss: 1 } }), /network.*, not 'faults'/],
  [(world) => world.createPeer({ name: 'bob', driftPpm: '5' }), /driftPpm must be a number/],
  [(world) => world.run(), /number of milliseconds, 0 or more, not undefined/],
  [(world) => world.run(Infinity), /not Infinity/],
  [(world) => world.runUntil(true), /takes a function/],
  [(world) => world.runUntil(async () => false), /must answer at once/],
  [(world, ada) => world.settle(() => ada.join()), /takes a promise/],
  [(world, ada) => world.clock.after(() => ada, 100), /delay and then a function/],
  [(_world, ada) => ada.clock.after(Number.NaN, () => {}), /delay and then a function/],
  [(world) => world.kill('ada'), /peer from this world's createPeer\(\), not 'ada'/],
  [(_world, ada) => simulate().heal(ada), /peer from this world/],
  [(world, ada) => world.pause(ada), /A pause must be/],
  [(world, ada) => world.cut(ada, 'up'), /'in', 'out' or 'both'/],
  [(world, ada) => world.split(ada), /array of peers/],
  [(world, ada) => world.split([ada], [ada]), /in one group, not 'ada'/],
  [(world, ada) => world.setNetwork(ada, { lagMs: 5 }), /takes delayMs/],
  [(world) => world.restartServer(5000), /object with any of downMs/],
])('misuse is refused with its cause: %s', async (misuse, cause) => {
  const world = simulate();
  const ada = world.createPeer({ name: 'ada' });
  await expect(async () => misuse(world, ada)).rejects.toThrow(cause);
});

test("a peer's option that is undefined leaves the world's own", () => {
  const world = simulate({ link: 'classic', profile: 'turbowarp' });
  const ada = world.createPeer({ name: 'ada', link: undefined, profile: undefined });
  expect([ada.link, ada.profile]).toEqual(['classic', 'turbowarp']);
});
