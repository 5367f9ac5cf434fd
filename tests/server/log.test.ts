import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { pino } from 'pino';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createLog, logCloud } from '../../cloud-server/serve/log.ts';
import { tempFolder } from '../terminal/temp-folder.ts';
import { eventually } from './support/servers.ts';
import { range, simulate } from './support/simulated.ts';

const MESSAGE = '"☁ José 😀" was set.';

/** Logs one line, and tells what went through Node's stream from what went to the descriptor as bytes. */
function logOn(platform: string, isTTY: boolean) {
  const path = join(tempFolder(), 'log');
  const stderr = Object.assign(new PassThrough({ encoding: 'utf8' }), { isTTY, fd: openSync(path, 'w') });
  onTestFinished(() => closeSync(stderr.fd));
  vi.stubGlobal(
    'process',
    Object.create(process, { platform: { value: platform }, stderr: { value: stderr } }),
  );
  try {
    createLog('info').warn(MESSAGE);
  } finally {
    vi.unstubAllGlobals();
  }
  return { text: stderr.read(), bytes: (encoding: BufferEncoding) => readFileSync(path, encoding) };
}

test('a Windows console is given text, not bytes', () => {
  expect(logOn('win32', true).text).toContain(MESSAGE);
});

test('on Windows, a JSON line means the same in any code page', async () => {
  const { bytes } = logOn('win32', false);
  await eventually(() => bytes('latin1')).toContain('\n');
  expect(JSON.parse(bytes('latin1')).msg).toBe(MESSAGE);
});

test('elsewhere the log is UTF-8, and avoids the stream, which would block on a stopped terminal', async () => {
  const { text, bytes } = logOn('linux', true);
  await eventually(() => bytes('utf8')).toContain(MESSAGE);
  expect(text).toBeNull();
});

test("each variable's mistake is logged at once, and one client cannot crowd out another", () => {
  const lines = [];
  const { cloud, join } = simulate();
  cloud.observers.add(logCloud(pino({ level: 'warn' }, { write: (line) => lines.push(JSON.parse(line)) })));
  const [alice, noisy, bob] = ['alice', 'noisy', 'bob'].map((user) => join('1', user));
  for (const count of range(3)) for (const name of ['☁ name', '☁ team']) alice.set(`text ${count}`, name);
  for (const count of range(500)) noisy.set('text', `☁ ${count}`);
  bob.set('text', '☁ name');
  const namedBy = (user) => lines.filter((line) => line.user === user).map(({ msg }) => msg.split('"')[1]);
  expect(namedBy('alice')).toEqual(['☁ name', '☁ team']);
  expect(namedBy('bob')).toEqual(['☁ name']);
});
