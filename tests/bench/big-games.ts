// What `play` and a classroom cost the server at ten times the usual size. Plain requests stand in for browsers.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { Agent, get } from 'node:http';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { kitFile } from '../scratch/kit-file.ts';
import { writeProject } from './add.ts';
import { type Figure, show } from './figure.ts';
import { CLI, cpuUs, memoryKiB } from './server-process.ts';

const SAVES = 3;
const GAMES = 100;
const PROBE_MS = 10;
const SOCKETS_OF_A_BROWSER = 6;

/** Starts the command, and notes what that and each later step cost it. */
async function start(figures: Figure[], title: string, args: string[]) {
  const child = spawn(process.execPath, [CLI, ...args, '--port', '0'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [printed] = await once(child.stdout, 'data');
  const target = { url: `http://${/127\.0\.0\.1:\d+/.exec(`${printed}`)[0]}`, pid: child.pid };
  let usedUs = 0;
  function note(step: string, compare?: string) {
    const seconds = (cpuUs(target) - usedUs) / 1e6;
    usedUs = cpuUs(target);
    const value = `${show(seconds, 's')}, ${show(memoryKiB(target, 'VmHWM') / 1024, 'MiB')}`;
    figures.push({ name: `${title}: ${step}`, value, compare });
  }
  note('start');
  return { url: target.url, note, [Symbol.dispose]: () => child.kill() };
}

async function request(url: string, agent?: Agent) {
  const [response] = await once(get(url, { agent, headers: { 'accept-encoding': 'gzip' } }), 'response');
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}.`);
  return response;
}

/** Fetches a page and all that it leads to, as a browser with an empty cache would. */
async function visit(site: string, pagePath: string): Promise<void> {
  const agent = new Agent({ keepAlive: true, maxSockets: SOCKETS_OF_A_BROWSER });
  const seen = new Set<string>();
  async function load(path: string): Promise<void> {
    if (seen.has(path)) return;
    seen.add(path);
    const response = await request(site + path, agent);
    if (/scaffolding-|fflate|\.sb3$/.test(path)) return finished(response.resume());
    const links = (await text(response)).match(
      /(?<=(src|href|project-url)=")\/[^"]+|(?<=["'])\.\/[\w-]+\.js/g,
    );
    await Promise.all((links ?? []).map((link) => load(posix.resolve(posix.dirname(path), link))));
  }
  await load(pagePath);
  agent.destroy();
}

/** A pause of the server is felt in every game that it hosts. Like those, the probe is connected beforehand. */
async function longestPause(site: string, work: () => Promise<unknown>): Promise<string> {
  const agent = new Agent({ keepAlive: true });
  const probe = async () => text(await request(`${site}/_cloudpost/styles.css`, agent));
  await probe();
  let [longestMs, isDone] = [0, false];
  const done = work().finally(() => (isDone = true));
  while (!isDone) {
    const askedAtMs = performance.now();
    await probe();
    longestMs = Math.max(longestMs, performance.now() - askedAtMs);
    await sleep(PROBE_MS);
  }
  await done;
  agent.destroy();
  return `longest pause ${show(longestMs, 'ms')}`;
}

/** A zip may have bytes after its end. */
const saveAgain = (file: string) => appendFileSync(file, ' ');
const crowd = (count: number, site: string) =>
  Promise.all(Array.from({ length: count }, () => visit(site, '/')));

async function playBig(figures: Figure[], file: string): Promise<void> {
  using server = await start(figures, '`play`, big project', ['play', file]);
  await visit(server.url, '/');
  server.note('first load');
  const feed = new WebSocket(`${server.url}/_cloudpost/feed`);
  await once(feed, 'open');
  for (let count = 0; count < SAVES; count++) {
    saveAgain(file);
    await new Promise((saved) => feed.on('message', (report) => `${report}`.includes('"saved"') && saved(0)));
    await visit(server.url, '/');
  }
  server.note(`${SAVES} saves and loads`);
  feed.terminate();
}

const serve = (figures: Figure[], title: string, path: string) =>
  start(figures, title, ['serve', '--memory', '--static', path]);

async function hostBig(figures: Figure[], file: string): Promise<void> {
  using server = await serve(figures, 'Classroom, big project', file);
  await visit(server.url, '/');
  server.note('first pupil');
  saveAgain(file);
  server.note('first pupil after a save', await longestPause(server.url, () => visit(server.url, '/')));
  await crowd(30, server.url);
  server.note('30 pupils');
}

async function hostCrowds(figures: Figure[], file: string): Promise<void> {
  using server = await serve(figures, 'Classroom, Coin Dash', file);
  for (const count of [30, 300]) {
    await crowd(count, server.url);
    server.note(`${count} pupils`);
  }
}

async function hostFolder(figures: Figure[], folder: string): Promise<void> {
  using server = await serve(figures, `Classroom, ${GAMES} games`, folder);
  await crowd(30, server.url);
  server.note('30 pupils get the list');
  const openAll = () =>
    Promise.all(Array.from({ length: GAMES }, (_, game) => visit(server.url, `/${game}.sb3?play`)));
  server.note('one pupil opens each', await longestPause(server.url, openAll));
}

export async function measure(): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), 'bench-big-games-'));
  const [big, games] = [join(folder, 'big.sb3'), join(folder, 'games')];
  const figures: Figure[] = [];
  try {
    writeProject(big, 100, 5);
    mkdirSync(games);
    for (let game = 0; game < GAMES; game++)
      writeFileSync(join(games, `${game}.sb3`), kitFile('coin-dash.sb3'));
    await playBig(figures, big);
    await hostBig(figures, big);
    await hostCrowds(figures, join(games, '0.sb3'));
    await hostFolder(figures, games);
  } finally {
    rmSync(folder, { recursive: true });
  }
  return figures;
}
