import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createLog } from '../../cloud-server/serve/log.ts';
import { eventually, tempFolder } from './support/servers.ts';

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
