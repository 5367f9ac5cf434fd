import crc32 from 'crc-32';
import type { User } from '../../protocol/user.ts';
import type { Peer } from '../index.ts';

/** A topic has one handler, and a room one clock, so each part is made once for each peer. */
export function oncePerPeer<Part>(make: (peer: Peer) => Part): (peer: Peer) => Part {
  const parts = new WeakMap<Peer, Part>();
  return (peer) => {
    const part = parts.get(peer) ?? make(peer);
    parts.set(peer, part);
    return part;
  };
}

/** Calls back once, even if the peer has closed already. Returns a function that cancels the call. */
export function whenClosed(peer: Peer, callback: () => void): () => void {
  let waiting = true;
  const check = () => {
    if (!waiting || peer.status.state !== 'closed') return;
    cancel();
    callback();
  };
  const stopListening = peer.on('status', check);
  const cancel = () => {
    waiting = false;
    stopListening();
  };
  void Promise.resolve().then(check);
  return cancel;
}

/**
 * Calls back at intervals until the returned function is called. It rests while the peer is idle or closed,
 * so that a program whose `join` failed can still exit.
 */
export function repeat(peer: Peer, intervalMs: () => number, callback: () => void): () => void {
  let cancelTimer: (() => void) | undefined;
  const run = () => {
    cancelTimer = peer.clock.after(intervalMs(), run);
    callback();
  };
  const rest = () => {
    cancelTimer?.();
    cancelTimer = undefined;
  };
  const followStatus = () => {
    if (peer.status.state === 'idle' || peer.status.state === 'closed') rest();
    else cancelTimer ??= peer.clock.after(0, run);
  };
  const stopListening = peer.on('status', followStatus);
  followStatus();
  return () => {
    rest();
    stopListening();
  };
}

export function isOnline(peer: Peer): boolean {
  return peer.status.state === 'online';
}

/** Whether the id is ours or a listed user's. */
export function isPresent(peer: Peer, id: string): boolean {
  return id === peer.id || peer.users.some((user) => user.id === id);
}

/** Four bytes that stand for an id where a beacon has no room for it. */
export function tagOf(id: string): number {
  return crc32.str(id) >>> 0;
}

export function ownUser({ id, name }: Peer): User {
  return { id, name };
}
