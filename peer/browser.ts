import { browserRuntime } from './browser-runtime.ts';
import { RoomPeer } from './peer.ts';
import type { Peer, PeerOptions } from './types.ts';

export * from './exports.ts';

/** Checks the options, and does no I/O until `join()`. */
export function createPeer(options: PeerOptions): Peer {
  return new RoomPeer(options, browserRuntime);
}
