import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { embedCloud } from '../../cloud-server/embedded.ts';
import { createPeer } from '../../peer/index.ts';
import { playSite, ROOM } from '../../peer/scratch/play/play-site.ts';
import { PLAYERS } from '../../peer/scratch/play/players.ts';
import { WatchedGame } from '../../peer/scratch/play/watched-game.ts';
import { runCli } from '../support/cli.ts';
import { tempFolder } from '../terminal/temp-folder.ts';
import { plainProject } from './plain-project.ts';

const PATIENCE = { timeout: 30_000 };

async function startPlay(playerCount = 2) {
  const file = join(tempFolder(), 'game.sb3');
  writeFileSync(file, plainProject());
  const watched = new WatchedGame(file);
  let cloud;
  const { url, close } = await embedCloud(0, (controls) => {
    cloud = controls;
    return playSite(watched, playerCount, controls);
  });
  onTestFinished(() => close().finally(() => watched.close()));

  async function openPage(origin?: string) {
    const socket = new WebSocket(`${url}/_cloudpost/feed`, { origin });
    const reports = [];
    socket.on('message', (text) => reports.push(JSON.parse(`${text}`)));
    await once(socket, 'open');
    return {
      order: (order) => socket.send(JSON.stringify(order)),
      got: (type: string) => reports.filter((report) => report.type === type),
    };
  }
  const site = url.replace('ws', 'http');
  const served = async () => Buffer.from(await (await fetch(`${site}/_cloudpost/project.sb3`)).arrayBuffer());
  return { file, url, site, cloud, openPage, served };
}

test('a half-written file leaves the last version running, and a file that is made again is followed', async () => {
  const { file, openPage, served } = await startPlay();
  const page = await openPage();
  const next = Buffer.from(plainProject(2));
  writeFileSync(file, next.subarray(0, next.length / 2));
  await expect.poll(() => page.got('unreadable')[0]?.problem, PATIENCE).toContain('cut short');
  expect([page.got('saved'), await served()]).toEqual([[], Buffer.from(plainProject())]);
  rmSync(file);
  writeFileSync(file, next);
  await expect.poll(() => page.got('saved'), PATIENCE).toHaveLength(1);
  expect(await served()).toEqual(next);
});

test('two tabs share the names and the faults, and nonsense changes nothing', async () => {
  const { cloud, openPage } = await startPlay(PLAYERS.length - 1);
  const [first, second] = [await openPage(), await openPage()];
  first.order({ type: 'faults', faults: { loss: 7, delayMs: 0 } });
  first.order({ type: 'faults', faults: { loss: 0.2, delayMs: 500 } });
  await expect.poll(() => second.got('faults'), PATIENCE).toHaveLength(2);
  expect(cloud.faults).toMatchObject({ loss: 0.2, delayMs: 500 });
  const names = [first, second].flatMap((page) => page.got('seat').map(({ seat }) => seat.name));
  expect(names).toEqual(PLAYERS.map(({ name }) => name));
  expect(second.got('full')).not.toEqual([]);
});

test("a peer's frames are told as what they mean", async () => {
  const { url, openPage } = await startPlay();
  const page = await openPage();
  const [ann, bob] = ['ann', 'bob'].map((name) => createPeer({ url, room: ROOM, name }));
  onTestFinished(() => Promise.all([ann.close(), bob.close()]));
  bob.on('message', () => {});
  await Promise.all([ann.join(), bob.join()]);
  await ann.send('bob', 'Hi!');
  const entries = () => page.got('traffic').flatMap((report) => report.entries);
  await expect
    .poll(entries, PATIENCE)
    .toContainEqual(expect.objectContaining({ user: 'ann', text: 'sends bob "Hi!"' }));
});

test('another site can neither read the project nor work the controls', async () => {
  const { site, openPage } = await startPlay();
  const [response] = await once(
    get(`${site}/_cloudpost/project.sb3`, { headers: { host: 'example.org' } }),
    'response',
  );
  expect(response.resume().statusCode).toBe(403);
  await expect(openPage('https://example.org')).rejects.toThrow('403');
});

test("the cloud takes this machine's pages, and no other site's", async () => {
  const { url } = await startPlay();
  const openFrom = (origin: string) => once(new WebSocket(url, { origin }), 'open');
  await openFrom('http://localhost:5173');
  for (const origin of ['https://example.org', 'http://localhost.example.org', 'null'])
    await expect(openFrom(origin)).rejects.toThrow('403');
});

test('a file that is no project gets one line', async () => {
  const file = join(tempFolder(), 'notes.sb3');
  writeFileSync(file, 'notes');
  expect(await runCli(['play', file])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^error: .*notes\.sb3" is not a Scratch project\..*\n$/),
  });
});
