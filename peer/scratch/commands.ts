import type { Command } from 'commander';
import type { EmbedCloud } from '../../common/embedding.ts';
import { addAddCommand } from './add/command.ts';
import { addPlayCommand } from './play/command.ts';

export function addScratchCommands(program: Command, embedCloud: EmbedCloud): void {
  addAddCommand(program);
  addPlayCommand(program, embedCloud);
  program
    .command('scratch-kit')
    .description('write the Scratch projects and the TurboWarp extension')
    .option('--out <folder>', 'where to put them', 'scratch-kit')
    .option('--force', 'replace files that differ, losing any changes made to them')
    .action(async (flags) => (await import('./copy-kit.ts')).copyKit(flags));
}
