import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildExtension } from '../extension/build.ts';
import { KIT_FOLDER, type KitFile } from '../kit-files.ts';
import { packProject } from './language/index.ts';
import { firstGame, STEPS } from './lessons/first-game.ts';
import { coinDash } from './projects/coin-dash/project.ts';
import { starter } from './projects/starter.ts';
import { ticTacToe } from './projects/tic-tac-toe/project.ts';
import { wazzup } from './projects/wazzup.ts';

const folder = process.argv[2] ?? KIT_FOLDER;

const kit: Record<KitFile, Uint8Array | string> = {
  'cloudpost.sb3': packProject(starter),
  'coin-dash.sb3': packProject(coinDash),
  'wazzup.sb3': packProject(wazzup),
  'tic-tac-toe.sb3': packProject(ticTacToe),
  'first-game.sb3': packProject(firstGame([])),
  'first-game-finished.sb3': packProject(firstGame(Object.values(STEPS))),
  'cloudpost-extension.js': await buildExtension(),
};

mkdirSync(folder, { recursive: true });
for (const [name, contents] of Object.entries(kit)) {
  // Tests may be reading the last build.
  const draft = join(folder, `${name}.${process.pid}`);
  writeFileSync(draft, contents);
  renameSync(draft, join(folder, name));
}
