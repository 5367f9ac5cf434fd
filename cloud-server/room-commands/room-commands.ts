import { createReadStream } from 'node:fs';
import { fileError, holdsData, readUpTo, replaceFile } from '../../common/files.ts';
import { printResult } from '../../common/standard-output.ts';
import { PROFILES } from '../core/profiles.ts';
import { checkName, quote } from '../core/refusals.ts';
import type { Variables } from '../core/store.ts';
import { chooseLocation, describeLocation, type StoreFlags } from '../stores/location.ts';
import { openEditor } from '../stores/open-store.ts';
import type { RoomEditor } from '../stores/persistent-store.ts';
import { keepReplacedRoom } from './replaced-rooms.ts';
import { formatRoomFile, parseRoomFile } from './room-file.ts';

/** Above the fullest room, even in UTF-16. */
const MAX_FILE_BYTES = 32 * 1024 * 1024;

type ReplaceFlags = StoreFlags & { force?: boolean; backup?: boolean };

async function edit<Result>(
  flags: StoreFlags,
  action: (editor: RoomEditor) => Promise<Result>,
): Promise<Result> {
  const editor = await openEditor(chooseLocation(flags));
  try {
    return await action(editor);
  } finally {
    await editor.close();
  }
}

/** Returns the old variables. If any would be lost, they are first kept in a file. */
function replaceRoom(
  room: string,
  variables: Variables,
  flags: ReplaceFlags,
  { makesStore = false } = {},
): Promise<Variables> {
  return edit(flags, async (editor) => {
    const old: Variables = editor.isNew && makesStore ? new Map() : await editor.read(room);
    if (flags.backup && [...old].some(([name, value]) => variables.get(name) !== value)) {
      const path = keepReplacedRoom(room, old, chooseLocation(flags));
      process.stderr.write(`The room's old variables are kept in ${path}\n`);
    }
    await editor.replace(room, variables);
    return old;
  });
}

function count({ size }: Variables): string {
  return size === 1 ? '1 variable' : `${size} variables`;
}

function whereIs(room: string, flags: StoreFlags): string {
  return `room ${quote(room)} in ${describeLocation(chooseLocation(flags))}`;
}

async function readRoomFile(file: string): Promise<ReturnType<typeof parseRoomFile>> {
  const bytes = await readUpTo(file === '-' ? process.stdin : createReadStream(file), MAX_FILE_BYTES);
  if (!bytes) throw new Error(`it is over ${MAX_FILE_BYTES / 2 ** 20} MiB, which no room is.`);
  return parseRoomFile(bytes);
}

/** An export may refresh a backup of the same room. Anything else that it would destroy suggests a slip. */
async function checkReplaceable(file: string, room: string, variables: Variables): Promise<void> {
  if (!holdsData(file)) return;
  const old = await readRoomFile(file).catch(() => undefined);
  const refusal = (why: string) => new Error(`${why}. Name another file, or add --force to replace it.`);
  if (old?.room === undefined) throw refusal(`it is not an export of room ${quote(room)}`);
  if (old.room !== room) throw refusal(`it holds room ${quote(old.room)}, not ${quote(room)}`);
  if (variables.size === 0 && old.variables.size > 0) {
    throw refusal(`it holds ${count(old.variables)}, and the room is empty`);
  }
}

export async function exportRoom(room: string, file: string | undefined, flags: ReplaceFlags): Promise<void> {
  const variables = await edit(flags, (editor) => editor.read(room));
  const json = formatRoomFile(room, variables);
  if (file === undefined || file === '-') await printResult(json);
  else {
    try {
      if (!flags.force) await checkReplaceable(file, room, variables);
      replaceFile(file, json);
    } catch (error) {
      throw fileError('export to', file, error);
    }
  }
  process.stderr.write(`Exported ${count(variables)} from ${whereIs(room, flags)}.\n`);
}

export async function importRoom(room: string, file: string, flags: ReplaceFlags): Promise<void> {
  const { room: source = room, variables } = await readRoomFile(file).catch((error) => {
    throw fileError('import', file, error);
  });
  if (source !== room && !flags.force) {
    throw new Error(
      `Cannot import ${file}: it holds room ${quote(source)}, not ${quote(room)}. To replace room ${quote(room)} with its ${count(variables)}, add --force.`,
    );
  }
  await replaceRoom(room, variables, flags, { makesStore: true });
  process.stdout.write(`Imported ${count(variables)} into ${whereIs(room, flags)}.\n`);
  // Bots may use any name on `host`, so an exported room can hold these, but in a typed file they are a slip.
  const bare = [...variables.keys()].find((name) => checkName(name, PROFILES.scratch));
  if (bare) process.stderr.write(`No project will see ${quote(bare)}: its name must start with "☁ ".\n`);
}

export async function clearRoom(room: string, flags: ReplaceFlags): Promise<void> {
  const cleared = await replaceRoom(room, new Map(), flags);
  process.stdout.write(`Cleared ${count(cleared)} from ${whereIs(room, flags)}.\n`);
}
