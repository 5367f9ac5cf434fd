import type { Command } from 'commander';
import { BOT_NAMES } from './bot-names.ts';
import type { StartCloud } from './demo/cloud.ts';
import { between, wholeBetween } from './number-flags.ts';
import { withPeerFlags, withRoomFlags } from './peer-flags.ts';

/** Each action imports its own code, so that `--help` and the shell tools never wait for Ink. */
export function addPeerCommands(program: Command, startCloud: StartCloud): void {
  program.hook('preAction', () => {
    // React's development build is slower, and keeps a record of every frame.
    process.env.NODE_ENV ??= 'production';
  });
  const peerCommand = (name: string, description: string) =>
    withPeerFlags(program.command(name).description(description));
  const screenCommand = (name: string, description: string) =>
    peerCommand(name, description).option('--log <path>', 'where Ctrl-S saves the debug log');

  program
    .command('demo')
    .description('try it all: a local cloud, some bots, and you')
    .option('--name <name>', 'what others see (default: a random one, like otter42)')
    .action(async (flags) => {
      if (hasTerminal()) await (await import('./demo/command.ts')).demo(startCloud, flags);
      else await (await import('./demo/tour.ts')).tour(startCloud, flags);
    });

  screenCommand('wazzup', 'see who is here, and send them a "Wazzup!"').action(async (flags) => {
    needTerminal('wazzup', 'In a script, use send and listen.');
    await (await import('./wazzup/command.ts')).wazzup(flags);
  });

  screenCommand('checkers', 'play or watch checkers')
    .option('--invite <name>', 'invite this user at once')
    .option(
      '--turn <seconds>',
      'the length of a turn in games that you start (default: 60)',
      wholeBetween(1, 3600),
    )
    .option(
      '--bot',
      'play by itself and print the moves: accept every invitation, or play the one game of --invite',
    )
    .action(async (flags) => {
      if (flags.bot) return (await import('./checkers/bot-command.ts')).playAsBot(flags);
      needTerminal('checkers', 'In a script, add --bot.');
      await (await import('./checkers/command.ts')).checkers(flags);
    });

  screenCommand('buzzer', 'play or watch a quiz with a fair buzzer')
    .option('--bots <number>', 'bring this many bots', wholeBetween(0, BOT_NAMES.length))
    .option('--spectate', 'watch, even if a seat is free')
    .option('--table <name>', 'which of the games in the room (default: main)')
    .action(async (flags) => {
      needTerminal('buzzer', 'Run it without a pipe or a redirection.');
      await (await import('./buzzer/command.ts')).buzzer(flags);
    });

  peerCommand('who', 'list who is in a room')
    .option('--json', 'print a JSON line for each user, with their id')
    .action(async (flags) => (await import('./shell/who.ts')).who(flags));

  peerCommand('send', 'send one message; exit 0 means that it was confirmed')
    .argument('<name>', "the recipient's name or id")
    .argument('[text]', 'the message (default: standard input)')
    .option('--file <path>', "send this file's bytes")
    .option('--json', 'parse the message, and send it as a JSON value')
    .option(
      '--timeout <seconds>',
      'give up after this long (default: only when progress stops)',
      between(0.1, 86_400),
    )
    .action(async (to, text, flags) => (await import('./shell/send.ts')).send(to, text, flags));

  peerCommand('listen', 'print each message that arrives, as a JSON line')
    .option('--output <path>', 'save the first file that arrives here, and exit')
    .option('--count <number>', 'exit after this many messages', wholeBetween(1, 1_000_000_000))
    .action(async (flags) => (await import('./shell/listen.ts')).listen(flags));

  peerCommand('pipe', 'be a peer for a bot in any language: JSON lines in, and JSON lines out')
    .option('--handle <topics...>', 'take requests on these topics')
    .action(async (flags) => (await import('./pipe/command.ts')).pipe(flags));

  withRoomFlags(program.command('watch').description("decode a room's traffic live, and write nothing"))
    .option('--json', 'print each sighting as a JSON line')
    .action(async (flags) => (await import('./shell/watch.ts')).watch(flags));
}

function hasTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY) && process.env.TERM !== 'dumb';
}

function needTerminal(name: string, advice: string): void {
  if (!hasTerminal()) throw new Error(`${name} needs a terminal to draw on. ${advice}`);
}
