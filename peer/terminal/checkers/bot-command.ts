import { autoplayCheckers, type CheckersMatch, checkersBot, checkersLobby } from '../../games/index.ts';
import { aborted } from '../interruption.ts';
import type { PeerFlags } from '../peer-flags.ts';
import { oneLine } from '../plain-text.ts';
import { peerFromFlags, placeOf, runSession, tell, tellStatus } from '../session.ts';
import { until } from '../until.ts';
import { narrate } from './narrate.ts';

export interface CheckersFlags {
  invite?: string;
  turn?: number;
}

/** Prints its games instead of drawing them, so that it can run in the background. */
export function playAsBot(flags: PeerFlags & CheckersFlags): Promise<void> {
  const peer = peerFromFlags(flags);
  const matches = new Set<CheckersMatch>();
  const onMatch = (match: CheckersMatch) => {
    matches.add(match);
    void until(match, ({ phase }) => phase === 'closed').then(() => matches.delete(match));
    narrate(match, (line) => process.stdout.write(oneLine(line)));
  };
  tellStatus(peer);
  return runSession(
    peer,
    async (stop) => {
      if (flags.invite === undefined) {
        checkersBot(peer, { onMatch });
        await peer.join();
        tell(`Waiting for invitations as ${peer.name} in ${placeOf(peer)}.`);
        return aborted(stop);
      }
      await peer.join();
      const match = await checkersLobby(peer).invite(flags.invite, {
        signal: stop,
        turnMs: flags.turn && flags.turn * 1000,
      });
      onMatch(match);
      autoplayCheckers(match);
      await until(match, ({ phase, sending }) => (phase === 'over' && !sending) || phase === 'closed');
    },
    () => Promise.all([...matches].map((match) => match.leave())),
  );
}
