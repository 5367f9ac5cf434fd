import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseRoomFile } from '../../cloud-server/room-commands/room-file.ts';
import { measureKills } from '../bench/server-endurance.ts';
import { runCli } from '../support/cli.ts';
import { findProgram } from '../support/programs.ts';
import { joinRoom } from './support/player.ts';
import { eventually, snapshotOf, startServe, tempFolder } from './support/servers.ts';

// Built, because the store checks its files in a process of its own.
const built: typeof import('../../cloud-server/index.ts') = await import('../../dist/cloud-server/index.js');
const startOn = (data: string, options = {}) =>
  built.startCloudServer({ port: 0, data, faults: { delayMs: 0 }, ...options });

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
  await expect(startOn(data)).rejects.toThrow('in use');
  await first.close();

  // The limit is far below what is stored, so this also shows that stored bytes are counted after a restart.
  await using second = await startOn(data, { maxStoredBytes: 100 });
  for (const [room, variables] of Object.entries(rooms))
    expect(await snapshotOf(second.url, room)).toEqual(variables);
  expect((await (await write(second.url, 'new', { '☁ a': 1 })).closed).code).toBe(4003);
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

test('a killed server leaves a store that opens, with all that is older than a second', async () => {
  expect(await measureKills(tempFolder(), 1)).toMatchObject({ 'rooms that lost more than a second': 0 });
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
    await using again = await startOn(data);
    expect(await snapshotOf(again.url)).toEqual(variables);
  },
);

test('rooms are imported, exported and cleared, with or without a running server', async () => {
  const data = join(tempFolder(), 'data');
  const file = join(tempFolder(), 'room.json');
  const room = (...words: string[]) => runCli(['room', ...words, '--data', data]);
  writeFileSync(file, '{"variables": {"☁ a": "007", "☁ b": 2}}');
  expect(await room('import', 'https://scratch.mit.edu/projects/42/editor', file)).toMatchObject({ code: 0 });

  await using server = await startOn(data);
  const player = await write(server.url, '42', { '☁ c': 3 });
  const [exported, second] = await Promise.all([
    room('export', '42'),
    runCli(['serve', '--port', '0', '--data', data]),
  ]);
  expect(JSON.parse(exported.stdout)).toEqual({
    version: 1,
    room: '42',
    variables: { '☁ a': '007', '☁ b': 2, '☁ c': 3 },
  });
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining(`process ${process.pid}`) });

  writeFileSync(file, '{"variables": {"☁ a": 9}}');
  await room('import', '42', file);
  expect((await player.hears(3)).at(-1)).toEqual({ name: '☁ a', value: 9 });
  expect((await room('clear', '42')).stdout).toContain('Cleared 1 variable ');
  expect(await snapshotOf(server.url, '42')).toEqual({});
});

test('a room file means the same however an editor saved it', () => {
  const text = '{\r\n  "variables": { "☁ a": "1", "constructor": 2 }\r\n}\r\n';
  const marked = `\ufeff${text}`;
  for (const bytes of [
    Buffer.from(text),
    Buffer.from(marked),
    Buffer.from(marked, 'utf16le'),
    Buffer.from(marked, 'utf16le').swap16(),
  ]) {
    expect(Object.fromEntries(parseRoomFile(bytes))).toEqual({ '☁ a': '1', constructor: 2 });
  }
});

test.each([
  ['{"variables": {"☁ a": 1,}}', 'not JSON'],
  ['{"☁ a": 1}', 'should look like'],
  ['{"version": 2, "variables": {}}', 'only version 1'],
  ['{"variables": {"☁ a": "ten"}}', 'only numbers'],
  ['{"variables": {"☁ a": 12345678901234567890123}}', 'in quotes'],
])('the room file %s is refused', (text, reason) => {
  expect(() => parseRoomFile(Buffer.from(text))).toThrow(reason);
});
