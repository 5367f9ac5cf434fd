import type { RootDatabase } from 'lmdb';
import type { Value } from '../core/wire.ts';
import { openAuxiliaryDatabase } from './disk-folder.ts';

/** Asks the server that has the folder to save everything, and perhaps first to replace a room. */
export interface Request {
  roomId: string;
  variables?: [string, Value][];
  expiresAt: number;
}

/** A room command adds a request, and the server removes it once the result is saved. */
export type RequestQueue = RootDatabase<Request, string>;

export function openRequestQueue(folder: string): RequestQueue {
  return openAuxiliaryDatabase(folder, 'requests.mdb', { encoding: 'json' });
}
