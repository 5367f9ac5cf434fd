import { basename, extname } from 'node:path';
import { readProject, type SkimmedProject } from '../project-file.ts';

/** Inside anyone's text, these quotation marks would be escaped. */
const MUSIC_BLOCK = /"opcode"\s*:\s*"music_/;

/** What a page needs to know of a project. */
export interface Summary {
  title: string;
  usesMusic: boolean;
}

export interface Game extends Summary {
  bytes: Buffer;
}

export function summaryOf(file: string, { jsonText }: SkimmedProject): Summary {
  return { title: basename(file, extname(file)), usesMusic: MUSIC_BLOCK.test(jsonText) };
}

/** Throws one line that says why, if the file is no project. */
export function readGame(file: string): Game {
  const project = readProject(file);
  return { ...summaryOf(file, project), bytes: project.bytes };
}
