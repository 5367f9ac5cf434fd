import { exec } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { tempFolder } from '../terminal/temp-folder.ts';

const commandsIn = (page) =>
  [...readFileSync(page, 'utf8').matchAll(/```sh\n(.*?)\n *```/gs)].flatMap(([, block]) => block.split('\n'));

test('the commands in the docs mean the same in every shell', () => {
  const pages = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)];
  const commands = pages.filter((page) => page.endsWith('.md')).flatMap(commandsIn);
  expect(commands.length).toBeGreaterThan(10);
  expect(commands.filter((command) => /&|(^|\s)#|^\w+=|'|\\$/.test(command))).toEqual([]);
});

test("CI runs the README's test command", () => {
  expect(commandsIn('README.md').slice(0, 2)).toEqual(['npm start', 'npm test']);
  expect(readFileSync('.ci/run', 'utf8').split('\n')).toContain('npm test');
});

test('npm start installs and builds in a fresh clone, and only there', async () => {
  const cwd = tempFolder();
  const { bin, scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
  const dependencies = { local: 'file:local' };
  const build = 'node local/build.cjs';
  const packages = {
    '': { dependencies },
    local: {},
    'node_modules/local': { resolved: 'local', link: true },
  };
  const write = (name, value) => writeFileSync(join(cwd, name), JSON.stringify(value));
  cpSync('scripts', join(cwd, 'scripts'), { recursive: true });
  mkdirSync(join(cwd, 'local'));
  write('package.json', { type: 'module', bin, dependencies, scripts: { ...scripts, build } });
  write('package-lock.json', { lockfileVersion: 3, packages });
  write('local/package.json', {});
  writeFileSync(join(cwd, 'local/cli.js'), 'console.log(process.argv[2])');
  writeFileSync(join(cwd, 'local/build.cjs'), "require('fs').cpSync('local', 'dist', { recursive: true })");
  const env = { ...process.env, npm_config_offline: 'true', npm_config_audit: 'false' };
  const start = () => promisify(exec)(scripts.start, { cwd, env });
  expect(await start()).toEqual({ stdout: 'demo\n', stderr: expect.stringContaining('npm ci') });
  expect(await start()).toEqual({ stdout: 'demo\n', stderr: '' });
});
