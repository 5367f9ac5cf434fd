import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { progressBar } from '../../peer/terminal/shell/progress-bar.ts';
import { allowedOn } from '../../peer/terminal/shell/send.ts';
import { jsonLines, localRoom, nextEvent } from './local-room.ts';
import { tempFolder } from './temp-folder.ts';

test('who lists names in order, or JSON lines with ids', async () => {
  const room = await localRoom();
  const [, bob] = await Promise.all([room.peer('carol'), room.peer('bob'), room.peer('dave', { room: '7' })]);
  // It lists those who answer within half a second, which on a loaded machine our peers may not.
  const askUntil = (args, check) => vi.waitFor(async () => check(await room.run(args)), 90_000);
  await askUntil(['who'], (run) =>
    expect(run).toMatchObject({ code: 0, stdout: 'bob\ncarol\n', stderr: '' }),
  );
  await askUntil(['who', '--json'], ({ stdout }) =>
    expect(jsonLines(stdout)).toContainEqual({ id: bob.id, name: 'bob' }),
  );
});

test('send delivers text, JSON and piped input, and listen prints each as a safe line', async () => {
  const room = await localRoom();
  const bob = await room.listener(['--count', '4']);
  const piped = (input) => {
    const sender = room.start(['send', 'bob']);
    sender.child.stdin.end(input);
    return sender.exited;
  };
  const senders = await Promise.all([
    room.run(['send', '@Bob ', '\x1b[2J\x9b007']),
    room.run(['send', 'bob', '--json', '{"score":7}']),
    piped('\ufeffé\r\n'),
    piped(Buffer.from([255, 0])),
  ]);
  for (const sender of senders) expect(sender).toMatchObject({ code: 0, stdout: '', stderr: '' });
  const { code, stdout } = await bob.exited;
  expect(code).toBe(0);
  expect(stdout).not.toContain('\x9b');
  expect(new Set(jsonLines(stdout).map(({ kind, data }) => [kind, data]))).toEqual(
    new Set([
      ['text', '\x1b[2J\x9b007'],
      ['json', { score: 7 }],
      ['text', '\ufeffé\r\n'],
      ['bytes', '/wA='],
    ]),
  );
});

test('a file crosses a private room byte for byte, and a passing phrase is not saved in its place', async () => {
  const env = { CLOUDPOST_SECRET: 'correct horse battery' };
  const [source, copy] = ['source', 'copy'].map((name) => join(tempFolder(), name));
  writeFileSync(source, randomBytes(700));
  const room = await localRoom();
  const [bob, carol] = await Promise.all([
    room.listener(['--output', copy], env),
    room.peer('carol', { secret: env.CLOUDPOST_SECRET }),
  ]);
  await carol.send('bob', 'Wazzup!');
  expect(await room.run(['send', 'bob', '--file', source], env)).toMatchObject({ code: 0 });
  expect(jsonLines((await bob.exited).stdout)).toMatchObject([
    { data: 'Wazzup!' },
    { saved: copy, byteCount: 700 },
  ]);
  expect(readFileSync(copy)).toEqual(readFileSync(source));
});

test.each(['SIGINT', 'SIGTERM'])('%s makes listen say goodbye, and end by that signal', async (signal) => {
  const room = await localRoom();
  const [bob, alice] = await Promise.all([room.listener(), room.peer('alice')]);
  await alice.send('bob', 'Hello!');
  const leaving = nextEvent(alice, 'leave');
  bob.child.kill(signal);
  expect(await leaving).toMatchObject({ user: { name: 'bob' }, reason: 'left' });
  expect(await bob.exited).toMatchObject({ signal });
});

test("only the fixed phrases may go to Scratch's own server", () => {
  expect(allowedOn('wss://clouddata.scratch.mit.edu', 'Wazzup!\n')).toBe('Wazzup!');
  for (const data of ['my own words', ['Wazzup!'], new Uint8Array(1)]) {
    expect(() => allowedOn('wss://clouddata.scratch.mit.edu/', data)).toThrow(/ban chat.*"Wazzup!"/);
    expect(allowedOn('ws://127.0.0.1:9080', data)).toBe(data);
  }
});

test('the progress bar shows the share confirmed and the time left', () => {
  let nowMs = 0;
  let line = '';
  const stream = { isTTY: true, columns: 80, write: (text) => (line = text) };
  const bar = progressBar({ link: 'classic', clock: { now: () => nowMs } }, stream);
  bar.update({ stage: 'waiting', confirmedBytes: 0, totalBytes: 4000 });
  expect(line).toMatch(/░{24} 0% of 4,000 bytes, waiting for the lock$/);
  nowMs = 30_000;
  bar.update({ stage: 'sent', confirmedBytes: 1000, totalBytes: 4000 });
  expect(line).toMatch(/█{6}░{18} 25% of 4,000 bytes, 1:30 left$/);
});
