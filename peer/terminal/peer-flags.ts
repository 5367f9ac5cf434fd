import type { Command } from 'commander';
import type { PeerOptions } from '../client/types.ts';
import { between } from './number-flags.ts';

export type RoomFlags = Pick<PeerOptions, 'url' | 'room' | 'link' | 'profile' | 'account' | 'contact'>;
export type PeerFlags = RoomFlags & { name?: string; grace?: number; resumeKey?: string };

const ANIMALS = ['otter', 'heron', 'lynx', 'gecko', 'panda', 'robin', 'tapir', 'koala', 'finch', 'moose'];

export function withRoomFlags(command: Command): Command {
  return command
    .option('--url <url>', 'the cloud server (default: ws://127.0.0.1:9080)')
    .option(
      '--room <id>',
      "a project's id or address (default: 1 on lanes, 2 on classic; Scratch and TurboWarp need one)",
    )
    .option('--link <link>', 'lanes or classic (default: lanes)')
    .option(
      '--profile <profile>',
      'scratch or turbowarp: the limits to keep to (default: what the server is known to allow)',
    )
    .option('--account <user>', 'the user to give the server, apart from the name that peers see')
    .option('--contact <address>', "how the server's owner can reach you; TurboWarp requires it")
    .addHelpText('after', '\nSet CLOUDPOST_SECRET to use a private room.');
}

export function withPeerFlags(command: Command): Command {
  return withRoomFlags(
    command
      .option('--name <name>', 'what others see (default: a random one, like otter42)')
      .option(
        '--grace <seconds>',
        'how long to wait for a user who stops answering (default: 60)',
        between(0, 86_400),
      )
      .option('--resume-key <text>', 'a later run with the same text takes the place of this one, seats too'),
  );
}

/** The secret is no flag, since other users of a machine can read a process's arguments. */
export function roomOptions({ url, room, link, profile, account, contact }: RoomFlags) {
  return { url, room, link, profile, account, contact, secret: process.env.CLOUDPOST_SECRET };
}

export function peerOptions(flags: PeerFlags): PeerOptions {
  const { name = randomName(), grace, resumeKey } = flags;
  return { ...roomOptions(flags), name, resumeKey, graceMs: grace && grace * 1000 };
}

/** Not the login name: the cloud is public, and two terminals of one user need different names. */
export function randomName(): string {
  const below = (limit: number) => Math.floor(Math.random() * limit);
  return `${ANIMALS[below(ANIMALS.length)]}${10 + below(90)}`;
}
