import { type Command, InvalidArgumentError } from 'commander';
import { withPeerFlags } from './peer-flags.ts';

/** Each action imports its own code, so that `--help` and the shell tools never wait for Ink. */
export function addPeerCommands(program: Command): void {
  program.hook('preAction', () => {
    // React's development build is slower, and keeps a record of every frame.
    process.env.NODE_ENV ??= 'production';
  });
  const peerCommand = (name: string, description: string) =>
    withPeerFlags(program.command(name).description(description));
  const screenCommand = (name: string, description: string) =>
    peerCommand(name, description).option('--log <path>', 'where Ctrl-S saves the debug log');

  screenCommand('wazzup', 'see who is here, and send them a "Wazzup!"').action(async (flags) => {
    needTerminal('wazzup', 'In a script, use send and listen.');
    await (await import('./wazzup/command.ts')).wazzup(flags);
  });

  peerCommand('who', 'list who is in a room')
    .option('--json', 'print a JSON line for each user, with their id')
    .action(async (flags) => (await import('./shell/who.ts')).who(flags));

  peerCommand('send', 'send one message; exit 0 means that it was confirmed')
    .argument('<name>', "the recipient's name or id")
    .argument('[text]', 'the message (default: standard input)')
    .option('--file <path>', "send this file's bytes")
    .option('--json', 'parse the message, and send it as a JSON value')
    .option('--timeout <seconds>', 'give up after this long (default: only when progress stops)', seconds)
    .action(async (to, text, flags) => (await import('./shell/send.ts')).send(to, text, flags));

  peerCommand('listen', 'print each message that arrives, as a JSON line')
    .option('--output <path>', 'save the first file that arrives here, and exit')
    .option('--count <number>', 'exit after this many messages', wholeNumber)
    .action(async (flags) => (await import('./shell/listen.ts')).listen(flags));
}

function hasTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY) && process.env.TERM !== 'dumb';
}

function needTerminal(name: string, advice: string): void {
  if (!hasTerminal()) throw new Error(`${name} needs a terminal to draw on. ${advice}`);
}

function seconds(text: string): number {
  if (Number(text) > 0 && Number(text) <= 86_400) return Number(text);
  throw new InvalidArgumentError('Give a number of seconds above 0, up to 86400.');
}

function wholeNumber(text: string): number {
  if (Number.isSafeInteger(Number(text)) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give a whole number above 0.');
}
