import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { chromiumPath, launchBrowser } from '../support/browser.ts';
import { startCli } from '../support/cli.ts';
import { tempFolder } from '../terminal/temp-folder.ts';
import { plainProject } from './plain-project.ts';

const PATIENCE = { timeout: 30_000 };
const ADDRESS = /http:\/\/127\.0\.0\.1:(\d+)/;

/** Undefined while the project is loading. */
const read = (frame, name: string) =>
  frame?.evaluate((name) => scaffolding.getVariable(name), name).catch(() => undefined);

describe.skipIf(!chromiumPath)('in Chromium', () => {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  async function open(url: string) {
    const page = await browser.newPage({ viewport: { width: 900, height: 300 } });
    onTestFinished(() => page.close());
    const errors = [];
    page.on('pageerror', (error) => errors.push(error));
    await page.goto(url);
    return { page, errors };
  }

  test('play runs a project as several players, under the control of its author', async () => {
    const file = join(tempFolder(), 'my <game>.sb3');
    writeFileSync(file, plainProject());
    const [url] = await startCli(['play', file, '--players', '1', '--port', '0']).printed(ADDRESS);
    const { page, errors } = await open(url);
    const card = (name: string) => page.getByRole('region', { name });
    const press = (name: string, button: string) => card(name).getByRole('button', { name: button }).click();
    const both = (name: string) =>
      Promise.all([0, 1].map((n) => read(page.mainFrame().childFrames()[n], name)));
    const log = () => page.locator('#log').innerText();

    await page.getByRole('button', { name: 'Add a player' }).click();
    await expect.poll(() => both('me'), PATIENCE).toEqual(['Otter', 'Panda']);
    expect(await page.locator('h1').innerText()).toBe('my <game>');

    await press('Panda', 'Keyboard');
    await page.keyboard.press('b');
    await expect.poll(() => both('☁ third'), PATIENCE).toEqual([3, 3]);
    expect(await both('☁ second')).toEqual([0, 2]);
    await expect.poll(log, PATIENCE).toContain('Panda sets ☁ third to 3');
    expect(await log()).toContain('Panda A change to ☁ second was not sent');
    expect(await log()).toContain('"<i>text</i>", but cloud variables hold only numbers');

    await press('Otter', 'Go offline');
    await card('Otter').getByText('Offline', { exact: true }).waitFor();
    await press('Panda', 'Keyboard');
    await page.keyboard.press('Space');
    await expect.poll(log, PATIENCE).toContain('Panda sets ☁ score to 1');
    expect(await both('☁ score')).toEqual([0, 1]);
    await press('Otter', 'Go online');
    await expect.poll(() => both('☁ score'), PATIENCE).toEqual([1, 1]);

    const reached = await page.frames()[1].evaluate(
      () =>
        new Promise((resolve) => {
          addEventListener('securitypolicyviolation', () => resolve('blocked'));
          fetch(location.origin.replace('127.0.0.1', 'localhost')).catch(() => {});
        }),
    );
    expect(reached).toBe('blocked');

    await press('Panda', 'Remove');
    writeFileSync(`${file}.tmp`, plainProject(10));
    renameSync(`${file}.tmp`, file);
    await page.getByText('You saved the project').waitFor();
    await expect.poll(() => both('me'), PATIENCE).toEqual(['Otter', undefined]);
    await page.keyboard.press('Space');
    await expect.poll(log, PATIENCE).toBe('Otter sets ☁ score to 10');
    expect(errors).toEqual([]);
  });

  test('a pupil gives a name once, has it alone, and gets back in after the server restarts', async () => {
    const folder = tempFolder();
    writeFileSync(join(folder, 'my game.sb3'), plainProject());
    const serve = (port: string) =>
      startCli([
        'serve',
        '--static',
        join(folder, 'my game.sb3'),
        '--data',
        join(folder, 'data'),
        '--port',
        port,
      ]);
    const first = serve('0');
    const [url, port] = await first.printed(ADDRESS);
    const { page, errors } = await open(url);

    await page.getByLabel('What is your name?').fill(' Zoë M. ');
    await page.keyboard.press('Enter');
    await expect.poll(() => read(page, 'me'), PATIENCE).toBe('Zoe_M');
    await page.keyboard.press('Space');
    await expect.poll(() => read(page, '☁ score'), PATIENCE).toBe(1);
    await page.reload();
    await expect.poll(() => read(page, 'me'), PATIENCE).toBe('Zoe_M');
    await expect.poll(() => read(page, '☁ score'), PATIENCE).toBe(1);

    const { page: namesake } = await open(url);
    await namesake.getByLabel('What is your name?').fill('zoe m');
    await namesake.keyboard.press('Enter');
    await namesake.getByText('Someone is already playing as zoe_m').waitFor();
    await namesake.close();

    first.child.kill('SIGTERM');
    await page.getByText('Offline').waitFor();
    await first.exited;
    await serve(port).printed(/"user":"Zoe_M","room":"my game.sb3"/, 'stderr');
    await page.getByText('Offline').waitFor({ state: 'hidden' });

    await page.evaluate(() => void window.open(location.href));
    await page.getByText('Zoe_M is now playing in another tab').waitFor();
    expect(errors).toEqual([]);
  });
});
