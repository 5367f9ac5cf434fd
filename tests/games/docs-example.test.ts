import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { startCloudServer } from '../../cloud-server/index.ts';
import { documentedProgram } from './support/documented-game.ts';

test('the game in docs/games.md is played to its end by two real processes, which then exit', async () => {
  const cloud = await startCloudServer({ port: 0 });
  onTestFinished(() => cloud.close());

  const run = (name: string) => {
    const args = ['--input-type=module', '--eval', documentedProgram, 'matches.mjs', name, cloud.url];
    // In the package's own folder, its name resolves to its build.
    const running = promisify(execFile)(process.execPath, args, { cwd: new URL('../..', import.meta.url) });
    onTestFinished(() => void running.child.kill('SIGKILL'));
    return running;
  };
  const [alice, bob] = await Promise.all([run('alice'), run('bob')]);
  expect(alice.stdout).toMatch(/^(\w+) takes 2\n(\w+ takes 1\n\1 takes 3\n){2}red wins\n$/);
  expect(bob.stdout).toBe(alice.stdout);
});
