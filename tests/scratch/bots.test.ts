import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { packProject } from '../../peer/scratch/kit/language/index.ts';
import { leaderboard } from '../../peer/scratch/kit/lessons/leaderboard.ts';
import { findProgram } from '../support/programs.ts';
import { localRoom, nextEvent } from '../terminal/local-room.ts';
import { tempFolder } from '../terminal/temp-folder.ts';
import { realWorld } from './real-time.ts';
import { RunningProject } from './running-project.ts';

const PAGE = readFileSync('docs/bots.md', 'utf8');
const PATIENCE = { timeout: 60_000 };

/** Saves the page's program in a folder that has cloudpost installed, and runs the command under it. */
function startBot(language: string, folder: string, url: string) {
  const [, source, command] = RegExp(`\`\`\`${language}\n(.*?)\`\`\`.*?\`\`\`sh\n(.*?)\n`, 's').exec(PAGE);
  const [program, file, , room] = command.split(' ');
  writeFileSync(join(folder, file), source);
  mkdirSync(join(folder, 'node_modules/.bin'), { recursive: true });
  symlinkSync(resolve('.'), join(folder, 'node_modules/cloudpost'));
  const launcher = '#!/bin/sh\nexec node node_modules/cloudpost/dist/cli.js "$@"\n';
  writeFileSync(join(folder, 'node_modules/.bin/cloudpost'), launcher, { mode: 0o755 });
  const env = { ...process.env, npm_config_offline: 'true', npm_config_update_notifier: 'false' };
  const bot = spawn(program, [file, url, room], { cwd: folder, env, stdio: ['ignore', 'ignore', 'pipe'] });
  // The stream closes only when `pipe`, which shares it, has ended too.
  const ended = text(bot.stderr);
  onTestFinished(async () => void (bot.kill() && (await ended)));
  return ended;
}

test.for(['js', 'python'])(
  'the %s bot keeps the scores of a project in blocks',
  async (language, { skip }) => {
    skip(language === 'python' && !findProgram('python3'));
    const room = await localRoom();
    const folder = tempFolder();
    writeFileSync(join(folder, 'scores.json'), '[["earlier",50]]');
    const bob = await room.peer('__proto__');
    const ended = startBot(language, folder, room.cloud.url);
    expect(await Promise.race([nextEvent(bob, 'join'), ended])).toMatchObject({ name: 'scorekeeper' });
    await expect(bob.request('scorekeeper', 'score', '1e9')).rejects.toThrow('A score is a whole number.');
    await Promise.all([7, 3].map((score) => bob.request('scorekeeper', 'score', score)));

    const json = packProject(leaderboard);
    const ada = await RunningProject.open(realWorld(room.cloud.url), { json, username: 'ada' });
    onTestFinished(() => ada.kill());
    ada.greenFlag();
    await expect.poll(() => ada.read('users'), PATIENCE).toContain('scorekeeper');
    ada.variable('score').value = 120;
    ada.click(ada.vm.runtime.getSpriteTargetByName('Save'));
    await expect.poll(() => ada.read('reply status'), PATIENCE).toBe('answered');
    expect(ada.read('their reply list')).toEqual(['ada 120', 'earlier 50', '__proto__ 7']);
    const saved = JSON.parse(readFileSync(join(folder, 'scores.json'), 'utf8'));
    expect(saved.flat()).toEqual(['ada', 120, 'earlier', 50, '__proto__', 7]);
    expect(readdirSync(folder)).not.toContain('scores.new');
  },
);
