import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileError, holdsExactly, replaceFile } from '../../common/files.ts';
import { KIT_FILES, KIT_FOLDER, type KitFile } from './kit-files.ts';

const kitFolder = join(dirname(createRequire(import.meta.url).resolve('cloudpost/package.json')), KIT_FOLDER);

export function kitPath(file: KitFile): string {
  return join(kitFolder, file);
}

/** Prints each path. A file that differs may be someone's own game, so only `force` replaces it. */
export function copyKit({ out, force = false }: { out: string; force?: boolean }): void {
  const kept: string[] = [];
  try {
    mkdirSync(out, { recursive: true });
    for (const file of KIT_FILES) {
      const [bytes, path] = [readFileSync(kitPath(file)), join(out, file)];
      if (force || !existsSync(path)) replaceFile(path, bytes);
      if (holdsExactly(path, bytes)) console.log(path);
      else kept.push(file);
    }
  } catch (error) {
    throw fileError('write the kit to', `"${out}"`, error);
  }
  if (kept.length > 0) {
    throw new Error(
      `Kept your own ${kept.join(', ')} in "${out}". For the kit's version, choose another --out, or add --force to replace yours.`,
    );
  }
}
