import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { checkUser } from '../../cloud-server/core/refusals.ts';
import { serveGame } from '../../cloud-server/serve/game-folder.ts';
import { classroom } from '../../peer/scratch/play/classroom.ts';
import { NameRegister } from '../../peer/scratch/play/name-register.ts';
import { pupilName } from '../../peer/scratch/play/pupil-name.ts';
import { summarize } from '../../peer/scratch/play/summaries.ts';
import { NAME_PATTERN } from '../../protocol/limits.ts';
import { startSite } from '../server/support/site.ts';
import { tempFolder } from '../terminal/temp-folder.ts';
import { plainProject } from './plain-project.ts';

const PROJECT = Buffer.from(plainProject());

async function host(path: string) {
  const { site } = await startSite({}, serveGame(path, undefined, classroom));
  const text = async (url: string) => (await fetch(new URL(url, site))).text();
  /** A game's room, once the bytes that its page would load have been checked. */
  async function roomAt(url: string) {
    const [, room, projectUrl] = /data-room="(.*?)" data-project-url="(.*?)"/.exec(await text(url));
    expect(Buffer.from(await (await fetch(site + projectUrl)).arrayBuffer())).toEqual(PROJECT);
    return room;
  }
  return { site, text, roomAt };
}

test('each project in a folder is listed beside the pages, and has a room of its own', async () => {
  const folder = tempFolder();
  mkdirSync(join(folder, 'year 5'));
  for (const name of ['<b> #1.SB3', 'maze.sb3', 'year 5/maze.sb3', 'packaged.sb3', '.secret.sb3'])
    writeFileSync(join(folder, name), PROJECT);
  writeFileSync(join(folder, 'packaged.html'), 'page');
  writeFileSync(join(folder, 'cut.sb3'), PROJECT.subarray(0, 100));
  const { text, roomAt } = await host(folder);

  const links = [...(await text('/')).matchAll(/<a href="(.*?)"/g)].map(([, link]) => link);
  const [marked, cut, maze, packaged, year] = links;
  expect(links).toHaveLength(5);
  expect(await Promise.all([marked, maze, year].map(roomAt))).toEqual([
    '&#60;b&#62; #1.SB3',
    'maze.sb3',
    'year 5/maze.sb3',
  ]);
  expect(await text(packaged)).toBe('page');
  expect(await text('/.secret.sb3?play')).toBe('Not found.\n');
  expect(await text(cut)).toMatch(/^This file is not a whole Scratch 3 project/);
  writeFileSync(join(folder, 'cut.sb3'), PROJECT);
  expect(await roomAt(cut)).toBe('cut.sb3');
});

test('the cloud gets a turn between projects that are opened at once', async () => {
  const folder = tempFolder();
  const events = [];
  const open = async (name: string) => {
    writeFileSync(join(folder, name), PROJECT);
    events.push((await summarize(join(folder, name))).title);
    setImmediate(() => events.push('cloud'));
  };
  await Promise.all(['a.sb3', 'b.sb3', 'c.sb3'].map(open));
  expect(events.slice(0, events.indexOf('c'))).toContain('cloud');
});

test('only a project with a music block gets the player that has the instruments', async () => {
  const folder = tempFolder();
  const withBlock = (block) =>
    zipSync({ 'project.json': strToU8(JSON.stringify({ targets: [{ blocks: { block } }] }, null, 1)) });
  writeFileSync(join(folder, 'drum.sb3'), withBlock({ opcode: 'music_playDrumForBeats' }));
  writeFileSync(join(folder, 'talk.sb3'), withBlock([10, '"opcode": "music_']));
  const { text } = await host(folder);
  expect(await text('/drum.sb3?play')).toContain('scaffolding-full.js');
  expect(await text('/talk.sb3?play')).toContain('scaffolding-min.js');
});

test('one project is shared without its neighbours, and a file that is no project is refused', async () => {
  const folder = tempFolder();
  writeFileSync(join(folder, 'maze 100%.sb3'), PROJECT);
  writeFileSync(join(folder, 'marks.sb3'), 'private');
  const { site, text, roomAt } = await host(join(folder, 'maze 100%.sb3'));
  expect(await roomAt('/')).toBe('maze 100%.sb3');
  expect(await text('/marks.sb3')).toBe('Not found.\n');
  expect(await text('/_cloudpost/poster')).toContain(`</svg>${site}`);
  await expect(host(join(folder, 'marks.sb3'))).rejects.toThrow('is not a Scratch project');
});

test("a folder of projects keeps the teacher's other files, and a page still gets its own", async () => {
  const folder = tempFolder();
  for (const name of ['year 5', 'packaged/assets', 'node_modules/library'])
    mkdirSync(join(folder, name), { recursive: true });
  const kept = ['marks.csv', 'year 5/reports.txt'];
  const shared = ['packaged/index.html', 'packaged/assets/cat.svg'];
  for (const name of [...kept, ...shared, 'node_modules/library/index.html'])
    writeFileSync(join(folder, name), name);
  const { text, roomAt } = await host(folder);
  const textsOf = (names: string[]) => Promise.all(names.map((name) => text(`/${name}`)));
  expect(await textsOf(kept)).toEqual(kept);

  writeFileSync(join(folder, 'year 5/maze.sb3'), PROJECT);
  expect(await textsOf([...kept, ...shared])).toEqual([...kept.map(() => 'Not found.\n'), ...shared]);
  expect(await roomAt('/year 5/')).toBe('year 5/maze.sb3');
  expect((await text('/')).match(/(?<=">)[^<]+(?=<\/a>)/g)).toEqual(['packaged', 'year 5']);
});

test('a name is kept for the browser that renews it, and is free once that stops', () => {
  const names = new NameRegister();
  expect([
    names.claim('Sam', 'first', 0),
    names.claim('Sam', 'first', 60_000),
    names.claim('SAM', 'second', 149_000),
    names.claim('SAM', 'second', 150_000),
    names.claim('Sam', 'first', 151_000),
  ]).toEqual([true, true, false, true, false]);
});

test.each([
  ['Sam', 'Sam'],
  ['  Anne-Marie  O’Neil ', 'Anne-Marie_ONeil'],
  ['Zoe\u0308', 'Zoe'],
  ['Łukasz Groß', 'Lukasz_Gross'],
  ['Мария', 'Mariya'],
  ['李明', 'LiMing'],
  ['Jo', 'Jo_'],
  ['@cat_42 😀', 'cat_42'],
  ['<b>Max</b>', 'b_Max_b'],
  ['Maximilian Alexander Smith', 'Maximilian_Alexander'],
  [' 😀 - ', ''],
])('a pupil who types %j is %j', (typed, name) => expect(pupilName(typed)).toBe(name));

test('any name that a pupil is given suits the server and the sprite, and stays as it is when typed again', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', maxLength: 40 }).map(pupilName), (name) => {
      fc.pre(name !== '');
      expect([NAME_PATTERN.test(name), checkUser(name), pupilName(name)]).toEqual([true, undefined, name]);
    }),
    { seed: 1 },
  );
});
