import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
// Built, because the store checks its files in a process of its own.
import { startCloudServer } from '../../dist/cloud-server/index.js';
import { DiskEditor } from '../../dist/cloud-server/stores/disk-editor.js';
import { DiskLock } from '../../dist/cloud-server/stores/disk-lock.js';
import { DiskRecords } from '../../dist/cloud-server/stores/disk-records.js';
import { openRequestQueue } from '../../dist/cloud-server/stores/disk-requests.js';
import { runCli } from '../support/cli.ts';
import { findProgram } from '../support/programs.ts';
import { tempFolder } from '../terminal/temp-folder.ts';
import { joinRoom } from './support/player.ts';
import { eventually, snapshotOf, startRedirected, startServe } from './support/servers.ts';

const startOn = (data: string, options = {}) =>
  startCloudServer({ port: 0, data, faults: { delayMs: 0 }, ...options });

async function write(url: string, room: string, variables: Record<string, unknown>) {
  const writer = await joinRoom(url, room);
  for (const [name, value] of Object.entries(variables)) writer.set(name, value);
  await writer.sync();
  return writer;
}

test('a clean stop keeps every room as it was, whatever its id and names', async () => {
  const data = tempFolder();
  const long = '☁ '.padEnd(1024, '語');
  const rooms = {
    '1': { '☁ a': '007', '☁ b': 1.5 },
    '10': { '☁ a': '' },
    '1"\n': { '☁ \ud800': 1, '☁ \ud801': 2 },
    ['語'.repeat(999)]: { [long]: 3 },
  };
  const first = await startOn(data);
  for (const [room, variables] of Object.entries(rooms)) await write(first.url, room, variables);
  const editor = await write(first.url, '1', { '☁ gone': 1 });
  editor.send({ method: 'delete', name: '☁ gone' });
  await editor.sync();
  await expect(startOn(data)).rejects.toThrow(`in use by another cloudpost (process ${process.pid})`);
  // The refusal above must not have loosened the lock for other processes.
  const other = await runCli(['serve', '--port', '0', '--data', data]);
  expect(other.stderr).toContain(`in use by another cloudpost (process ${process.pid})`);
  await first.close();

  // The limit is far below what is stored, so this also shows that stored bytes are counted after a restart.
  await using second = await startOn(data, { maxStoredBytes: 100 });
  for (const [room, variables] of Object.entries(rooms))
    expect(await snapshotOf(second.url, room)).toEqual(variables);
  expect((await (await write(second.url, 'new', { '☁ a': 1 })).closed).code).toBe(1013);
});

test('a room that leaves memory comes back whole, even before it has been saved', async () => {
  await using server = await startOn(tempFolder(), { maxRooms: 1 });
  const writer = await write(server.url, 'a', { '☁ x': 1 });
  writer.socket.close();
  await eventually(async () => (await joinRoom(server.url, 'b')).socket).toSatisfy((socket) => {
    const isIn = socket.readyState === socket.OPEN;
    socket.close();
    return isIn;
  });
  await eventually(() => snapshotOf(server.url, 'a')).toEqual({ '☁ x': 1 });
});

const holds = (data: string, text: string) => readFileSync(join(data, 'variables.mdb')).includes(text);

test('a write is saved within half of the second that a kill may lose', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const data = tempFolder();
  await using server = await startOn(data);
  await write(server.url, '1', { '☁ x': '1234567890' });
  vi.advanceTimersByTime(500);
  vi.useRealTimers();
  await eventually(() => holds(data, '1234567890')).toBe(true);
});

test('a server that is killed under load leaves a store that opens, with all that it had saved', async () => {
  const data = tempFolder();
  const server = await startServe(['--profile', 'host', '--data', data]);
  const writer = await write(server.url, '1', { '☁ early': '1234567890' });
  const load = setInterval(() => writer.set('☁ busy', `${performance.now()}`), 5);
  onTestFinished(() => clearInterval(load));
  // Saves follow one another, so the start of the second proves that the first is complete.
  await eventually(() => holds(data, '1234567890')).toBe(true);
  writer.set('☁ later', '9876543210');
  await eventually(() => holds(data, '9876543210')).toBe(true);
  await expect(startOn(data)).rejects.toThrow(`(process ${server.child.pid})`);
  server.child.kill('SIGKILL');
  await server.exited;
  await using again = await startOn(data);
  expect(await snapshotOf(again.url)).toMatchObject({ '☁ early': '1234567890' });
});

test.skipIf(!existsSync('/dev/full'))('a log that cannot be written costs no variables', async () => {
  const data = tempFolder();
  const { child, url } = await startRedirected(['--data', data], { stderr: '/dev/full' });
  await write(url, '1', { '☁ x': '1234567890' });
  child.kill('SIGHUP');
  expect([await once(child, 'exit'), holds(data, '1234567890')]).toEqual([[0, null], true]);
});

test('a damaged store is reported and left alone', async () => {
  const data = tempFolder();
  const server = await startOn(data);
  await write(server.url, '1', { '☁ x': '1234567890' });
  await server.close();
  const file = join(data, 'variables.mdb');
  const intact = readFileSync(file, 'latin1');
  const harms = [
    () => writeFileSync(file, intact.replaceAll('1234567890', '1234567891'), 'latin1'),
    () => truncateSync(file, 8192),
    () => truncateSync(file, 0),
  ];
  for (const harm of harms) {
    harm();
    const harmed = readFileSync(file, 'latin1');
    await expect(startOn(data)).rejects.toThrow('is damaged');
    expect(readFileSync(file, 'latin1') === harmed).toBe(true);
  }
  rmSync(file);
  await expect(startOn(data)).rejects.toThrow('missing or empty');
  writeFileSync(join(data, 'format.json'), '{"version":2}');
  await expect(startOn(data)).rejects.toThrow('has format 2');
  writeFileSync(join(data, 'lock.mdb'), 'x'.repeat(20_000));
  await expect(startOn(data)).rejects.toThrow('Delete lock.mdb');
});

const prlimit = findProgram('prlimit');

test.skipIf(!prlimit)(
  'a full disk is reported, play goes on, and all is saved once there is space',
  async () => {
    const data = tempFolder();
    const flags = ['--profile', 'host', '--data', data];
    const server = await startServe(flags);
    const limitFileSize = (size: string) =>
      spawnSync(prlimit as string, [`--pid=${server.child.pid}`, `--fsize=${size}:`]);
    limitFileSize('20000');
    const variables = { '☁ x': '1'.repeat(100_000) };
    await write(server.url, '1', variables);
    await server.printed(/"level":"error".*Cannot save/, 'stderr');
    expect((await fetch(`${server.site}/healthz`)).status).toBe(503);
    expect(await snapshotOf(server.url)).toEqual(variables);
    limitFileSize('unlimited');
    server.child.kill('SIGTERM');
    expect((await server.exited).code).toBe(0);
    const records = new DiskRecords(data);
    onTestFinished(() => records.close());
    expect(Object.fromEntries(records.read('1'))).toEqual(variables);
  },
);

test.skipIf(!prlimit)('an export to standard output fails if the disk takes only part of it', async () => {
  const data = tempFolder();
  await new DiskEditor(data).replace('1', new Map([['☁ x', '1'.repeat(100_000)]]));
  const file = openSync(join(data, 'room.json'), 'w');
  onTestFinished(() => closeSync(file));
  const command = [process.execPath, 'dist/cli.js', 'room', 'export', '1', '--data', data];
  const { status, stderr } = spawnSync(prlimit, ['--fsize=90000', ...command], { stdio: ['ignore', file] });
  expect([status, `${stderr}`]).toEqual([1, 'error: Cannot write to standard output: file too large.\n']);
});

test('rooms are imported, exported and cleared, with or without a running server', async () => {
  const data = join(tempFolder(), 'data');
  const file = join(tempFolder(), 'room.json');
  const room = (...words: string[]) => runCli(['room', ...words, '--data', data]);
  await new DiskEditor(data).replace('42', new Map(Object.entries({ '☁ a': '007', '☁ b': 2 })));

  await using server = await startOn(data);
  const player = await write(server.url, '42', { '☁ c': 3 });
  const exported = await room('export', 'https://scratch.mit.edu/projects/42/editor');
  expect(JSON.parse(exported.stdout)).toEqual({
    version: 1,
    room: '42',
    variables: { '☁ a': '007', '☁ b': 2, '☁ c': 3 },
  });

  writeFileSync(file, '{"variables": {"a": 9}}');
  expect((await room('import', '42', file)).stderr).toContain('No project will see "a"');
  expect((await player.hears(3)).at(-1)).toEqual({ name: 'a', value: 9 });
  expect((await room('clear', '42')).stdout).toContain('Cleared 1 variable ');
  expect(await snapshotOf(server.url, '42')).toEqual({});
});

test('an import that waits for the disk is made once, and does not undo later writes', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const data = tempFolder();
  await using server = await startOn(data);
  const player = await joinRoom(server.url);
  const save = vi.spyOn(DiskRecords.prototype, 'save').mockRejectedValueOnce(new Error('no space'));
  const warn = vi.spyOn(process, 'emitWarning').mockReturnValue();
  onTestFinished(() => void vi.restoreAllMocks());
  const importing = new DiskEditor(data).replace('1', new Map([['☁ x', 1]]));
  await eventually(() => vi.advanceTimersByTime(500) && warn.mock.calls.length).toBe(1);
  await player.hears(1);
  player.set('☁ x', 2);
  await player.sync();
  await eventually(() => vi.advanceTimersByTime(500) && save.mock.calls.length).toBe(2);
  await importing;
  expect(await snapshotOf(server.url)).toEqual({ '☁ x': 2 });
});

/** Holds a folder as a server does, and waits for an import to leave its request. */
async function importBesideOwner(data: string) {
  const lock = new DiskLock(data);
  lock.tryAcquire();
  onTestFinished(() => lock.close());
  const requests = openRequestQueue(data);
  onTestFinished(() => requests.close());
  const importing = new DiskEditor(data).replace('1', new Map([['☁ x', 1]]));
  await eventually(() => requests.getCount()).toBe(1);
  return { lock, requests, importing };
}

test('an import that its server passes over as too late is not reported as done', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const { requests, importing } = await importBesideOwner(tempFolder());
  const [{ key, value }] = requests.getRange();
  vi.setSystemTime(value.expiresAt + 1);
  requests.removeSync(key);
  await expect(importing).rejects.toThrow('did not confirm');
});

test('an import whose server goes away is made without it', async () => {
  const data = tempFolder();
  const { lock, importing } = await importBesideOwner(data);
  await lock.close();
  await importing;
  const records = new DiskRecords(data);
  onTestFinished(() => records.close());
  expect(records.read('1')).toEqual(new Map([['☁ x', 1]]));
});

test('no server can start between the reading of a room and its replacement', async () => {
  const data = tempFolder();
  const editor = new DiskEditor(data);
  await editor.replace('1', new Map([['☁ x', 1]]));
  expect(await editor.read('1')).toEqual(new Map([['☁ x', 1]]));
  await expect(startOn(data)).rejects.toThrow('in use');
  await editor.close();
});
