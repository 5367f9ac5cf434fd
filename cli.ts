#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { addServerCommands } from './cloud-server/commands.ts';
import { addScratchCommands } from './peer/scratch/commands.ts';
import { addPeerCommands } from './peer/terminal/commands.ts';
import { messageOf, oneLine } from './peer/terminal/plain-text.ts';

const { version } = createRequire(import.meta.url)('cloudpost/package.json');

/** Scratch saves a new project as "Scratch Project.sb3". */
function withAdvice(error: string): string {
  return error.startsWith('error: too many arguments')
    ? `${error} If something has spaces in it, put it in quotes.`
    : error;
}

const program = new Command('cloudpost')
  .description('Reliable messages between equal peers over Scratch cloud variables.')
  .version(version)
  .configureOutput({ outputError: (text, write) => write(oneLine(withAdvice(text))) });

addPeerCommands(program, async (options) =>
  (await import('./cloud-server/index.ts')).startCloudServer(options),
);
addServerCommands(program, async () => (await import('./peer/scratch/play/classroom.ts')).classroom);
addScratchCommands(program, async (port, createHost) =>
  (await import('./cloud-server/embedded.ts')).embedCloud(port, createHost),
);

// A reader that has gone, as in `cloudpost --help | head -1`, is no reason for a stack trace.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exitCode = 1;
  });
}

try {
  await program.parseAsync();
} catch (error) {
  program.error(`error: ${messageOf(error)}`);
}
