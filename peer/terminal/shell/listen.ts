import { accessSync, constants, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Data, PeerEvents } from '../../client/types.ts';
import { isPhrase } from '../../games/phrases.ts';
import { fileError } from '../file-error.ts';
import type { PeerFlags } from '../peer-flags.ts';
import { jsonLine } from '../plain-text.ts';
import { peerFromFlags, placeOf, runSession, tell, tellStatus } from '../session.ts';

export type ListenFlags = PeerFlags & { output?: string; count?: number };

export function listen(flags: ListenFlags): Promise<void> {
  const peer = peerFromFlags(flags);
  let { output, count = Infinity } = flags;
  if (output !== undefined) checkWritable(output);
  tellStatus(peer);

  /** Returns whether to go on. What arrives during the goodbye has been confirmed, so it is printed too. */
  function take({ from, data }: PeerEvents['message']): boolean {
    const path = output;
    if (path === undefined || !isFile(data)) {
      process.stdout.write(jsonLine({ from, ...fieldsOf(data) }));
      return --count > 0;
    }
    output = undefined;
    try {
      writeFileSync(path, data);
    } catch (error) {
      // The sender has been told that it arrived, so this is its last chance to be kept.
      process.stdout.write(jsonLine({ from, ...fieldsOf(data) }));
      throw fileError('write', path, error);
    }
    process.stdout.write(jsonLine({ from, saved: path, byteCount: Buffer.byteLength(data) }));
    return false;
  }

  return runSession(peer, async () => {
    await peer.join();
    tell(`Listening as ${peer.name} in ${placeOf(peer)}.`);
    await new Promise<void>((resolve, reject) => {
      peer.on('message', (message) => {
        try {
          if (!take(message)) resolve();
        } catch (error) {
          reject(error);
        }
      });
    });
  });
}

/** Piped text counts as a file. A passer-by's "Wazzup!" does not. */
function isFile(data: Data): data is Uint8Array | string {
  return data instanceof Uint8Array || (typeof data === 'string' && !isPhrase(data));
}

function fieldsOf(data: Data) {
  if (data instanceof Uint8Array) return { kind: 'bytes', data: Buffer.from(data).toString('base64') };
  return { kind: typeof data === 'string' ? 'text' : 'json', data };
}

/** Fails before anyone spends minutes sending, and leaves an existing file alone until then. */
function checkWritable(path: string): void {
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory() || /(^|[\\/])$/.test(path)) throw new Error('name a file, not a folder');
    accessSync(existing ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw fileError('write', path, error);
  }
}
