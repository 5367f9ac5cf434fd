import { addAbortSignal } from 'node:stream';
import { fieldsOf } from '../message-fields.ts';
import type { PeerFlags } from '../peer-flags.ts';
import { counted } from '../plain-text.ts';
import { peerFromFlags, runSession, tellStatus } from '../session.ts';
import { Input } from './input.ts';
import { OpenRequests } from './open-requests.ts';
import { Reporter } from './reporter.ts';

export type PipeFlags = PeerFlags & { handle?: string[] };

export function pipe(flags: PipeFlags): Promise<void> {
  const peer = peerFromFlags(flags, { listens: true });
  let fail: (error: unknown) => void;
  const outputFailure = new Promise<never>((_, reject) => (fail = reject));
  const reporter = new Reporter(peer, (error) => fail(error));
  const requests = new OpenRequests(peer, flags.handle ?? [], reporter);
  const input = new Input(peer, reporter, requests);
  const stopReceiving = peer.receive(({ from, data }) =>
    reporter.report({ type: 'message', from, ...fieldsOf(data) }),
  );
  const ending = new AbortController();
  tellStatus(peer);

  async function run(): Promise<void> {
    await peer.join();
    // Not waited for: a reader may begin only when it has written everything.
    void reporter.report({ type: 'ready', user: { id: peer.id, name: peer.name } });
    await input.read(addAbortSignal(ending.signal, process.stdin));
    stopReceiving();
    // Answers may still be on their way, and like any send they fail by themselves if they stall.
    await peer.close({ drainMs: Infinity, signal: ending.signal });
    await reporter.flush();
    if (input.failedLines > 0) {
      throw new Error(`${counted(input.failedLines, 'line')} failed. The error lines of the output say why.`);
    }
  }

  return runSession(
    peer,
    () => Promise.race([run(), outputFailure]),
    async () => {
      ending.abort();
      stopReceiving();
      requests.stop();
    },
  );
}
