import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { startCloudServer } from '../../cloud-server/index.ts';

const PAGES = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

test.concurrent.each(['README.md', 'docs/api.md'])('the first program in %s runs', async (page) => {
  await using cloud = await startCloudServer({ port: 0 });
  const program = /```js\n(.*?)```/s.exec(readFileSync(page, 'utf8'))?.[1] ?? '';
  const source = program.replaceAll('createPeer({', `createPeer({ url: '${cloud.url}',`);
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', source]);
  expect(stdout).toContain('alice says Wazzup!');
});

test.each(PAGES)('every file that %s links to is there', (page) => {
  const targets = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]+)/g)].map(
    ([, target]) => target,
  );
  expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([]);
});
