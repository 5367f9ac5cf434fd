import type { Command } from 'commander';

const PROJECT_NAME = /\.(sb\d?|pmp)$/i;

const words = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(/[\s,]+/).filter(Boolean),
];

export function addAddCommand(program: Command): void {
  program
    .command('add')
    .description('write a multiplayer copy of a Scratch project, or upgrade one')
    .usage('[options] <file>')
    .argument('[file]', 'an .sb3 file, which is never changed')
    .option('--out <file>', 'where to write it (default: NAME-multiplayer.sb3)')
    .option(
      '--sprite <name>',
      'the sprite that gets the blocks (default: the one that the player seems to steer)',
    )
    .option('--moving [sprite]', "show this sprite, moving, on everyone's screen")
    .option('--with <parts>', 'more blocks: everyone, asking, motion, clock, shared, or all', words)
    .option('--trim', 'leave out the parts that the project does not use')
    .option('--force', 'replace the output file if there is one')
    .action(async (file, flags) => {
      // A bare --moving takes the file that follows it for a sprite's name.
      if (file === undefined && PROJECT_NAME.test(flags.moving)) [file, flags.moving] = [flags.moving, true];
      if (file === undefined) throw new Error('Name a project, as in: cloudpost add my-game.sb3');
      const { addToFile } = await import('./add-to-file.ts');
      process.stdout.write(addToFile(file, flags));
    });
}
