import type { Command } from 'commander';
import type { EmbedCloud } from '../../../common/embedding.ts';
import { wholeBetween } from '../../terminal/number-flags.ts';
import { PLAYERS } from './players.ts';

export function addPlayCommand(program: Command, embedCloud: EmbedCloud): void {
  program
    .command('play')
    .description('try a Scratch project with several players, side by side in one page')
    .argument('[file]', "an .sb3 file (default: the kit's class game)")
    .option('--players <n>', 'how many to begin with', wholeBetween(1, PLAYERS.length), 4)
    .option('-p, --port <port>', 'port, or 0 for any (default: 9080 if it is free)', wholeBetween(0, 65535))
    .option('--no-open', 'only print the address, and open no browser')
    .action(async (file, flags) => (await import('./play.ts')).play(file, flags, embedCloud));
}
