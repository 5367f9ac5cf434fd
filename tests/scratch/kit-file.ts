import { readFileSync } from 'node:fs';
import { KIT_FOLDER, type KitFile } from '../../peer/scratch/kit-files.ts';

/** One of the built files, as they ship. */
export const kitFile = (file: KitFile) =>
  readFileSync(new URL(`../../${KIT_FOLDER}/${file}`, import.meta.url));
