import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startCloudServer } from '../../cloud-server/index.ts';
import { WAZZUP, WAZZUP_ANSWER } from '../../peer/games/phrases.ts';
import { createPeer } from '../../peer/index.ts';
import { chromiumPath, launchBrowser } from '../support/browser.ts';
import { runCli, startCli } from '../support/cli.ts';
import { runPackaged } from '../support/packager.ts';
import { kitFile } from './kit-file.ts';

const NAME = 'player77';
const PATIENCE = { timeout: 60_000 };

describe.skipIf(!chromiumPath)("the kit in Chromium, with TurboWarp's own cloud client", () => {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  test('Wazzup exchanges messages with terminal peers, and says goodbye on the stop sign', async () => {
    const cloud = await startCloudServer({ port: 0 });
    onTestFinished(() => cloud.close());
    const flags = ['--url', cloud.url, '--room', '1'];
    const bob = startCli(['listen', ...flags, '--name', 'bob']);
    const run = await runPackaged(browser, kitFile('wazzup.sb3'), { cloudUrl: cloud.url, username: NAME });
    await expect.poll(() => run.read('users'), PATIENCE).toEqual(['bob']);

    await run.page.locator('.sc-question-input').fill('Bob');
    await run.page.keyboard.press('Enter');
    await bob.printed(new RegExp(WAZZUP));
    await expect.poll(() => run.read('send status'), PATIENCE).toEqual(['delivered']);

    expect((await runCli(['send', ...flags, '--name', 'carol', NAME, WAZZUP_ANSWER])).code).toBe(0);
    await expect.poll(() => run.read('news'), PATIENCE).toContain(`carol: ${WAZZUP_ANSWER}`);

    const watcher = createPeer({ url: cloud.url, room: '1', name: 'dave' });
    onTestFinished(() => watcher.close());
    const next = (event) => new Promise((resolve) => watcher.on(event, resolve));
    const answer = next('message');
    await watcher.join();
    await watcher.send(NAME, WAZZUP);
    expect(await answer).toMatchObject({ from: { name: NAME }, data: WAZZUP_ANSWER });

    const left = new Promise((resolve) =>
      watcher.on('leave', (event) => event.user.name === NAME && resolve(event)),
    );
    await run.stop();
    expect(await left).toMatchObject({ reason: 'left' });
    expect(run.errors).toEqual([]);
  });

  test('a game carries on through a restart of the server, and its hint fits a packaged page', async () => {
    let cloud = await startCloudServer({ port: 0 });
    onTestFinished(() => cloud.close());
    const run = await runPackaged(browser, kitFile('cloudpost.sb3'), {
      cloudUrl: cloud.url,
      username: 'player4501',
    });
    onTestFinished(() => run.page.close());
    await expect.poll(() => run.read('hint'), PATIENCE).toMatch(/first one here/);
    expect(await run.read('hint')).not.toMatch(/Scratch/);

    const bob = createPeer({ url: cloud.url, room: '1', name: 'bob' });
    onTestFinished(() => bob.close());
    const heard = [];
    const gone = [];
    bob.on('message', ({ data }) => heard.push(data));
    bob.on('gone', (user) => gone.push(user));
    await bob.join();
    await expect
      .poll(async () => [await run.read('users'), bob.users.length], PATIENCE)
      .toEqual([['bob'], 1]);
    expect(bob.users[0].name).toMatch(/^([A-Z][a-z]+){2}\d$/);

    await cloud.close();
    const delivery = bob.send(bob.users[0], 'Still there?');
    await run.page.evaluate(() => {
      const face = vm.runtime.getSpriteTargetByName('My game');
      vm.runtime.startHats('event_whenthisspriteclicked', null, face);
    });
    await expect.poll(() => run.read('send status'), PATIENCE).toEqual(['waiting']);
    cloud = await startCloudServer({ port: Number(new URL(cloud.url).port) });

    await delivery;
    await expect.poll(() => run.read('send status'), PATIENCE).toEqual(['delivered']);
    expect([await run.read('message'), heard, gone, run.errors]).toEqual([
      'Still there?',
      ['Hello!'],
      [],
      [],
    ]);
  });
});
