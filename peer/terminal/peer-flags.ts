import { type Command, Option } from 'commander';
import { type LinkName, PROFILES } from '../../protocol/limits.ts';
import type { PeerOptions } from '../types.ts';

export type RoomFlags = Pick<PeerOptions, 'url' | 'room' | 'link' | 'profile' | 'account' | 'contact'>;
export type PeerFlags = RoomFlags & { name?: string };

const LINKS: LinkName[] = ['lanes', 'classic'];
const ANIMALS = ['otter', 'heron', 'lynx', 'gecko', 'panda', 'robin', 'tapir', 'koala', 'finch', 'moose'];

const lowerCase = (option: Option): Option => {
  const check = option.parseArg;
  return option.argParser((value, previous) => check?.(value.trim().toLowerCase(), previous));
};

export function withRoomFlags(command: Command): Command {
  return command
    .option('--url <url>', 'the cloud server (default: ws://127.0.0.1:9080)')
    .option('--room <id>', "a project's id or address (default: 1 on lanes, 2 on classic)")
    .addOption(lowerCase(new Option('--link <link>', "the room's link (default: lanes)").choices(LINKS)))
    .addOption(
      lowerCase(new Option('--profile <profile>', 'the limits to keep to').choices(Object.keys(PROFILES))),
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
