// Each kind of store is loaded only when it is asked for.
import { resolve } from 'node:path';
import type { Settings } from '../core/profiles.ts';
import type { StoreLocation } from '../types.ts';
import type { PersistentStore, RoomEditor } from './persistent-store.ts';

export async function openStore(
  { data, store }: StoreLocation,
  settings: Settings,
): Promise<PersistentStore | undefined> {
  if (data !== undefined && store !== undefined)
    throw new Error('Give a data folder or a store URL, not both.');
  if (data !== undefined) return (await import('./disk-store.ts')).DiskStore.open(resolve(data));
  if (store !== undefined) return (await import('./redis-store.ts')).RedisStore.open(store, settings);
  return undefined;
}

export async function openEditor({ data = '.', store }: StoreLocation): Promise<RoomEditor> {
  if (store !== undefined) return (await import('./redis-editor.ts')).RedisEditor.open(store);
  return new (await import('./disk-editor.ts')).DiskEditor(resolve(data));
}
