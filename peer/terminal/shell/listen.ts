import { checkWritable, fileError, replaceFileWithBackup } from '../../../common/files.ts';
import type { Data, PeerEvents } from '../../client/types.ts';
import type { PeerFlags } from '../peer-flags.ts';
import { jsonLine } from '../plain-text.ts';
import { peerFromFlags, placeOf, runSession, tell, tellStatus } from '../session.ts';

export type ListenFlags = PeerFlags & { output?: string; count?: number };

export function listen(flags: ListenFlags): Promise<void> {
  const peer = peerFromFlags(flags);
  let { output, count = Infinity } = flags;
  if (output !== undefined) checkOutput(output);
  tellStatus(peer);

  /** Returns whether to go on. What arrives during the goodbye has been confirmed, so it is printed too. */
  function take({ from, data }: PeerEvents['message']): boolean {
    const path = output;
    if (path === undefined || !(data instanceof Uint8Array)) {
      if (path !== undefined)
        tell(`That is no file, so it is not saved. Send one with --file PATH, or --file -.`);
      process.stdout.write(jsonLine({ from, ...fieldsOf(data) }));
      return --count > 0;
    }
    output = undefined;
    let backup: string | undefined;
    try {
      backup = replaceFileWithBackup(path, data);
    } catch (error) {
      // The sender has been told that it arrived, so this is its last chance to be kept.
      process.stdout.write(jsonLine({ from, ...fieldsOf(data) }));
      throw fileError('write', path, error);
    }
    process.stdout.write(jsonLine({ from, saved: path, byteCount: data.length, backup }));
    if (backup) tell(`Kept the old ${path} as ${backup}.`);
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

function fieldsOf(data: Data) {
  if (data instanceof Uint8Array) return { kind: 'bytes', data: Buffer.from(data).toString('base64') };
  return { kind: typeof data === 'string' ? 'text' : 'json', data };
}

/** Fails before anyone spends minutes sending, and leaves an existing file alone until then. */
function checkOutput(path: string): void {
  try {
    checkWritable(path);
  } catch (error) {
    throw fileError('write', path, error);
  }
}
