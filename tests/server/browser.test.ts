import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { chromiumPath, launchBrowser } from '../support/browser.ts';
import { tempFolder } from '../terminal/temp-folder.ts';
import { joinRoom } from './support/player.ts';
import { eventually, startServe } from './support/servers.ts';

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
});
