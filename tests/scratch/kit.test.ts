import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { strFromU8, unzipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { layOut } from '../../peer/scratch/kit/language/layout.ts';
import { copiedBlocks } from '../../peer/scratch/kit/sprite/public.ts';
import { gameBlocks } from '../../peer/scratch/kit/sprite/sprite.ts';
import { KIT_FILES } from '../../peer/scratch/kit-files.ts';
import { LANE_VARIABLES } from '../../protocol/link/variables.ts';
import { runCli } from '../support/cli.ts';
import { kitFile } from './kit-file.ts';

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'kit-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

const differing = (folder) =>
  KIT_FILES.filter((file) => !kitFile(file).equals(readFileSync(join(folder, file))));

test('scratch-kit writes the kit, and replaces a changed project only when forced', async () => {
  const out = join(newFolder(), 'my games');
  const run = (...flags) => runCli(['scratch-kit', '--out', out, ...flags]);
  expect(await run()).toMatchObject({
    code: 0,
    stdout: KIT_FILES.map((file) => `${join(out, file)}\n`).join(''),
  });
  expect(readdirSync(out).length).toBe(KIT_FILES.length);

  writeFileSync(join(out, 'wazzup.sb3'), 'my remix');
  rmSync(join(out, 'tic-tac-toe.sb3'));
  expect(await run()).toMatchObject({ code: 1, stderr: expect.stringMatching(/wazzup\.sb3.*--force/) });
  expect(differing(out)).toEqual(['wazzup.sb3']);

  expect((await run('--force')).code).toBe(0);
  expect(differing(out)).toEqual([]);
});

test('scratch-kit explains a folder that it cannot make', async () => {
  const out = join(newFolder(), 'file');
  writeFileSync(out, '');
  const { code, stderr } = await runCli(['scratch-kit', '--out', out]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: Cannot write the kit to .*\n$/)]);
});

test('another build, in another time zone, gives the same bytes', async () => {
  const folder = newFolder();
  const env = { ...process.env, TZ: 'Pacific/Auckland' };
  await promisify(execFile)(process.execPath, ['--import', 'tsx', 'peer/scratch/kit/build.ts', folder], {
    env,
  });
  expect(differing(folder)).toEqual([]);
});

test.each(KIT_FILES.filter((file) => file.endsWith('.sb3')))('%s fits unmodified Scratch', (file) => {
  const { targets, extensions } = JSON.parse(strFromU8(unzipSync(kitFile(file))['project.json']));
  const cloudNames = Object.values(targets[0].variables).flatMap(([name, , isCloud]) =>
    isCloud ? [name] : [],
  );
  expect(cloudNames.toSorted()).toEqual(['☁ high score', ...LANE_VARIABLES, '☁ spare']);
  expect(extensions).toEqual([]);
  const names = ({ variables, lists }) => Object.values({ ...variables, ...lists }).map(([name]) => name);
  for (const sprite of targets.slice(1)) {
    expect(names(sprite).filter((name) => names(targets[0]).includes(name))).toEqual([]);
  }
});

test.each(['cloudpost.sb3', 'first-game.sb3', 'coin-dash.sb3'])(
  'in %s, a child can copy every block without opening the big sprite',
  (file) => {
    const { targets } = JSON.parse(strFromU8(unzipSync(kitFile(file))['project.json']));
    const labelsIn = ({ blocks }) =>
      Object.values(blocks).flatMap(({ mutation }) => mutation?.proccode ?? []);
    const engine = targets.find(({ name }) => name === 'cloudpost');
    const own = targets.filter((target) => target !== engine).flatMap(labelsIn);
    const all = labelsIn(layOut([copiedBlocks(...gameBlocks())], ''));
    const offered = labelsIn(engine).filter((label) => all.includes(label));
    expect(offered).toContain('set shared %s to %s');
    expect(offered.filter((label) => !own.includes(label))).toEqual([]);
  },
);

// Scratch puts a new sprite last, and on deleting the last one opens the one before.
test.each(['first-game.sb3', 'coin-dash.sb3'])(
  'in %s, trying a new sprite and deleting it does not open the big one',
  (file) => {
    const { targets } = JSON.parse(strFromU8(unzipSync(kitFile(file))['project.json']));
    expect(targets.at(-1).name).not.toBe('cloudpost');
  },
);

// Scratch refuses a variable "for all sprites" whose name any sprite has for itself.
test("the sprite's own variables and lists leave every plain word free for the game", () => {
  const { targets } = JSON.parse(strFromU8(unzipSync(kitFile('cloudpost.sb3'))['project.json']));
  const { variables, lists } = targets.find(({ name }) => name === 'cloudpost');
  const names = Object.values({ ...variables, ...lists }).map(([name]) => name);
  expect(names).toContain('_row');
  expect(names.filter((name) => /^[a-z]+$/i.test(name))).toEqual([]);
});
