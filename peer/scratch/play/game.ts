import { basename, extname } from 'node:path';
import { readProject } from '../project-file.ts';

/** What a page needs to know of a project. */
export interface Game {
  title: string;
  bytes: Buffer;
  usesMusic: boolean;
}

/** Throws one line that says why, if the file is no project. */
export function readGame(file: string): Game {
  const { bytes, project } = readProject(file);
  const usesMusic = project.targets.some(({ blocks }) =>
    Object.values(blocks).some((block) => 'opcode' in block && block.opcode.startsWith('music_')),
  );
  return { title: basename(file, extname(file)), bytes, usesMusic };
}
