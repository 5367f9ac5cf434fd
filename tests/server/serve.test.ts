import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { addServerCommands } from '../../cloud-server/commands.ts';
import { runCli, startCli } from '../support/cli.ts';
import { tempFolder } from '../terminal/temp-folder.ts';
import { joinRoom } from './support/player.ts';
import { startHost, startServe } from './support/servers.ts';

function parseFlags(...words: string[]) {
  const program = new Command().exitOverride().configureOutput({ writeErr() {} });
  addServerCommands(program);
  const serve = program.commands.find((command) => command.name() === 'serve') as Command;
  serve.action(() => {});
  program.parse(['serve', ...words], { from: 'user' });
  return serve.opts();
}

test('flags are read as people type them', () => {
  const typed =
    '--loss 10% --damage .5 --delay 2s --jitter-ms 40ms --max-stored-bytes 64MiB --max-frame-bytes 0.1MiB --allow-room 1,https://turbowarp.org/2/ --allow-room 3 --allow-origin TurboWarp.org/editor,http://localhost:8000/';
  expect(parseFlags(...typed.split(' '))).toMatchObject({
    loss: 0.1,
    damage: 0.5,
    delayMs: 2000,
    jitterMs: 40,
    maxStoredBytes: 64 * 2 ** 20,
    maxFrameBytes: 104_858,
    allowRoom: ['1', '2', '3'],
    allowOrigin: ['https://turbowarp.org', 'http://localhost:8000'],
  });
});

test('a classroom gets the host profile, unless another is asked for', () => {
  const profiles = [[], ['--static', '.'], ['--static', '.', '--profile', 'scratch']].map(
    (words) => parseFlags(...words).profile,
  );
  expect(profiles).toEqual(['scratch', 'host', 'scratch']);
});

test.each([
  ['--loss 10', '0.1 or 10%'],
  ['--port 70000', '0 to 65535'],
  ['--port ws://127.0.0.1:1', '0 to 65535'],
  ['--max-variables 0', 'above 0'],
  ['--delay soon', 'Give a time'],
  ['--allow-origin *', "site's address"],
  ['--memory --data x', 'cannot be used with'],
])('%s is refused with advice', (typed, advice) => {
  expect(() => parseFlags(...typed.split(' '))).toThrow(advice);
});

test('a start that cannot work ends in one line', async () => {
  expect(await runCli(['serve', '--port', '0', '--memory', '--host', ' '])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^error: --host.*\n$/),
  });
});

test.each([
  [{ host: '' }, 'needs an address'],
  [{ socketPath: `/${'long/'.repeat(30)}cloud.sock` }, '103 bytes at most'],
  [{ store: 'my-folder' }, 'use --data'],
  [{ store: 'redis://:100%sure@127.0.0.1:1' }, '%25'],
])('the options %j are refused with advice', async (options, advice) => {
  await expect(startHost(options)).rejects.toThrow(advice);
});

test('serve logs refusals once and as plain text, counts them all, and stops gracefully', async () => {
  const home = tempFolder();
  const server = await startServe(['--trust-proxy', '--max-value-length', '3'], {
    HOME: home,
    XDG_DATA_HOME: home,
    LOCALAPPDATA: home,
  });
  expect(server.output.stdout).toContain(`Variables  ${home}`);
  const room = '42\u009b\u202e';
  const player = await joinRoom(server.url, room, 'alice', {
    headers: { 'X-Forwarded-For': '192.0.2.1, 192.0.2.2' },
  });
  for (const value of ['1', '1234', '1234']) player.set('☁ score', value);
  await player.sync();

  expect((await fetch(`${server.site}/healthz`)).status).toBe(200);
  const metrics = await (await fetch(`${server.site}/metrics`)).text();
  for (const line of ['clients 1', 'writes_total 1', 'refusals_total{kind="value-length"} 2'])
    expect(metrics).toContain(`\ncloudpost_${line}\n`);

  server.child.kill('SIGINT');
  const { code, stderr } = await server.exited;
  expect([code, (await player.closed).code]).toEqual([0, 1001]);
  expect(stderr).not.toMatch(/[\u009b\u202e]/);
  const warnings = stderr
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ level }) => level === 'warn');
  expect(warnings).toMatchObject([
    { user: 'alice', room, address: '192.0.2.2', msg: expect.stringContaining('3 at most') },
  ]);
});

test('PORT may name a Unix socket, and one left by a killed server is reused', async () => {
  const PORT = join(tempFolder(), 'cloud.sock');
  const server = startCli(['serve', '--memory', '--log-format', 'text'], { PORT });
  const [url] = await server.printed(/ws\+unix:\S+/);
  await joinRoom(url, '\u001b[2J\u009b', 'alice');
  expect((await server.printed(/alice.*\n/, 'stderr'))[0]).toMatch(/^\P{Cc}+\n$/u);
  server.child.kill('SIGKILL');
  await server.exited;
  expect(existsSync(PORT)).toBe(true);
  expect((await startHost({ socketPath: PORT })).url).toBe(url);
});
