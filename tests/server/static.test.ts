import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { serveGame as serveWith } from '../../cloud-server/serve/game-folder.ts';
import { reply } from '../../common/reply.ts';
import { classroom } from '../../peer/scratch/play/classroom.ts';
import { tempFolder } from '../terminal/temp-folder.ts';
import { eventually, request, startRedirected } from './support/servers.ts';
import { startSite } from './support/site.ts';

// On Windows and macOS, only the native call turns a typed name into the one on disk. A link stands for that name here.
vi.mock('node:fs', async (original) => {
  const fs = await original();
  return { ...fs, realpathSync: Object.assign((path) => path, { native: fs.realpathSync.native }) };
});

const serveGame = (path, dataFolder) => serveWith(path, dataFolder, classroom);

function folderWith(files: Record<string, string>): string {
  const folder = join(tempFolder(), 'games');
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

test('--static shares the folder, and nothing hidden in it, beside it or printed into it', async () => {
  const folder = folderWith({
    '../secret': 'no',
    '.env': 'no',
    'a <b>.html': 'A',
    'c.html': 'C',
    'one/My Game.html': 'é',
    'one/script.js': 'S',
  });
  symlinkSync(join(folder, '../secret'), join(folder, 'link'));
  symlinkSync(join(folder, '.env'), join(folder, 'hidden-link'));
  const stdout = join(folder, 'nohup.out');
  const { socketPath } = await startRedirected(['--static', folder, '--data', join(folder, 'data')], {
    stdout,
  });
  const site = { socketPath };

  await eventually(() => readFileSync(stdout, 'utf8')).toContain('token=');
  expect(await request(site, '/')).toEqual([
    200,
    expect.stringContaining('<a href="./a%20%3Cb%3E.html">a &#60;b&#62;</a>'),
  ]);
  expect(await request(site, '/a%20%3Cb%3E.html')).toEqual([200, 'A']);
  expect(await request(site, '/one/')).toEqual([200, 'é']);
  expect(await request(site, '/one/script.js?v=1')).toEqual([200, 'S']);
  expect((await request(site, '/one'))[0]).toBe(301);
  for (const path of [
    '/../secret',
    '/%2e%2e/secret',
    '/.env',
    '/link',
    '/hidden-link',
    '/nohup.out',
    '/data/variables.mdb',
    '/%',
    '/%00',
    '/nothing',
  ]) {
    expect([path, (await request(site, path))[0]]).toEqual([path, 404]);
  }
  expect((await request(site, '/one/script.js', { 'Service-Worker': 'script' }))[0]).toBe(404);
});

test('a folder is served, and its data folder is known, under another spelling of its name', async () => {
  const folder = folderWith({ 'index.html': 'game' });
  const typed = join(folder, '../My-Games');
  symlinkSync(folder, typed);
  const { site } = await startSite({}, serveGame(typed, undefined));
  expect(await (await fetch(site)).text()).toBe('game');
  expect(() => serveGame(folder, typed)).toThrow('Give --data another folder');
});

test('games in subfolders are listed, and each link opens its game', async () => {
  const folder = folderWith({
    'Level 10/index.html': 'ten',
    'Level 10/help.html': 'help',
    'level 9 #1/Nine.html': 'nine',
    'zipped/zipped/Index.HTML': 'inner',
    'pictures/cat.svg': 'no',
    '.hidden/index.html': 'no',
    'data/index.html': 'no',
    '../outside/index.html': 'no',
  });
  symlinkSync(join(folder, '../outside'), join(folder, 'link'));
  const { site } = await startSite({}, serveGame(folder, join(folder, 'data')));
  const open = async (url: string): Promise<unknown> => {
    const page = await (await fetch(url)).text();
    const links = [...page.matchAll(/<a href="(.*?)">(.*?)</g)];
    if (links.length === 0) return page;
    return Promise.all(links.map(async ([, link, name]) => [name, await open(new URL(link, url).href)]));
  };
  const games = [
    ['level 9 #1', 'nine'],
    ['Level 10', 'ten'],
    ['zipped', [['zipped', 'inner']]],
  ];
  expect(await open(site)).toEqual(games);
  writeFileSync(join(folder, 'A page.html'), 'page');
  expect(await open(site)).toEqual([['A page', 'page'], ...games]);
});

test('a folder with no game says so', async () => {
  const { site } = await startSite({}, serveGame(folderWith({ 'game.zip': '' }), undefined));
  expect(await (await fetch(site)).text()).toContain('unzipped');
});

test('a game that cannot be served is refused with the cause', () => {
  const folder = tempFolder();
  writeFileSync(join(folder, 'game.zip'), '');
  expect(() => serveGame(folder, folder)).toThrow('Give --data another folder');
  expect(() => serveGame(join(folder, 'game.zip'), undefined)).toThrow('Unzip');
  expect(() => serveGame(join(folder, 'game.zip', 'index.html'), undefined)).toThrow('no such folder');
});

test('requests queued on one socket are answered one at a time, so they cannot hold many files open', async () => {
  let open = 0;
  let mostOpen = 0;
  const { site } = await startSite({}, async (_request, response) => {
    mostOpen = Math.max(mostOpen, ++open);
    await new Promise(setImmediate);
    open--;
    return reply(response, 200, 'asset');
  });
  const socket = connect(Number(new URL(site).port), '127.0.0.1');
  let answers = '';
  socket.on('data', (bytes) => {
    answers += bytes;
  });
  const ask = 'GET /asset HTTP/1.1\r\nHost: a\r\n';
  socket.write(`${`${ask}\r\n`.repeat(49)}${ask}Connection: close\r\n\r\n`);
  await once(socket, 'close');
  expect([answers.match(/200 OK/g)?.length, mostOpen]).toEqual([50, 1]);
});
