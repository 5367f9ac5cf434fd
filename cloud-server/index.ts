import { startServer } from './server.ts';
import type { CloudServer, CloudServerOptions } from './types.ts';

export type { Faults } from './core/faults.ts';
export type { ProfileName, Settings } from './core/profiles.ts';
export type { CloudServer, CloudServerOptions };

/**
 * Starts a cloud variable server: by default silent, in memory, on 127.0.0.1:9080, and behaving as Scratch's.
 * Rejects with an error whose `code` is 'EADDRINUSE' if the port is taken.
 */
export function startCloudServer(options: CloudServerOptions = {}): Promise<CloudServer> {
  return startServer(options);
}
