import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { startCloudServer } from '../../cloud-server/index.ts';
import { addPeerCommands } from '../../peer/terminal/commands.ts';
import { runCli } from '../support/cli.ts';
import { localRoom } from './local-room.ts';
import { tempFolder } from './temp-folder.ts';

function expectOneLine({ code, stdout, stderr }, pattern) {
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  expect(stderr).toMatch(/^error: .+\n$/);
  expect(stderr).toMatch(pattern);
}

/** The command's own code, without the cost of a process. `cli.ts` turns what it throws into one line. */
async function runInProcess(args: string[]) {
  const program = new Command().exitOverride().configureOutput({ outputError() {} });
  addPeerCommands(program, startCloudServer);
  const { cloud } = await localRoom();
  return program.parseAsync([args[0], '--url', cloud.url, ...args.slice(1)], { from: 'user' });
}

test.each([
  [['who', '--link', 'fast'], /lanes or classic/],
  [['who', '--url', 'ftp://127.0.0.1'], /ftp/],
  [['listen', '--count', '1.5'], /whole number/],
  [['listen', '--output', '/no/such/folder/file'], /Cannot write .*no such file/],
  [['send', 'bob', '--file', '/no/such/file'], /Cannot read .*no such file/],
  [['send', 'bob', '--json', '{oops'], /not JSON/],
  [['send', 'bob', '--json', '{"id": 9007199254740993}'], /"9007199254740993" would lose digits/],
  [['wazzup'], /needs a terminal/],
])('%j is refused with the cause', async (args, pattern) => {
  await expect(runInProcess(args)).rejects.toThrow(pattern);
});

test('a file past the limit is refused', async () => {
  const path = join(tempFolder(), 'large');
  writeFileSync(path, new Uint8Array(2 ** 20 + 1));
  await expect(runInProcess(['send', 'bob', '--file', path])).rejects.toThrow('at most 1,048,576 bytes');
});

test.each([
  [['who', '--ulr', 'x'], /unknown option '--ulr'.*--url/],
  [['who', '--name', 'a\x1b[2J\nb'], /name/],
])('%j gets one clear line', async (args, pattern) => {
  const room = await localRoom();
  expectOneLine(await room.run(args), pattern);
});

test.each(['who', 'watch'])('%s gives one clear line for a server that is not there', async (command) => {
  const room = await localRoom();
  await room.cloud.close();
  expectOneLine(await room.run([command]), room.cloud.url);
});

test('--version prints the version of the package', async () => {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  expect(await runCli(['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
});
