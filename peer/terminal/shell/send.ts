import { CloudpostError } from '../../../protocol/errors.ts';
import { serviceAt } from '../../client/address.ts';
import type { Data } from '../../client/types.ts';
import { PHRASES } from '../../games/phrases.ts';
import type { PeerFlags } from '../peer-flags.ts';
import { phraseIn } from '../phrase-in.ts';
import { duration } from '../plain-text.ts';
import { peerFromFlags, runSession, tell, tellStatus } from '../session.ts';
import { readMessage, type SourceFlags } from './message-source.ts';
import { progressBar } from './progress-bar.ts';

export type SendFlags = PeerFlags & SourceFlags & { timeout?: number };

export async function send(to: string, text: string | undefined, flags: SendFlags): Promise<void> {
  const peer = peerFromFlags(flags);
  const data = allowedOn(peer.url, await readMessage(text, flags));
  const progress = progressBar(peer, process.stderr);
  tellStatus(peer);
  await runSession(peer, async (stop) => {
    await peer.join();
    const startMs = peer.clock.now();
    let name = to;
    let recipientId: string | undefined;
    peer.on('leave', ({ user }) => {
      if (user.id !== recipientId || !peer.away.includes(user)) return;
      progress.clear();
      tell(
        `${name} has stopped answering. Waiting up to ${Math.round(peer.graceMs / 1000)} s for them to come back…`,
      );
    });
    await peer
      .send(to, data, {
        signal: stop,
        timeoutMs: flags.timeout && flags.timeout * 1000,
        onProgress: (report) => {
          ({ name, id: recipientId } = report.to);
          progress.update(report);
        },
      })
      .catch(withDelivery)
      .finally(progress.clear);
    if (process.stderr.isTTY) tell(`Confirmed by ${name} in ${duration(peer.clock.now() - startMs)}.`);
  });
}

/** Scratch's own server bans chat, so only the fixed phrases go there. */
export function allowedOn(url: string, data: Data): Data {
  if (serviceAt(url) !== 'scratch') return data;
  const phrase = phraseIn(data);
  if (phrase) return phrase;
  const choices = PHRASES.map((choice) => `"${choice}"`).join(', ');
  throw new Error(`Scratch's rules ban chat, so its server takes only these phrases: ${choices}.`);
}

function withDelivery(error: unknown): never {
  if (!(error instanceof CloudpostError) || error.delivery !== 'unknown') throw error;
  throw new Error(`${error.message} It may have arrived all the same.`, { cause: error });
}
