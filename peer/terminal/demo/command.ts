import { basename, relative } from 'node:path';
import type { LinkName } from '../../../protocol/limits.ts';
import { createPeer } from '../../index.ts';
import { untilInterrupted } from '../interruption.ts';
import { randomName } from '../peer-flags.ts';
import { Redraws } from '../ui/screen.ts';
import { show } from '../ui/show.tsx';
import { type StartCloud, startOnAnyPort } from './cloud.ts';
import { DemoRoom } from './demo-room.ts';
import { DemoScreen } from './demo-screen.tsx';

export function demo(startCloud: StartCloud, { name = randomName() }: { name?: string }): Promise<void> {
  return untilInterrupted(async (stop) => {
    const cloud = await startOnAnyPort(startCloud);
    const redraws = new Redraws();
    const roomOn = (link: LinkName) =>
      new DemoRoom((each) => createPeer({ url: cloud.url, link, name: each }), name, redraws);
    const rooms = { classic: roomOn('classic'), lanes: roomOn('lanes') };
    const both = Object.values(rooms);
    try {
      const props = { screen: new DemoScreen(rooms, program()), redraws, clock: rooms.classic.you.clock };
      await show(props, stop, Promise.all(both.map((room) => room.join())));
    } finally {
      // The cloud goes first, so that nobody queues for the lock to say goodbye to a room that is ending.
      await cloud.close();
      await Promise.all(
        both.flatMap(({ you, bots }) => [you, ...bots]).map((peer) => peer.close({ drainMs: 0 })),
      );
    }
  });
}

/** What starts this same program in another terminal, in this folder. */
function program(): string {
  const script = process.argv[1] ?? '';
  if (process.env.npm_command) return 'npx cloudpost';
  return basename(script) === 'cloudpost' ? 'cloudpost' : `node ${relative('.', script)}`;
}
