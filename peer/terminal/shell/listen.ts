import { checkWritable, replaceFileWithBackup, writing } from '../../../common/files.ts';
import { print } from '../../../common/standard-output.ts';
import type { Contents } from '../../../protocol/observer/contents.ts';
import type { User } from '../../../protocol/user.ts';
import type { PeerEvents } from '../../client/types.ts';
import { fieldsOf } from '../message-fields.ts';
import type { PeerFlags } from '../peer-flags.ts';
import { jsonLine } from '../plain-text.ts';
import { peerFromFlags, placeOf, runSession, tell, tellStatus } from '../session.ts';

export type ListenFlags = PeerFlags & { output?: string; count?: number };

export function listen(flags: ListenFlags): Promise<void> {
  const peer = peerFromFlags(flags, { listens: true });
  const { output } = flags;
  let { count = Infinity } = flags;
  // Fails before anyone spends minutes sending.
  if (output !== undefined) writing(output, checkWritable);
  tellStatus(peer);

  function save(path: string, from: User, bytes: Uint8Array): void {
    const backup = writing(path, () => replaceFileWithBackup(path, bytes));
    if (backup) tell(`Kept the old ${path} as ${backup}.`);
    // Not waited for: the file is saved, whatever becomes of this line.
    process.stdout.write(jsonLine({ from, saved: path, byteCount: bytes.length, backup }));
  }

  /** Resolves, with whether to go on, once the message has left this process. Only then is it confirmed. */
  async function handOn({ from, data }: PeerEvents['message'], fields: Contents): Promise<boolean> {
    if (output !== undefined && data instanceof Uint8Array) {
      save(output, from, data);
      return false;
    }
    if (output !== undefined)
      tell('That is no file, so it is not saved. Send one with --file PATH, or --file -.');
    await print(jsonLine({ from, ...fields }));
    return output !== undefined || --count > 0;
  }

  let stopReceiving = () => {};
  const receiveAll = () =>
    new Promise<void>((resolve, reject) => {
      stopReceiving = peer.receive(async (message) => {
        // A failure here refuses the one message. Any later one is our output's, and ends the command.
        const fields = fieldsOf(message.data);
        try {
          if (await handOn(message, fields)) return;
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
