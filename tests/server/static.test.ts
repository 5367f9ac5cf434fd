import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { startServe, tempFolder } from './support/servers.ts';

/** Unlike fetch, this sends the path exactly as given. */
function request(site: string, path: string, headers = {}) {
  return new Promise<[number | undefined, string]>((resolve, reject) => {
    get(site, { path, headers }, async (response) => resolve([response.statusCode, await text(response)])).on(
      'error',
      reject,
    );
  });
}

test('--static shares the folder, and nothing hidden in it or beside it', async () => {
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
  const { site, output } = await startServe(['--static', folder, '--data', join(folder, 'data')]);

  expect(output.stdout).toMatch(/Game +http:\/\/127\.0\.0\.1:\d+\/ .*--host 0\.0\.0\.0/);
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
    '/data/variables.mdb',
    '/%',
    '/%00',
    '/nothing',
  ]) {
    expect([path, (await request(site, path))[0]]).toEqual([path, 404]);
  }
  expect((await request(site, '/one/script.js', { 'Service-Worker': 'script' }))[0]).toBe(404);
});
