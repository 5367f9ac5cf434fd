import { execSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import AdmZip from 'adm-zip';
import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { addToFile, nameAfter } from '../../../peer/scratch/add/add-to-file.ts';
import { PARTS } from '../../../peer/scratch/kit/sprite/parts.ts';
import { readProject } from '../../../peer/scratch/project-file.ts';
import { runCli } from '../../support/cli.ts';
import { added, authorsProject, edited, jsonOf, saved } from './authors.ts';

const parse = promisify(
  createRequire(createRequire(import.meta.url).resolve('scratch-vm'))('scratch-parser'),
);
const zipOf = (files: Record<string, string>) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))),
  );

/** Changes the size that the zip's index gives for its first file. */
function claiming(size: number, zip: Buffer) {
  zip.writeUInt32LE(size, zip.indexOf('PK\x01\x02') + 24);
  return zip;
}

test('add writes a project that Scratch accepts, and says what to do next', async () => {
  const path = saved(authorsProject({ 'Cat\x1b[2J': [] }), 'my game.sb3');
  const out = join(dirname(path), 'my game-multiplayer.sb3');
  const { code, stdout } = await runCli(['add', path, '--with', 'All', '--moving']);
  expect(code).toBe(0);
  expect(stdout).toContain(`npx cloudpost play "${out}"\n`);
  expect(stdout).not.toContain('\x1b');
  expect((await parse(readFileSync(out), false))[0].projectVersion).toBe(3);
  const { zip, project } = readProject(out);
  const missing = project.targets
    .flatMap(({ costumes }) => costumes)
    .filter(({ md5ext }) => !zip.getEntry(md5ext));
  expect(missing).toEqual([]);
});

test('the file may follow a bare --moving, and a name that was typed in part gets advice', async () => {
  const path = saved(authorsProject(), 'Scratch Project.sb3');
  const [moving, unquoted] = await Promise.all([
    runCli(['add', '--moving', path]),
    runCli(['add', ...path.split(' ')]),
  ]);
  expect(moving.stdout).toContain('Everyone sees "Cat" move');
  expect(unquoted.stderr).toMatch(/^error: .*spaces.*quotes\.\n$/);
  expect(() => readProject(path.slice(0, -4))).toThrow(`Did you mean "${path}"?`);
});

test
  .skipIf(process.platform === 'win32')
  .each(["Zoë's game.sb3", 'Win $5!.sb3', "It's `on`!.sb3", 'a\\b.sb3'])(
  'the command to try %s can be pasted into a shell',
  (name) => {
    const path = saved(authorsProject(), name);
    const [, typed] = /cloudpost play (.*)/.exec(addToFile(path, {}));
    expect(execSync(`printf %s ${typed}`, { encoding: 'utf8' })).toBe(nameAfter(path));
  },
);

test('the help names every part', async () => {
  const { stdout } = await runCli(['add', '--help']);
  expect(PARTS.filter(({ name }) => !stdout.includes(name))).toEqual([]);
});

test.each([
  ['a/game.SB3', 'a/game-multiplayer.sb3'],
  ['game-multiplayer.sb3', 'game-multiplayer-2.sb3'],
  ['game-multiplayer-9.pmp', 'game-multiplayer-10.pmp'],
])('%s gives %s', (path, out) => expect(nameAfter(path)).toBe(join(out)));

test('it replaces another file only when forced, and never its input', () => {
  const input = authorsProject();
  const path = saved(input);
  const [out, link] = [nameAfter(path), `${path}.link`];
  writeFileSync(out, 'a week of work');
  expect(() => addToFile(path, {})).toThrow(/already exists.*--force/);
  expect(readFileSync(out, 'utf8')).toBe('a week of work');
  addToFile(path, { force: true });
  expect(addToFile(path, {})).toContain('Wrote');
  symlinkSync(path, link);
  expect(() => addToFile(path, { out: link, force: true })).toThrow(/never changes/);
  expect(readFileSync(path)).toEqual(input);
});

test.each([
  ['an empty file', '', /is not a Scratch project/],
  ['a web page', '<!doctype html>', /is not a Scratch project/],
  ['an .sb', 'ScratchV02', /Scratch 1 project/],
  ['an .sb2', zipOf({ 'project.json': '{"objName": "Stage", "x": NaN}' }), /Scratch 2 project/],
  ['a .sprite3', zipOf({ 'sprite.json': '{}' }), /one sprite/],
  ['another zip', zipOf({ 'notes.txt': '' }), /a zip, but not a Scratch project/],
  ['other JSON', zipOf({ 'project.json': '{"targets": [null]}' }), /not a Scratch 3 project/],
  ['half a project', authorsProject().subarray(0, 500), /damaged/],
  ['a zip that unpacks hugely', claiming(600e6, zipOf({ 'a.wav': 'a' })), /limit of 500 MB/],
  ['a huge project.json', claiming(60e6, zipOf({ 'project.json': '{}' })), /limit of 50 MB/],
  [
    'a zip that hides its size',
    claiming(9, zipOf({ 'a.wav': 'a'.repeat(9999), 'project.json': '{}' })),
    /damaged/,
  ],
])('%s gets one line', (_, bytes, reason) => {
  const path = saved(bytes);
  expect(() => addToFile(path, {})).toThrow(reason);
  expect(existsSync(nameAfter(path))).toBe(false);
});

test('a file past the limit is not read, and a folder or a missing file is named', () => {
  const path = saved('PK');
  truncateSync(path, 201e6);
  expect(() => readProject(path)).toThrow(/limit of 200 MB/);
  expect(() => readProject(dirname(path))).toThrow(/is not a file/);
  expect(() => readProject(`${path}x`)).toThrow(/Cannot read .*no such file/);
});

test("everything of the author's is kept, whatever editor saved it", () => {
  const input = edited(authorsProject(), (project) => {
    Object.assign(project, {
      extensions: ['box'],
      extensionURLs: { box: 'data:,' },
      extensionData: { box: [1] },
    });
    Object.assign(project.targets[1], { customVars: [], id: 'x' });
    Object.assign(project.targets[1].blocks, {
      'c0-0': {
        opcode: 'box_step',
        topLevel: true,
        x: 5,
        y: 5,
        next: 'gone',
        inputs: { A: [1, null] },
        odd: true,
      },
      'c1-0': { opcode: 'videoSensing_videoOn', topLevel: true },
      loose: [12, 'lost', 'lost id', 1, 2],
    });
  });
  const { project, bytes, said } = added(input, { moving: true });
  expect({ ...project, targets: project.targets.slice(0, 2) }).toMatchObject(jsonOf(input));
  const packed = (zip, name) => new AdmZip(zip).getEntry(name).getCompressedData();
  const { md5ext } = project.targets[1].costumes[0];
  expect(packed(bytes, md5ext)).toEqual(packed(input, md5ext));
  expect(said).toMatch(/Video Sensing/);
});

test('it says so when the sprite takes a project past what Scratch will save', () => {
  const withList = (length: number) =>
    edited(authorsProject(), ({ targets: [stage] }) => (stage.lists.map = ['map', ['x'.repeat(length)]]));
  expect(added(withList(4_900_000)).said).toMatch(/over the 5 MB that Scratch/);
  expect(added(withList(1000)).said).not.toMatch(/5 MB/);
});

test('a project that was zipped inside a folder stays whole', () => {
  const entries = new AdmZip(authorsProject()).getEntries();
  const path = saved(
    zipOf(Object.fromEntries(entries.map((one) => [`game/${one.name}`, String(one.getData())]))),
  );
  addToFile(path, {});
  const { zip, project } = readProject(nameAfter(path));
  expect(zip.getEntry(`game/${project.targets[2].costumes[0].md5ext}`)).not.toBeNull();
});
