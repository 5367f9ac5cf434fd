// Loaded for every `cloudpost` command, so all that is heavy is imported inside the actions.
import { type Command, Option } from 'commander';
import type { ProjectPlayer } from '../common/embedding.ts';
import { PROFILES } from './core/profiles.ts';
import { faultOptions, limitOptions, listParser, parseOrigin, parsePort, parseRoom } from './flags.ts';

function addStoreOptions(command: Command): Command {
  return command
    .option('--data <dir>', 'folder that keeps the variables (default: your own data folder)')
    .addOption(
      new Option(
        '--store <url>',
        'keep them in Redis or Valkey, shared between servers (env: CLOUDPOST_STORE)',
      ).conflicts('data'),
    );
}

function addServe(program: Command, loadPlayer: () => Promise<ProjectPlayer>): void {
  const serve = program
    .command('serve')
    .description('run a cloud variable server')
    .addOption(
      new Option('--profile <name>', 'imitate a real cloud, or "host" for full speed')
        .choices(Object.keys(PROFILES))
        .default('scratch'),
    )
    .addOption(
      new Option('-p, --port <port>', 'port, 0 for any, or the path of a Unix socket')
        .env('PORT')
        .argParser(parsePort)
        .default(9080),
    )
    .option('--host <address>', 'address to listen on; 0.0.0.0 lets other machines in', '127.0.0.1')
    // A packaged game does not pace its writes, so Scratch's limits would thin them out and delay them.
    .addOption(
      new Option(
        '--static <path>',
        'also serve a game: an .sb3, a packaged page, or a folder of them; the default profile becomes "host"',
      ).implies({
        profile: 'host',
      }),
    );
  addStoreOptions(serve)
    .addOption(new Option('--memory', 'keep nothing when the server stops').conflicts(['data', 'store']))
    .option('--trust-proxy', "take clients' addresses from X-Forwarded-For (env: TRUST_PROXY=true)")
    .option('--allow-room <ids>', 'accept only these rooms', listParser(parseRoom))
    .option('--allow-origin <sites>', 'accept only pages from these sites', listParser(parseOrigin))
    .addOption(
      new Option('--log-level <level>', 'least that is logged')
        .choices(['info', 'warn', 'error', 'silent'])
        .default('info'),
    )
    .addOption(
      new Option('--log-format <format>', '(default: text on a terminal, otherwise json)').choices([
        'text',
        'json',
      ]),
    )
    .action(async (flags) => (await import('./serve/serve.ts')).serve(flags, loadPlayer));
  for (const option of faultOptions())
    serve.addOption(option.helpGroup('Faults (a chance is 0 to 1, or a percentage):'));
  for (const option of limitOptions())
    serve.addOption(option.helpGroup('Limits (the profile sets their defaults):'));
}

function addRoom(program: Command): void {
  const room = program.command('room').description("export, import or clear a room of this machine's server");
  const load = () => import('./room-commands/room-commands.ts');
  const add = (name: string, description: string) =>
    addStoreOptions(
      room.command(name).description(description).argument('<room>', "the project's id", parseRoom),
    );
  const noBackup = new Option('--no-backup', "keep no copy of the room's old variables");
  add('export', "write a room's variables as JSON")
    .argument('[file]', 'where to write (default: standard output)')
    .option('--force', 'replace the file, whatever it holds')
    .action(async (id, file, flags) => (await load()).exportRoom(id, file, flags));
  add('import', "replace a room's variables with those in a JSON file")
    .argument('<file>', 'an exported room, or - for standard input')
    .option('--force', 'take a file that was exported from another room')
    .addOption(noBackup)
    .action(async (id, file, flags) => (await load()).importRoom(id, file, flags));
  add('clear', "delete all of a room's variables")
    .addOption(noBackup)
    .action(async (id, flags) => (await load()).clearRoom(id, flags));
}

export function addServerCommands(program: Command, loadPlayer: () => Promise<ProjectPlayer>): void {
  addServe(program, loadPlayer);
  addRoom(program);
}
