import { checkWritable, replaceFileWithBackup } from '../../../common/files.ts';
import type { PeerEvents } from '../../client/types.ts';
import type { PeerFlags } from '../peer-flags.ts';
import { jsonLine } from '../plain-text.ts';
import { peerFromFlags, placeOf, runSession, tell, tellStatus } from '../session.ts';
import { fieldsOf, print, writing } from './output.ts';

export type ListenFlags = PeerFlags & { output?: string; count?: number };

export function listen(flags: ListenFlags): Promise<void> {
  const peer = peerFromFlags(flags, { listens: true });
  const { output } = flags;
  let { count = Infinity } = flags;
  // Fails before anyone spends minutes sending.
  if (output !== undefined) writing(output, checkWritable);
  tellStatus(peer);

  /** Resolves, with whether to go on, once the message has left this process. Only then is it confirmed. */
  async function handOn({ from, data }: PeerEvents['message']): Promise<boolean> {
    if (output === undefined || !(data instanceof Uint8Array)) {
      if (output !== undefined)
        tell('That is no file, so it is not saved. Send one with --file PATH, or --file -.');
      await print(jsonLine({ from, ...fieldsOf(data) }));
      return output !== undefined || --count > 0;
    }
    const backup = writing(output, (path) => replaceFileWithBackup(path, data));
    if (backup) tell(`Kept the old ${output} as ${backup}.`);
    // Not waited for: the file is saved, whatever becomes of this line.
    process.stdout.write(jsonLine({ from, saved: output, byteCount: data.length, backup }));
    return false;
  }

  let stopReceiving = () => {};
  const receiveAll = () =>
    new Promise<void>((resolve, reject) => {
      stopReceiving = peer.receive(async (message) => {
        try {
          if (await handOn(message)) return;
        } catch (error) {
          stopReceiving();
          reject(error);
          throw error;
        }
        stopReceiving();
        resolve();
      });
    });
  const join = async () => {
    await peer.join();
    tell(`Listening as ${peer.name} in ${placeOf(peer)}.`);
  };
  return runSession(
    peer,
    () => Promise.all([receiveAll(), join()]),
    async () => stopReceiving(),
  );
}
