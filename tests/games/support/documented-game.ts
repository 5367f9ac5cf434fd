import { readFileSync } from 'node:fs';
import { refuse, turnTimers } from '../../../peer/games/index.ts';

const page = readFileSync(new URL('../../../docs/games.md', import.meta.url), 'utf8');

/** The first program on the page. */
export const documentedProgram = /```js\r?\n(.*?)```/s.exec(page)?.[1] ?? '';

const rulesCode = documentedProgram.slice(
  documentedProgram.indexOf('const timers'),
  documentedProgram.indexOf('const peer'),
);
export const matchesRules = new Function('refuse', 'turnTimers', `${rulesCode} return rules;`)(
  refuse,
  turnTimers,
);
