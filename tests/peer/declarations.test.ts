import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

test("the built declarations pass a user's strictest settings", () => {
  const entries = ['peer', 'peer/games', 'simulator'].map((folder) => `dist/${folder}/index.d.ts`);
  const flags = '--ignoreConfig --noEmit --strict --exactOptionalPropertyTypes --module nodenext'.split(' ');
  const tsc = 'node_modules/typescript/bin/tsc';
  const { stdout, status } = spawnSync(process.execPath, [tsc, ...flags, ...entries], { encoding: 'utf8' });
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});
