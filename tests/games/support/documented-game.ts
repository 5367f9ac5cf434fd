import { readFileSync } from 'node:fs';
import { refuse, turnTimers } from '../../../peer/games/index.ts';

export function firstBlock(page: string, heading: string) {
  const text = readFileSync(new URL(`../../../docs/${page}`, import.meta.url), 'utf8');
  return /```\w+\r?\n(.*?)```/s.exec(text.slice(text.indexOf(`## ${heading}`)))[1];
}

export const documentedProgram = firstBlock('games.md', 'A new game');

const rulesCode = documentedProgram.slice(
  documentedProgram.indexOf('const timers'),
  documentedProgram.indexOf('const peer'),
);
export const matchesRules = new Function('refuse', 'turnTimers', `${rulesCode} return rules;`)(
  refuse,
  turnTimers,
);
