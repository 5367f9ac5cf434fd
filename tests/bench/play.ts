import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Browser } from 'playwright-core';
import { launchBrowser } from '../support/browser.ts';
import { atMost, type Figure, median, overSeeds, show } from './figure.ts';
import { CLI } from './server-process.ts';

const RUNS = 3;

/** From starting the command until the scripts of every player are running. */
async function secondsToPlay(browser: Browser, playerCount: number): Promise<number> {
  const page = await browser.newPage();
  const startMs = performance.now();
  const child = spawn(process.execPath, [CLI, 'play', '--port', '0', '--players', `${playerCount}`]);
  try {
    const [output] = await once(child.stdout, 'data');
    await page.goto(/http:\S+/.exec(`${output}`)[0]);
    await page.waitForFunction(
      (count) => Array.from({ length: count }).every((_, n) => frames[n]?.vm?.runtime.threads.length > 0),
      playerCount,
      { polling: 50, timeout: 120_000 },
    );
    return (performance.now() - startMs) / 1000;
  } finally {
    await page.close();
    child.kill();
  }
}

export async function measure(): Promise<Figure[]> {
  await using browser = await launchBrowser();
  const time = async (count: number) => median(await overSeeds(RUNS, () => secondsToPlay(browser, count)));
  return [
    atMost(5, '`play`, until four players of the class game run', await time(4), 's'),
    { name: 'The same with twelve', value: show(await secondsToPlay(browser, 12), 's') },
  ];
}
