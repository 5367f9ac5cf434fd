import { statSync } from 'node:fs';
import { format, parse } from 'node:path';
import { fileError, holdsData, holdsExactly, replaceFile } from '../../../common/files.ts';
import { oneLine } from '../../terminal/plain-text.ts';
import type { Files } from '../kit/language/assets.ts';
import { FIXED_TIME } from '../kit/language/project.ts';
import { type ProjectFile, readProject } from '../project-file.ts';
import { addCloudpost, type Choices } from './add.ts';
import { report } from './report.ts';

export interface AddFlags extends Choices {
  out?: string;
  force?: boolean;
}

/** Returns what to tell the author. */
export function addToFile(
  path: string,
  { out = nameAfter(path), force = false, ...choices }: AddFlags,
): string {
  const file = readProject(path);
  const outcome = addCloudpost(file.project, choices);
  const bytes = repack(file, outcome.files);
  try {
    checkOut(path, out, bytes, force);
    replaceFile(out, bytes);
  } catch (error) {
    throw fileError('write', `"${out}"`, error);
  }
  return report(file, outcome, out).map(oneLine).join('');
}

/** `game.sb3` gives `game-multiplayer.sb3`, which gives `game-multiplayer-2.sb3`. PenguinMod's keep their `.pmp`. */
export function nameAfter(path: string): string {
  const { dir, name, ext } = parse(path);
  const [, stem, number = 1] = /^(.*)-multiplayer(?:-(\d+))?$/.exec(name) ?? [];
  const next = stem === undefined ? `${name}-multiplayer` : `${stem}-multiplayer-${Number(number) + 1}`;
  return format({ dir, name: next, ext: ext.toLowerCase() === '.pmp' ? ext : '.sb3' });
}

function checkOut(path: string, out: string, bytes: Buffer, force: boolean): void {
  if (!holdsData(out)) return;
  const [input, output] = [statSync(path, { bigint: true }), statSync(out, { bigint: true })];
  if (input.dev === output.dev && input.ino === output.ino) {
    throw new Error('it is your own project, which add never changes. Choose another --out.');
  }
  if (!force && !holdsExactly(out, bytes)) {
    throw new Error('it already exists. Choose another --out, or add --force to replace it.');
  }
}

/** The author's costumes and sounds are copied as they are, still compressed. */
function repack({ zip, json, project }: ProjectFile, files: Files): Buffer {
  const text = JSON.stringify(project);
  const folder = json.entryName.slice(0, -json.name.length);
  json.setData(Buffer.from(text));
  for (const [name, bytes] of Object.entries(files)) {
    if (zip.getEntry(folder + name) || !text.includes(name)) continue;
    zip.addFile(folder + name, Buffer.from(bytes)).header.time = FIXED_TIME;
  }
  return zip.toBuffer();
}
