import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { PROFILES } from '../core/profiles.ts';
import { judgeName, quote } from '../core/refusals.ts';
import type { Variables } from '../core/store.ts';
import { choosePlace, describePlace, type StoreFlags } from '../stores/choose-place.ts';
import type { RoomEditor } from '../stores/lasting-store.ts';
import { openEditor } from '../stores/open-store.ts';
import { formatRoomFile, parseRoomFile } from './room-file.ts';

/** Above the fullest room, even in UTF-16. */
const MAX_FILE_BYTES = 32 * 1024 * 1024;

const FILE_TROUBLES: Record<string, string> = {
  ENOENT: 'there is no such file or folder.',
  EISDIR: 'it is a folder. Name a file.',
};

function explain(what: string) {
  return ({ code = '', message }: NodeJS.ErrnoException): never => {
    throw new Error(`${what}: ${FILE_TROUBLES[code] ?? message}`);
  };
}

async function edit<Result>(
  flags: StoreFlags,
  action: (editor: RoomEditor) => Promise<Result>,
): Promise<Result> {
  const editor = await openEditor(choosePlace(flags));
  try {
    return await action(editor);
  } finally {
    await editor.close();
  }
}

function count({ size }: Variables): string {
  return size === 1 ? '1 variable' : `${size} variables`;
}

function whereIs(room: string, flags: StoreFlags): string {
  return `room ${quote(room)} in ${describePlace(choosePlace(flags))}`;
}

async function readBounded(file: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
    length += chunk.length;
    if (length > MAX_FILE_BYTES)
      throw new Error(`it is over ${MAX_FILE_BYTES / 2 ** 20} MiB, which no room is.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function exportRoom(room: string, file: string | undefined, flags: StoreFlags): Promise<void> {
  const variables = await edit(flags, (editor) => editor.read(room));
  const json = formatRoomFile(room, variables);
  if (file === undefined || file === '-') process.stdout.write(json);
  else await writeFile(file, json).catch(explain(`Cannot export to ${file}`));
  process.stderr.write(`Exported ${count(variables)} from ${whereIs(room, flags)}.\n`);
}

export async function importRoom(room: string, file: string, flags: StoreFlags): Promise<void> {
  const variables = await readBounded(file)
    .then(parseRoomFile)
    .catch(explain(`Cannot import ${file}`));
  await edit(flags, (editor) => editor.replace(room, variables));
  process.stdout.write(`Imported ${count(variables)} into ${whereIs(room, flags)}.\n`);
  // Bots may use any name on `host`, so an exported room can hold these, but in a typed file they are a slip.
  const bare = [...variables.keys()].find((name) => judgeName(name, PROFILES.scratch));
  if (bare) process.stderr.write(`No project will see ${quote(bare)}: its name must start with "☁ ".\n`);
}

export async function clearRoom(room: string, flags: StoreFlags): Promise<void> {
  const cleared = await edit(flags, async (editor) => {
    const variables = await editor.read(room);
    await editor.replace(room, new Map());
    return variables;
  });
  process.stdout.write(`Cleared ${count(cleared)} from ${whereIs(room, flags)}.\n`);
}
