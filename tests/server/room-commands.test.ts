import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addServerCommands } from '../../dist/cloud-server/commands.js';
import { DiskEditor } from '../../dist/cloud-server/stores/disk-editor.js';
import { tempFolder } from '../terminal/temp-folder.ts';

/** Each opening of a real folder costs a process, and most of these rules do not depend on the store. */
function keepRoomsInMemory() {
  const rooms = new Map();
  const spies = [
    vi.spyOn(DiskEditor.prototype, 'isNew', 'get').mockReturnValue(false),
    vi.spyOn(DiskEditor.prototype, 'read').mockImplementation(async (id) => rooms.get(id) ?? new Map()),
    vi
      .spyOn(DiskEditor.prototype, 'replace')
      .mockImplementation(async (id, room) => void rooms.set(id, room)),
  ];
  for (const spy of spies) onTestFinished(() => spy.mockRestore());
}

/** A store in which room 7 has a score, and a backup of that room. */
async function backedUp({ isOnDisk = false } = {}) {
  if (!isOnDisk) keepRoomsInMemory();
  for (const stream of [process.stdout, process.stderr]) {
    const write = vi.spyOn(stream, 'write').mockReturnValue(true);
    onTestFinished(() => write.mockRestore());
  }
  const folder = tempFolder();
  const [data, backup, other] = ['data', 'backup.json', 'other.json'].map((name) => join(folder, name));
  const room = (...words) => {
    const program = new Command().exitOverride();
    addServerCommands(program);
    return program.parseAsync(['room', ...words, '--data', data], { from: 'user' });
  };
  const saved = (file = backup) => JSON.parse(readFileSync(file, 'utf8'));
  const setScore = (id, score) => {
    writeFileSync(other, JSON.stringify({ variables: { '☁ score': score } }));
    return room('import', id, other);
  };
  const stored = async (id) => {
    writeFileSync(other, '');
    await room('export', id, other);
    return saved(other).variables;
  };
  await setScore('7', '10');
  await room('export', '7', backup);
  return { room, data, backup, saved, setScore, stored };
}

test('an export refreshes a backup of its own room, and destroys nothing else unless forced', async () => {
  const { room, backup, saved, setScore } = await backedUp();
  await setScore('7', '11');
  await room('export', '7', backup);
  await expect(room('export', '77', backup)).rejects.toThrow(/holds room "7", not "77".*--force/);
  await room('clear', '7');
  await expect(room('export', '7', backup)).rejects.toThrow('holds 1 variable, and the room is empty');
  expect(saved()).toMatchObject({ room: '7', variables: { '☁ score': '11' } });

  writeFileSync(backup, '"my game"');
  await expect(room('export', '7', backup)).rejects.toThrow('not an export of room "7"');
  expect(saved()).toBe('my game');
  await room('export', '77', backup, '--force');
  expect(saved().room).toBe('77');
});

test("another room's file is imported only when forced", async () => {
  const { room, backup, setScore, stored } = await backedUp();
  await setScore('77', '5');
  await expect(room('import', '77', backup)).rejects.toThrow(/holds room "7", not "77".*--force/);
  expect(await stored('77')).toEqual({ '☁ score': '5' });
  await room('import', '77', backup, '--force');
  expect(await stored('77')).toEqual({ '☁ score': '10' });
  await room('clear', '7');
  await room('import', 'turbowarp.org/#7', backup);
  expect(await stored('7')).toEqual({ '☁ score': '10' });
});

test('what a clear or an import removes can be put back', async () => {
  const { room, data, setScore, stored } = await backedUp();
  const kept = () => /kept in (.+)\n/.exec(`${vi.mocked(process.stderr.write).mock.lastCall}`)[1];
  await setScore('7', '11');
  const beforeImport = kept();
  await room('clear', '7');
  const beforeClear = kept();
  await room('clear', '7');
  expect(readdirSync(join(data, 'replaced'))).toHaveLength(2);

  await room('import', '7', beforeClear);
  expect(await stored('7')).toEqual({ '☁ score': '11' });
  await room('import', '7', beforeImport);
  expect(await stored('7')).toEqual({ '☁ score': '10' });
});

test('a room whose variables cannot be kept is cleared only on request', async () => {
  const { room, data, stored } = await backedUp({ isOnDisk: true });
  writeFileSync(join(data, 'replaced'), 'in the way');
  await expect(room('clear', '7')).rejects.toThrow('--no-backup');
  expect(await stored('7')).toEqual({ '☁ score': '10' });
  await room('clear', '7', '--no-backup');
  expect(await stored('7')).toEqual({});
});
