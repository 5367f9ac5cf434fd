import { readFileSync } from 'node:fs';
import { KIT_FOLDER, type KitFile } from '../../peer/scratch/kit-files.ts';

const files: Partial<Record<KitFile, Buffer>> = {};

/** One of the built files, as they ship. */
export function kitFile(file: KitFile) {
  files[file] ??= readFileSync(new URL(`../../${KIT_FOLDER}/${file}`, import.meta.url));
  return files[file];
}
