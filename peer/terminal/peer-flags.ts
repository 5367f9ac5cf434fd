import type { Command } from 'commander';
import type { PeerOptions } from '../client/types.ts';

export type RoomFlags = Pick<PeerOptions, 'url' | 'room' | 'link' | 'profile' | 'account' | 'contact'>;
export type PeerFlags = RoomFlags & { name?: string };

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
      "scratch or turbowarp: the limits to keep to (default: by the server's address)",
    )
    .option('--account <user>', 'the user to give the server, apart from the name that peers see')
    .option('--contact <address>', "how the server's owner can reach you; TurboWarp requires it")
    .addHelpText('after', '\nSet CLOUDPOST_SECRET to use a private room.');
}

export function withPeerFlags(command: Command): Command {
  return withRoomFlags(
    command.option('--name <name>', 'what others see (default: a random one, like otter42)'),
  );
}

/** The secret is no flag, since other users of a machine can read a process's arguments. */
export function roomOptions({ url, room, link, profile, account, contact }: RoomFlags) {
  return { url, room, link, profile, account, contact, secret: process.env.CLOUDPOST_SECRET };
}

export function peerOptions(flags: PeerFlags): PeerOptions {
  return { ...roomOptions(flags), name: flags.name ?? randomName() };
}

/** Not the login name: the cloud is public, and two terminals of one user need different names. */
export function randomName(): string {
  const below = (limit: number) => Math.floor(Math.random() * limit);
  return `${ANIMALS[below(ANIMALS.length)]}${10 + below(90)}`;
}
