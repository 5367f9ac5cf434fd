import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { chromiumPath, launchBrowser } from '../support/browser.ts';
import { joinRoom } from './support/player.ts';
import { eventually, snapshotOf, startServe, tempFolder } from './support/servers.ts';
import { startSite, TOKEN } from './support/site.ts';

const HOSTILE = '<img src=x onerror="document.title=1">';

/** A project that for ever sets `☁ answer` to `☁ question`, packaged with the packager's own defaults. */
async function packageEchoGame(): Promise<Uint8Array> {
  const costume = {
    name: 'blank',
    assetId: '0'.repeat(32),
    md5ext: `${'0'.repeat(32)}.svg`,
    dataFormat: 'svg',
  };
  const block = (opcode: string, rest: object) => ({
    opcode,
    next: null,
    parent: null,
    inputs: {},
    fields: {},
    shadow: false,
    topLevel: false,
    ...rest,
  });
  const stage = {
    isStage: true,
    name: 'Stage',
    variables: { q: ['☁ question', 0, true], a: ['☁ answer', 0, true] },
    blocks: {
      flag: block('event_whenflagclicked', { next: 'loop', topLevel: true }),
      loop: block('control_forever', { parent: 'flag', inputs: { SUBSTACK: [2, 'set'] } }),
      set: block('data_setvariableto', {
        parent: 'loop',
        next: 'wait',
        inputs: { VALUE: [3, [12, '☁ question', 'q'], [10, '']] },
        fields: { VARIABLE: ['☁ answer', 'a'] },
      }),
      wait: block('control_wait', { parent: 'set', inputs: { DURATION: [1, [5, '0.1']] } }),
    },
    costumes: [costume],
    sounds: [],
  };
  const sb3 = zipSync({
    'project.json': strToU8(JSON.stringify({ targets: [stage], extensions: [], meta: { semver: '3.0.0' } })),
    [costume.md5ext]: strToU8('<svg xmlns="http://www.w3.org/2000/svg" width="2" height="2"/>'),
  });
  const { Packager, loadProject } = createRequire(import.meta.url)('@turbowarp/packager');
  const packager = new Packager();
  packager.project = await loadProject(sb3);
  // The default cloud host is TurboWarp's. Any address is replaced alike, so a dead one on loopback stands in.
  packager.options.cloudVariables.cloudHost = 'ws://127.0.0.1:1';
  Object.assign(packager.options, { projectId: 'class', autoplay: true });
  return (await packager.package()).data;
}

describe.skipIf(!chromiumPath)('in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  test('a packaged game finds the cloud that it was served from', async () => {
    const folder = tempFolder();
    writeFileSync(join(folder, 'Echo game.html'), await packageEchoGame());
    const { url, printed } = await startServe(['--memory', '--static', folder]);
    const [, address = ''] = await printed(/Game +(\S+) .*--host 0\.0\.0\.0/);
    await using page = await browser.newPage();
    await page.goto(address, { timeout: 0 });
    const classmate = await joinRoom(url, 'class');
    classmate.set('☁ question', '4242');
    await eventually(() => classmate.heard).toContainEqual({ name: '☁ answer', value: '4242' });
  });

  test('the console shows a room live, as text and only with its link, and its controls work', async () => {
    const { url, site, link } = await startServe(['--memory', '--profile', 'host']);
    const [alice, bob] = [await joinRoom(url, HOSTILE, 'alice'), await joinRoom(url, HOSTILE, 'bob')];
    bob.set('☁ early', HOSTILE);
    await using page = await browser.newPage();
    page.setDefaultTimeout(0);
    const errors: string[] = [];
    page.on('pageerror', ({ message }) => errors.push(message));
    await page.goto(link);
    const shows = (selector: string, hasText: string) =>
      page.locator(selector, { hasText }).first().waitFor();
    await shows('#clients', 'alice #1');
    await shows('#refusals', 'only numbers');

    alice.set(`☁ ${HOSTILE}`, '31337');
    for (const panel of ['#variables', '#writes']) await shows(panel, `☁ ${HOSTILE}31337`);
    await shows('#rooms', HOSTILE);
    const inkByLane = () =>
      page
        .locator('#clients canvas')
        .evaluateAll((lanes: HTMLCanvasElement[]) =>
          lanes.map((lane) =>
            lane.getContext('2d')?.getImageData(0, 0, lane.width, lane.height).data.includes(255),
          ),
        );
    // A tick scrolls away after ten seconds, so each look comes with a new one.
    await eventually(() => {
      alice.set(`☁ ${HOSTILE}`, '31337');
      return inkByLane();
    }).toEqual([true, false]);
    expect(await page.locator('img').count()).toBe(0);

    await alice.sync();
    await page.getByLabel('Loss').fill('100');
    await page.keyboard.press('Tab');
    await shows('#faults .on', 'Loss');
    alice.set('☁ lost', 1);
    await alice.sync();
    await page.getByText('Turn faults off').click();
    await page.locator('#faults .on').waitFor({ state: 'detached' });
    alice.set('☁ found', 2);
    await eventually(() => [...new Set(bob.heard.map(({ value }) => value))]).toEqual(['31337', 2]);

    await page.locator('#clients > div', { hasText: 'bob' }).getByText('Drop').click();
    expect((await bob.closed).code).toBe(1006);
    page.on('dialog', (dialog) => dialog.accept());
    await page.getByText('Clear room').click();
    await shows('#variable-count', '0 of 128');
    expect([await snapshotOf(url, HOSTILE), errors]).toEqual([{}, []]);

    // Nothing that another page on the same port could reach holds the token.
    expect(await page.context().storageState()).toEqual({ cookies: [], origins: [] });
    await page.goto(`${site}/console`);
    await page.getByText('needs its token').waitFor();
    const reachable = await page.evaluate(
      'JSON.stringify([sessionStorage, navigation.entries().map(({ url }) => url)])',
    );
    expect(`${reachable}${await page.content()}`).not.toMatch(/token=|alice/);
  });
});

test("the console's feed needs the token, and its own origin", async () => {
  const { url, site } = await startSite();
  const outcome = (protocols: string[], origin?: string) =>
    new Promise((resolve) => {
      const socket = new WebSocket(`${url}/console/feed`, protocols, { origin });
      socket.on('error', ({ message }) => resolve(message.slice(-3))).on('message', () => resolve('report'));
    });
  expect(await outcome([])).toBe('401');
  expect(await outcome(['console', '0'.repeat(32)], site)).toBe('401');
  expect(await outcome(['console', TOKEN], 'http://127.0.0.1:1')).toBe('403');
  expect(await outcome(['console', TOKEN], site)).toBe('report');
});
