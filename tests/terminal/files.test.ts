import { execFile, execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { replaceFileWithBackup } from '../../common/files.ts';
import { readMessage } from '../../peer/terminal/shell/message-source.ts';
import { findProgram } from '../support/programs.ts';
import { jsonLines, localRoom } from './local-room.ts';
import { tempFolder } from './temp-folder.ts';

const prlimit = findProgram('prlimit');
const contentsOf = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]));

test('send --json reads a file however it was saved, or names the cause', async () => {
  const file = join(tempFolder(), 'message.json');
  const read = (bytes) => {
    writeFileSync(file, bytes);
    return readMessage(undefined, { file, json: true });
  };
  const text = '\ufeff{"name": "José"}\r\n';
  for (const bytes of [text, Buffer.from(text, 'utf16le'), Buffer.from(text, 'utf16le').swap16()]) {
    expect(await read(bytes)).toEqual({ name: 'José' });
  }
  await expect(read(Buffer.from('"José"', 'latin1'))).rejects.toThrow('Save it as UTF-8');
  expect(await read('[0.10000000000000001, 3.1415926535897931]')).toEqual([0.1, Math.PI]);
  await expect(read('[9007199254740993.0]')).rejects.toThrow('would lose digits');
  await expect(read('[1e999]')).rejects.toThrow('would lose digits');
});

test('listen --output saves no text, and keeps the files that were there', async () => {
  const folder = tempFolder();
  const [path, backup] = ['level.dat', 'level.2.dat'].map((name) => join(folder, name));
  writeFileSync(path, 'second', { mode: 0o600 });
  writeFileSync(join(folder, 'level.1.dat'), 'first');
  const room = await localRoom();
  const [bob, alice] = await Promise.all([
    room.listener(['--output', path, '--count', '1']),
    room.peer('alice'),
  ]);
  await Promise.all(['Wazzup!\n', 'hi', Buffer.from('third')].map((data) => alice.send('bob', data)));
  expect(jsonLines((await bob.exited).stdout)).toMatchObject([
    { data: 'Wazzup!\n' },
    { data: 'hi' },
    { saved: path, backup },
  ]);
  expect(contentsOf(folder)).toEqual({
    'level.dat': 'third',
    'level.1.dat': 'first',
    'level.2.dat': 'second',
  });
  expect(statSync(path).mode).toBe(statSync(backup).mode);
});

test.skipIf(!prlimit)('a write that fails part way leaves the old file, and nothing else', async () => {
  const folder = tempFolder();
  writeFileSync(join(folder, 'level'), 'old');
  const room = await localRoom();
  const [bob, alice] = await Promise.all([
    room.listener(['--output', join(folder, 'level')]),
    room.peer('alice'),
  ]);
  execFileSync(prlimit, ['--pid', `${bob.child.pid}`, '--fsize=100']);
  await expect(alice.send('bob', new Uint8Array(200))).rejects.toThrow();
  expect(await bob.exited).toMatchObject({ code: 1, stderr: expect.stringContaining('file too large') });
  expect(contentsOf(folder)).toEqual({ level: 'old' });
});

test.skipIf(!prlimit)('scratch-kit --force leaves no fragment either', async () => {
  const folder = tempFolder();
  writeFileSync(join(folder, 'cloudpost.sb3'), 'my game');
  const command = [process.execPath, 'dist/cli.js', 'scratch-kit', '--force', '--out', folder];
  await expect(promisify(execFile)(prlimit, ['--fsize=100', ...command])).rejects.toThrow('file too large');
  expect(contentsOf(folder)).toEqual({ 'cloudpost.sb3': 'my game' });
});

test.skipIf(process.platform === 'win32')(
  'a link or a named pipe is written through, and stays what it is',
  async () => {
    const folder = tempFolder();
    const [file, link, pipe] = ['file', 'link', 'pipe'].map((name) => join(folder, name));
    writeFileSync(file, '');
    symlinkSync(file, link);
    execFileSync('mkfifo', [pipe]);
    const reader = promisify(execFile)('cat', [pipe]);
    for (const path of [link, pipe]) expect(replaceFileWithBackup(path, 'new')).toBeUndefined();
    expect([readFileSync(file, 'utf8'), (await reader).stdout]).toEqual(['new', 'new']);
    expect([lstatSync(link).isSymbolicLink(), lstatSync(pipe).isFIFO()]).toEqual([true, true]);
  },
);
