import type { PeerFlags } from '../peer-flags.ts';
import { failureOf, peerFromFlags, runSession } from '../session.ts';
import { PeerScreen, type TabMaker } from './peer-screen.tsx';
import { Redraws } from './screen.ts';
import { show } from './show.tsx';

export type ScreenFlags = PeerFlags & { log?: string };

/** A whole command: join a room, and show one tab until the user quits. */
export function runTab(flags: ScreenFlags, makeTab: TabMaker, { listens = false } = {}): Promise<void> {
  const peer = peerFromFlags(flags, { listens });
  const redraws = new Redraws();
  const screen = new PeerScreen(peer, redraws, { logPath: flags.log });
  return runSession(
    peer,
    (stop) =>
      show(
        { screen, redraws, clock: peer.clock },
        stop,
        Promise.all([screen.join(makeTab), failureOf(peer)]),
      ),
    () => screen.close(),
  );
}
