import { onTestFinished } from 'vitest';
import { startCloudServer } from '../../cloud-server/index.ts';
import { createPeer } from '../../peer/index.ts';
import { runCli, startCli } from '../support/cli.ts';

/** A real cloud, and ways to put commands and library peers in its default room. */
export async function localRoom(options = {}) {
  const cloud = await startCloudServer({ port: 0, ...options });
  onTestFinished(() => cloud.close());
  const start = (args: string[], env?) => startCli([...args, '--url', cloud.url], env);
  return {
    cloud,
    start,
    run: (args: string[], env?) => runCli([...args, '--url', cloud.url], env),
    async listener(args: string[] = [], env?) {
      const bob = start(['listen', '--name', 'bob', ...args], env);
      await bob.printed(/Listening as bob/, 'stderr');
      return bob;
    },
    async peer(name: string, peerOptions = {}) {
      const peer = createPeer({ url: cloud.url, name, ...peerOptions });
      onTestFinished(() => peer.close({ drainMs: 0 }));
      await peer.join();
      return peer;
    },
  };
}

export const jsonLines = (text: string) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

export const nextEvent = (peer, name) => new Promise((resolve) => peer.on(name, resolve));
