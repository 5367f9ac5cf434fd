import { RoomPeer } from './client/peer.ts';
import type { Peer, PeerOptions } from './client/types.ts';
import { nodeRuntime } from './runtimes/node/runtime.ts';

export * from './exports.ts';

/** Checks the options, and does no I/O until `join()`. */
export function createPeer(options: PeerOptions): Peer {
  return new RoomPeer(options, nodeRuntime);
}
