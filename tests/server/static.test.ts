import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serveGame } from '../../cloud-server/serve/game-folder.ts';
import { reply } from '../../cloud-server/serve/reply.ts';
import { eventually, request, startRedirected, tempFolder } from './support/servers.ts';
import { startSite } from './support/site.ts';

test('--static shares the folder, and nothing hidden in it, beside it or printed into it', async () => {
  const parent = tempFolder();
  const folder = join(parent, 'games');
  mkdirSync(join(folder, 'one'), { recursive: true });
  const files = {
    '../secret': 'no',
    '.env': 'no',
    'a <b>.html': 'A',
    'c.html': 'C',
    'one/My Game.html': 'é',
    'one/script.js': 'S',
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  symlinkSync(join(parent, 'secret'), join(folder, 'link'));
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
