import { printResult } from '../../../common/standard-output.ts';
import type { PeerFlags } from '../peer-flags.ts';
import { jsonLine } from '../plain-text.ts';
import { peerFromFlags, placeOf, runSession, tell, tellStatus } from '../session.ts';
import { byName } from '../user-label.ts';

export function who(flags: PeerFlags & { json?: boolean }): Promise<void> {
  const peer = peerFromFlags(flags);
  tellStatus(peer);
  return runSession(peer, async () => {
    await peer.join();
    const users = byName(peer.users);
    if (users.length === 0) tell(`Nobody else is in ${placeOf(peer)}.`);
    const lines = users.map(({ id, name }) => (flags.json ? jsonLine({ id, name }) : `${name}\n`));
    await printResult(lines.join(''));
  });
}
