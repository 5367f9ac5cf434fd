import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileError, replaceFileWithBackup } from '../../common/files.ts';
import type { Variables } from '../core/store.ts';
import { userDataFolder } from '../stores/location.ts';
import type { StoreLocation } from '../types.ts';
import { formatRoomFile } from './room-file.ts';

/** Saves a room that is about to be cleared or replaced, since its id may be a slip. Returns the file's path. */
export function keepReplacedRoom(room: string, variables: Variables, { data }: StoreLocation): string {
  const folder = join(data ?? userDataFolder(), 'replaced');
  const stamp = new Date().toISOString().replace(/[:.]/g, '-');
  const path = join(folder, `room-${room.slice(0, 40).replace(/\W/g, '_')}-${stamp}.json`);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    replaceFileWithBackup(path, formatRoomFile(room, variables));
    return path;
  } catch (cause) {
    const { message } = fileError("keep the room's old variables in", folder, cause);
    throw new Error(`${message} Nothing was changed. To go on without a copy, add --no-backup.`, { cause });
  }
}
