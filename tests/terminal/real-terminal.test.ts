import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startOnAnyPort } from '../../peer/terminal/demo/cloud.ts';
import { findProgram } from '../support/programs.ts';
import { localRoom, nextEvent } from './local-room.ts';

const python = findProgram('python3');
const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const IN_A_TERMINAL = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';
const RESTORED = '\x1b[?25h\x1b[?1049l';

function startInTerminal(args: string[]) {
  const env = { ...process.env, TERM: 'xterm', CI: 'true', NO_COLOR: '1', NODE_ENV: undefined };
  const child = spawn(python, ['-c', IN_A_TERMINAL, process.execPath, CLI, ...args], { env });
  onTestFinished(() => void child.kill('SIGKILL'));
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output += text;
  });
  return {
    type: (keys: string) => child.stdin.write(keys),
    shows: (text: string) => vi.waitFor(() => expect(output).toContain(text), 60_000),
    exited: once(child, 'close').then(([code]) => ({ code, output })),
  };
}

test.skipIf(!python)('wazzup draws on a real terminal; Ctrl-C says goodbye and restores it', async () => {
  const room = await localRoom();
  const bob = await room.peer('bob');
  const alice = startInTerminal(['wazzup', '--name', 'alice', '--url', room.cloud.url]);
  await alice.shows('Here (1)');
  alice.type('bob\r');
  expect(await nextEvent(bob, 'message')).toMatchObject({ from: { name: 'alice' }, data: 'Wazzup!' });
  await alice.shows('confirmed in');
  alice.type('\x03');
  expect(await nextEvent(bob, 'leave')).toMatchObject({ reason: 'left' });
  const { code, output } = await alice.exited;
  expect({ code, end: output.slice(-RESTORED.length) }).toEqual({ code: 0, end: RESTORED });
});

test.skipIf(!python)('a screen that fails restores the terminal before it says why', async () => {
  const { cloud } = await localRoom();
  await cloud.close();
  const { code, output } = await startInTerminal(['buzzer', '--url', cloud.url]).exited;
  expect(code).toBe(1);
  expect(output.split(RESTORED).at(-1)).toMatch(/^error: [^\n]+\n$/);
});

test('the demo takes any port when the default one is taken', async () => {
  const startCloud = async ({ port }) =>
    port === 9080 ? Promise.reject(new Error('in use')) : { url: `port ${port}` };
  expect(await startOnAnyPort(startCloud)).toEqual({ url: 'port 0' });
});
