import { readFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { PICTURES } from '../../peer/scratch/kit/lessons/pictures.ts';
import { World } from '../sim/world.ts';
import { kitFile } from './kit-file.ts';
import { addBlocks, meet } from './players.ts';

const spritesOf = ({ project }, name) =>
  project.vm.runtime.targets.filter(({ sprite, visible }) => sprite.name === name && visible);
const placesOf = (player, name) => spritesOf(player, name).map(({ x, y }) => [Math.round(x), Math.round(y)]);
const wordsOf = (player) =>
  [...spritesOf(player, 'Player'), ...spritesOf(player, 'Friend')].map(
    (sprite) => sprite.getCustomState('Scratch.looks')?.text,
  );

function pointAt({ project }, [x, y]) {
  project.vm.postIOData('mouse', { x: 240 + x, y: 180 - y, canvasWidth: 480, canvasHeight: 360 });
}

test("the guide's game: friends move and spin, a coin has one winner, and scores outlast a reload", async () => {
  const world = new World({ seed: 1 });
  const open = async (name, place) => {
    const player = await addBlocks(world, name, { file: 'first-game-finished.sb3' });
    pointAt(player, place);
    return player;
  };
  const becomes = async (read, expected) => {
    await world.runUntil(() => `${read()}` === `${expected}`, 10_000).catch(() => {});
    expect(read()).toEqual(expected);
  };
  const [ada, bob] = [await open('ada', [100, 100]), await open('bob', [-100, 150])];
  await meet(world, [ada, bob]);
  await becomes(() => placesOf(bob, 'Friend'), [[100, 100]]);
  pointAt(ada, [120, 90]);
  await becomes(() => placesOf(bob, 'Friend'), [[120, 90]]);

  ada.project.vm.postIOData('keyboard', { key: ' ', isDown: true });
  await becomes(() => spritesOf(bob, 'Friend')[0].direction !== 90, true);
  await becomes(() => spritesOf(bob, 'Friend')[0].direction, 90);

  const coins = () => [ada, bob].flatMap((player) => placesOf(player, 'Coin'));
  await becomes(coins, Array(2).fill([-30, -40]));
  for (const player of [ada, bob]) pointAt(player, [-30, -40]);
  await becomes(coins, Array(2).fill([140, 70]));
  const [winner] = ada.project.read('shared values');
  pointAt(bob, [140, 70]);
  const scores = winner === 'ada' ? ['ada: 1', 'bob: 1'] : ['ada: 0', 'bob: 2'];
  await becomes(() => wordsOf(ada), scores);

  bob.project.kill();
  const bobAgain = await open('bob', [-100, 150]);
  await becomes(() => wordsOf(bobAgain), scores.toReversed());
  await becomes(() => placesOf(bobAgain, 'Coin'), [[-90, -120]]);
  await becomes(() => placesOf(ada, 'Friend'), [[-100, 150]]);
});

test('the pages show every script of the lessons, in the order of the steps', () => {
  const pages = ['scratch', 'bots'].map((name) => readFileSync(`docs/${name}.md`, 'utf8')).join('');
  expect(pages.match(/(?<=images\/blocks\/)[\w-]+/g)).toEqual(Object.keys(PICTURES));
});

test('the reference names every block, variable, list and broadcast that a game may use', () => {
  const targetsIn = (file) => JSON.parse(strFromU8(unzipSync(kitFile(file))['project.json'])).targets;
  const [[stage], [, game]] = ['first-game.sb3', 'cloudpost.sb3'].map(targetsIn);
  const names = [
    ...Object.values({ ...stage.variables, ...stage.lists }).map(([name]) => name),
    ...Object.values(stage.broadcasts),
    ...Object.values(game.blocks).flatMap(({ mutation }) => mutation?.proccode ?? []),
  ].filter((name) => !/^(cloudpost|☁ lane) /.test(name));
  const page = readFileSync('docs/blocks.md', 'utf8').replace(/\(\w+\)/g, '%s');
  expect(names).toEqual(expect.arrayContaining(['users', 'user gone', 'send %s to everyone']));
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
