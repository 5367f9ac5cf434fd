import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { startCloudServer } from '../../cloud-server/index.ts';
import { sharedClock, sharedMotion, sharedVariables } from '../../peer/games/index.ts';
import { createPeer } from '../../peer/index.ts';
import { buildExtension } from '../../peer/scratch/extension/build.ts';
import { chromiumPath, launchBrowser } from '../support/browser.ts';
import { runCli, startCli } from '../support/cli.ts';
import { runPackaged } from '../support/packager.ts';
import { scriptsFor } from './extension-scripts.ts';
import { projectOf } from './project.ts';

const source = await buildExtension();
const ROOM = '7';
const NAME = 'player77';

test('the file is plain ASCII, the same each time, and carries the licences of what it bundles', async () => {
  expect(/^[\0-~]+$/.test(source)).toBe(true);
  expect((await buildExtension()) === source).toBe(true);
  const notices = source.match(/(?<=^\/\*! )\S+/gm);
  expect(notices).toEqual(['cloudpost', '@noble/ciphers', '@noble/hashes', 'crc-32', 'fflate']);
  expect(source).toContain('Apache License');
});

test('in the sandbox it says how to load it', () => {
  const load = () => new Function('Scratch', source)({ extensions: { unsandboxed: false } });
  expect(load).toThrow('Run without sandbox');
});

// One run of one project, since starting TurboWarp is slow: each test carries on from the last.
describe.skipIf(!chromiumPath)('the extension, packaged by TurboWarp', () => {
  let cloud;
  let browser;
  let project;
  let run;
  let node;

  /** Waits for that many items in a list, and empties it. */
  async function take(list, count) {
    await expect
      .poll(async () => (await run.read(list)).length, { timeout: 60_000 })
      .toBeGreaterThan(count - 1);
    return run.page.evaluate((list) => vm.runtime.getTargetForStage().variables[list].value.splice(0), list);
  }
  const next = (event) => new Promise((resolve) => node.on(event, resolve));

  beforeAll(async () => {
    cloud = await startCloudServer({ port: 0, faults: { delayMs: 5, jitterMs: 0 } });
    browser = await launchBrowser();
    project = projectOf(scriptsFor(cloud.url, ROOM));
    run = await runPackaged(browser, project, { cloudUrl: cloud.url, username: NAME, extensions: [source] });
    node = createPeer({ url: cloud.url, room: ROOM, name: 'node' });
  });

  afterEach(() => expect(run.errors).toEqual([]));
  afterAll(() => Promise.all([node?.close(), browser?.close()]).finally(() => cloud?.close()));

  test('joins under the username, and exchanges messages with a terminal peer', async () => {
    expect(await take('joined', 1)).toEqual([NAME]);
    const flags = ['--url', cloud.url, '--room', ROOM];
    const listener = startCli(['listen', ...flags, '--name', 'bob', '--count', '1']);
    expect(await take('users', 1)).toEqual(['+bob']);
    await run.broadcast('send');
    const printed = JSON.parse((await listener.exited).stdout);
    expect(printed).toMatchObject({ from: { name: NAME }, data: 'Wazzup! é 007' });
    expect(await take('sends', 2)).toEqual([
      'confirmed',
      expect.stringMatching(/^failed: "\?" is not a user/),
    ]);
    expect(await take('failed', 1)).toEqual(['?']);

    expect(await runCli(['send', NAME, 'Not much!', ...flags, '--name', 'carol'])).toMatchObject({ code: 0 });
    expect(await take('quick', 1)).toEqual(['carol:Not much!']);
    expect(await take('slow', 1)).toEqual(['Not much!']);
    expect(await take('users', 3)).toEqual(['-bob', '+carol', '-carol']);
  });

  test('every script gets each of many messages that arrive in one frame, in order', async () => {
    await node.join();
    sharedClock(node);
    const texts = Array.from({ length: 70 }, (_, n) => `m${n}`);
    await Promise.all([...texts, { x: 1 }, Uint8Array.of(255), ''].map((data) => node.send(NAME, data)));
    const expected = [...texts, '{"x":1}', '/w==', ''];
    expect(await take('slow', expected.length)).toEqual(expected);
    expect(await take('quick', expected.length)).toEqual(expected.map((text) => `node:${text}`));
  });

  test('a script can take waiting messages by itself', async () => {
    await Promise.all(['hurry', 'a', 'b', 'c'].map((text) => node.send(NAME, text)));
    expect(await take('taken', 3)).toEqual(['a', 'b', 'c']);
  });

  test('reports users, states and the shared clock', async () => {
    const state = next('state');
    node.setState('1,2');
    await sharedClock(node).ready;
    const beforeMs = sharedClock(node).now();
    await run.broadcast('look');
    const [theirs, users, isHere, seconds] = await take('seen', 4);
    expect([theirs, users, isHere]).toEqual(['1,2', '1node', 'true false']);
    expect(seconds * 1000).toBeGreaterThan(beforeMs - 500);
    expect(seconds * 1000).toBeLessThan(sharedClock(node).now() + 500);
    expect(await state).toMatchObject({ data: '3,4' });
  });

  test('shares positions with a program', async () => {
    sharedMotion(node).set({ x: 1, y: 2.5 });
    await run.broadcast('move');
    expect(await take('poses', 1)).toEqual(['2.5']);
    await expect
      .poll(() => sharedMotion(node).get(node.users.find(({ name }) => name === NAME).id), {
        timeout: 60_000,
      })
      .toEqual({ x: -5000.5, y: 7, direction: -90, costume: 2, numbers: [8] });
  });

  test('it shares variables with a program, and its script waits for a claim', async () => {
    const shared = sharedVariables(node);
    await Promise.all([shared.set('door', 'open'), run.broadcast('share')]);
    expect((await take('shared', 3)).map(String)).toEqual(['open', 'false', 'true']);
    expect(await take('changes', 2)).toEqual(['nodedooropen', `${NAME}coinmine`]);
    await expect.poll(() => shared.get('coin'), { timeout: 60_000 }).toBe('mine');
  });

  test('the green flag says goodbye before it joins again, and the stop sign says goodbye', async () => {
    const events = [];
    node.on('join', () => events.push('join'));
    node.on('leave', ({ reason }) => events.push(reason));
    await run.greenFlag();
    await take('joined', 1);
    await expect.poll(() => events, { timeout: 60_000 }).toEqual(['left', 'join']);
    await Promise.all([next('leave'), run.stop()]);
    expect(events).toEqual(['left', 'join', 'left']);
  });

  test('without the compiler too, a message sent just before "stop all" arrives', async () => {
    await run.page.evaluate(() => vm.setCompilerOptions({ enabled: false }));
    await take('users', 0);
    await run.greenFlag();
    expect(await take('users', 1)).toEqual(['+node']);
    await take('joined', 1);
    const [message, leave] = await Promise.all([next('message'), next('leave'), run.broadcast('quit')]);
    expect([message.data, leave.reason]).toEqual(['Bye!', 'left']);
  });

  test('a failed join lets the script go on, and says why', async () => {
    await run.broadcast('mistakes');
    expect(await take('connection', 2)).toEqual([
      expect.stringMatching(/^offline "x" cannot be the name/),
      expect.stringMatching(/^offline .* is not a cloud server's address/),
    ]);
  });

  test('as in the editor: it is saved in the project, survives a load, and asks before connecting', async () => {
    const saved = await run.page.evaluate(() => Object.keys(JSON.parse(vm.toJSON()).extensionURLs));
    expect(saved).toEqual(['cloudpost']);
    await run.page.evaluate(async (project) => {
      await vm.loadProject(project);
      vm.securityManager.canFetch = () => false;
    }, project);
    await run.greenFlag();
    expect(await take('joined', 1)).toEqual(['']);
    await run.broadcast('why');
    expect(await take('connection', 1)).toEqual([expect.stringMatching(/^offline TurboWarp was told not/)]);

    await run.page.evaluate(() => {
      vm.securityManager.canFetch = () => true;
    });
    await run.greenFlag();
    expect(await take('joined', 1)).toEqual([NAME]);
  });
});
