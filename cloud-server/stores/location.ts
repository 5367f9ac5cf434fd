import { resolve } from 'node:path';
import envPaths from 'env-paths';
import type { StoreLocation } from '../types.ts';

export interface StoreFlags extends StoreLocation {
  memory?: boolean;
}

export function userDataFolder(): string {
  return envPaths('cloudpost', { suffix: '' }).data;
}

/** Where a command keeps variables: where its flags say, or else the environment, or the user's data folder. */
export function chooseLocation({ data, store, memory }: StoreFlags): StoreLocation {
  if (memory) return {};
  if (data?.trim() === '') throw new Error('--data needs the name of a folder.');
  if (data !== undefined) return { data: resolve(data) };
  const url = store ?? (process.env.CLOUDPOST_STORE || undefined);
  return url === undefined ? { data: userDataFolder() } : { store: url };
}

/** Names a location for people, without the password that a URL may hold. */
export function describeLocation({ data, store }: StoreLocation): string {
  if (store === undefined) return data ?? 'memory only';
  const { protocol, host, pathname } = new URL(store);
  return `${protocol}//${host}${pathname}`;
}
