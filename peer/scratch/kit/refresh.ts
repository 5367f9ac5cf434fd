// Copies the built kit to kit/, and draws the guide's blocks: in the repository, or under the folder given.
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KIT_FILES, KIT_FOLDER } from '../kit-files.ts';
import { draw } from './lessons/draw.ts';
import { PICTURES } from './lessons/pictures.ts';

const root = process.argv[2] ?? '.';

const downloads = join(root, 'kit');
mkdirSync(downloads, { recursive: true });
for (const file of KIT_FILES) copyFileSync(join(KIT_FOLDER, file), join(downloads, file));

const pictures = join(root, 'docs/images/blocks');
rmSync(pictures, { recursive: true, force: true });
mkdirSync(pictures, { recursive: true });
for (const [name, scripts] of Object.entries(PICTURES))
  writeFileSync(join(pictures, `${name}.svg`), draw(scripts));
