import type { World } from '../sim/world.ts';
import { addBlocks, type BlocksPlayer, meet } from './players.ts';
import { costumeOf, own, shown, writings } from './stage.ts';

export const openGame = (world: World, name: string) => addBlocks(world, name, { file: 'tic-tac-toe.sb3' });

export async function openGames(world: World, names: string[]) {
  const players: BlocksPlayer[] = [];
  for (const name of names) players.push(await openGame(world, name));
  await meet(world, players, 60_000);
  await world.run(100);
  return players;
}

export const buttonsOf = ({ project }: BlocksPlayer) =>
  writings(project, 'Screen').filter(({ target }) => own(target, 'action') !== '');

export const labelsOf = (player: BlocksPlayer) => buttonsOf(player).map(({ text }) => text);

export function press(player: BlocksPlayer, label: string) {
  const button = buttonsOf(player).find(({ text }) => text === label);
  if (!button) throw new Error(`There is no "${label}" among ${labelsOf(player)}`);
  player.project.click(button.target);
}

export function pressSquare({ project }: BlocksPlayer, number: number) {
  project.click(shown(project, 'Square').find((target) => Number(own(target, 'square')) === number));
}

export const boardOf = ({ project }: BlocksPlayer) =>
  shown(project, 'Square')
    .toSorted((a, b) => own(a, 'square') - own(b, 'square'))
    .map(costumeOf)
    .join('');

export const headlineOf = ({ project }: BlocksPlayer): string => project.read('game');

/** Waits for the headline, and then for the screen to be drawn. */
export async function shows(world: World, player: BlocksPlayer, pattern: RegExp, limitMs = 120_000) {
  await world.runUntil(() => pattern.test(headlineOf(player)), limitMs);
  await world.run(100);
}

export async function startGame(world: World, from: BlocksPlayer, to: BlocksPlayer) {
  press(from, to.project.read('my name'));
  await shows(world, to, /wants to play/);
  press(to, 'Accept');
  await shows(world, from, /Your turn/);
}

/** The pair take turns, starting with the first. */
export async function playMoves(world: World, pair: BlocksPlayer[], squares: number[]) {
  for (const [turn, square] of squares.entries()) {
    await shows(world, pair[turn % 2], /Your turn/);
    pressSquare(pair[turn % 2], square);
    await world.run(100);
  }
}

export const MISHAPS = {
  'a 45 s freeze': (world: World, pair: BlocksPlayer[]) => {
    const { project } = pair[Math.floor(2 * world.random())];
    project.freeze(45_000);
  },
  'a server restart': (world: World, pair: BlocksPlayer[]) => {
    // A packaged page may sleep for 31 s before it tries again.
    const downMs = 4000 + 9000 * world.random();
    for (const { project } of pair) project.reconnectMs = () => downMs + (31_000 - downMs) * world.random();
    world.restartServer({ downMs });
  },
};

/** Plays from invitation to draw, with a mishap at a random moment. Returns whether both saw it through. */
export async function survives(world: World, pair: BlocksPlayer[], mishap: keyof typeof MISHAPS) {
  const [x, o] = pair;
  const squares = [1, 2, 3, 5, 4, 6, 8, 7, 9];
  const steps = [
    { player: x, cue: /Tic-tac-toe/, click: () => press(x, o.project.read('my name')) },
    { player: o, cue: /wants to play/, click: () => press(o, 'Accept') },
    ...squares.map((square, turn) => {
      const player = pair[turn % 2];
      return { player, cue: /Your turn/, click: () => pressSquare(player, square) };
    }),
  ];
  const unlucky = steps[Math.floor(steps.length * world.random())];
  const isOver = (player) => ['free', 'over'].includes(player.project.read('state'));
  let hasStruck = false;
  const strike = () => {
    MISHAPS[mishap](world, pair);
    hasStruck = true;
  };
  for (const step of steps) {
    const { player, cue, click } = step;
    await world.runUntil(() => cue.test(headlineOf(player)) || (hasStruck && pair.every(isOver)), 200_000);
    if (!cue.test(headlineOf(player))) return false;
    await world.run(500 + 1000 * world.random());
    click();
    if (step === unlucky) world.clock.after(300 * world.random(), strike);
    await world.runUntil(() => !cue.test(headlineOf(player)), 60_000);
  }
  await world.runUntil(() => hasStruck && pair.every(isOver), 200_000);
  await world.run(100);
  return pair.every(
    (player) =>
      headlineOf(player) === 'It is a draw!' && player.project.read('board').join('') === 'XOXXOOOXX',
  );
}
