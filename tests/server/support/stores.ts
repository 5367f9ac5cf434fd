import { onTestFinished } from 'vitest';
import { MemoryStore } from '../../../cloud-server/core/memory-store.ts';
import { resolveSettings } from '../../../cloud-server/core/profiles.ts';
// Built, because the disk store checks its files in a process of its own.
import { openStore } from '../../../dist/cloud-server/stores/open-store.js';
import { tempFolder } from '../../terminal/temp-folder.ts';
import { redisServer, startRedis } from './redis.ts';
import { simulate } from './simulated.ts';

export const STORE_KINDS = redisServer ? ['memory', 'disk', 'redis'] : ['memory', 'disk'];

export async function locationFor(kind) {
  if (kind === 'redis') return { store: (await startRedis()).store };
  return kind === 'disk' ? { data: tempFolder() } : {};
}

/** The pure cloud over a real store. */
export async function simulateOn(location, { profile = 'host', ...limits } = {}) {
  const store = await openStore(location, resolveSettings(profile, limits));
  const simulation = simulate({ profile, ...limits }, store ?? new MemoryStore());
  store?.serve({ act: (action) => action(simulation.cloud, simulation.now()), report() {} });
  onTestFinished(() => store?.close());
  return simulation;
}
