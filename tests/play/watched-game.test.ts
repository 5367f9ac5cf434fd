import { pbkdf2 } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WatchedGame } from '../../peer/scratch/play/watched-game.ts';
import { tempFolder } from '../terminal/temp-folder.ts';
import { plainProject } from './plain-project.ts';

const PATIENCE = { timeout: 10_000 };
const NODE_BACKGROUND_THREADS = 4;

/** As on a busy machine, where a look at a file in the background comes late. */
function watchOnBusyMachine() {
  const file = join(tempFolder(), 'game.sb3');
  writeFileSync(file, plainProject());
  for (let thread = 0; thread < NODE_BACKGROUND_THREADS; thread++)
    pbkdf2('busy', 'work', 200_000, 32, 'sha256', () => {});
  const watched = new WatchedGame(file);
  onTestFinished(() => watched.close());
  return { file, watched };
}

test('a save just after the first reading is noticed', async () => {
  const { file, watched } = watchOnBusyMachine();
  writeFileSync(file, plainProject().subarray(0, 100));
  await expect.poll(() => watched.problem, PATIENCE).toMatch('cut short');
});

test('a file that is gone is named, and followed when it is back', async () => {
  const { file, watched } = watchOnBusyMachine();
  rmSync(file);
  await expect.poll(() => watched.problem, PATIENCE).toMatch('game.sb3');
  writeFileSync(file, plainProject(2));
  await expect.poll(() => watched.problem, PATIENCE).toBeUndefined();
  expect(Buffer.from(watched.game.bytes)).toEqual(Buffer.from(plainProject(2)));
});
