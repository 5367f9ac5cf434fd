import type { Peer } from '../client/types.ts';
import { createPeer } from '../index.ts';
import { aborted, untilInterrupted } from './interruption.ts';
import { type PeerFlags, peerOptions } from './peer-flags.ts';
import { oneLine } from './plain-text.ts';

/** Someone who has pressed Ctrl-C will not wait long for unconfirmed messages. */
const QUIT_DRAIN_MS = 1000;
const LEAVE_GAMES_MS = 2000;

/** A command confirms no message unless it says that it listens. */
export function peerFromFlags(flags: PeerFlags, { listens = false } = {}): Peer {
  return createPeer({ ...peerOptions(flags), listens });
}

/** Rejects if the peer closes by itself, as when the server refuses it for good. */
export function failureOf(peer: Peer): Promise<never> {
  return new Promise((_, reject) => {
    peer.on('status', ({ state, error }) => state === 'closed' && error && reject(error));
  });
}

/** Runs a peer's command until it ends or is interrupted. Either way, it tidies up and says goodbye. */
export function runSession(
  peer: Peer,
  run: (stop: AbortSignal) => Promise<unknown>,
  tidy: () => Promise<unknown> = async () => {},
): Promise<void> {
  return untilInterrupted(async (stop) => {
    try {
      await Promise.race([run(stop), failureOf(peer), aborted(stop)]);
    } finally {
      await sayGoodbye(peer, tidy());
    }
  });
}

export async function sayGoodbye(peer: Peer, leavingGames?: Promise<unknown>): Promise<void> {
  await Promise.race([leavingGames, aborted(AbortSignal.timeout(LEAVE_GAMES_MS))]);
  await peer.close({ drainMs: QUIT_DRAIN_MS });
}

/** For people, on standard error, so that standard output holds only results. */
export function tell(text: string): void {
  process.stderr.write(oneLine(text));
}

/** Tells of a lost connection and of the library's notices, each once. */
export function tellStatus(peer: Peer): void {
  let last = peer.status;
  peer.on('status', (status) => {
    if (status.notice && status.notice !== last.notice) tell(status.notice);
    if (status.state === 'reconnecting' && last.state === 'online') tell('Lost the server. Reconnecting…');
    if (status.state === 'online' && last.state === 'reconnecting') tell('Connected again.');
    last = status;
  });
}

export function placeOf({ room, link, url }: Pick<Peer, 'room' | 'link' | 'url'>): string {
  return `room ${room} (${link}) at ${url}`;
}
