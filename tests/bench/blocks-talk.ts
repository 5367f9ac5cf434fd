import { PARTS } from '../../peer/scratch/kit/sprite/parts.ts';
import { pathsOf } from '../games/support/motion-paths.ts';
import { followPaths } from '../games/support/motion-trials.ts';
import { addAsker, askingProject } from '../scratch/askers.ts';
import { blocksMover, startBlocksScene } from '../scratch/movers.ts';
import { addNode, type BlocksPlayer, meet, mixedRoom, type Player, randomText } from '../scratch/players.ts';
import { World } from '../sim/world.ts';
import { atMost, type Figure, mean, quantile, show } from './figure.ts';

const CLASS_SIZE = 30;
const ASKING_ROUNDS = 6;
/** Long enough for the last answers and probes of one round to die away. */
const REST_MS = 4000;

const writesOf = (projects: BlocksPlayer[]) => projects.flatMap(({ project }) => project.writes).length;

const secondsUntil = async (world: World, isDone: () => boolean) =>
  (await world.runUntil(isDone, 120_000)) / 1000;

/** Each of `tellers` tells everyone at once. */
async function tellAll(world: World, everyone: Player[], tellers: Player[], text: () => string) {
  for (const { received } of everyone) received.length = 0;
  const statuses = tellers.map((one) => one.tell(text()));
  const hasAll = (one: Player) => one.received.length === tellers.length - Number(tellers.includes(one));
  const arrived = await secondsUntil(world, () => everyone.every(hasAll));
  const confirmed = await secondsUntil(world, () => statuses.every((status) => status() !== 'waiting'));
  const failure = statuses.find((status) => status() !== 'delivered');
  if (failure) throw new Error(failure());
  return { arrived, confirmed: arrived + confirmed };
}

const scoreOf = (world: World) => () => `score ${Math.floor(10_000 * world.random())}`;

/** The first round has no run to go on with, so it is the dearest. */
async function stillClass(world: World, projects: BlocksPlayer[]): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const round of ['the first time', 'again']) {
    await world.run(REST_MS);
    const before = writesOf(projects);
    const { arrived, confirmed } = await tellAll(world, projects, projects, scoreOf(world));
    const rest = `all confirmed in ${show(confirmed, 's')}, with ${writesOf(projects) - before} writes`;
    figures.push(atMost(4, `30 projects each tell everyone a score, ${round}`, arrived, 's', rest));
  }
  await world.run(REST_MS);
  const { arrived } = await tellAll(world, projects, [projects[0]], () => randomText(2000, world.random));
  return [...figures, { name: 'One project tells 29 others 2,000 characters', value: show(arrived, 's') }];
}

/** Five pairs each send 20 characters twice a second, so a send may find the last still unconfirmed. */
async function sendsInPairs(world: World, projects: BlocksPlayer[], count: number, when: string) {
  for (const { received } of projects) received.length = 0;
  const sentAtMs = new Map<string, number>();
  for (let turn = 0; turn < count; turn++) {
    const pair = 2 * (turn % 5);
    const text = `move ${turn} `.padEnd(20, 'x');
    sentAtMs.set(text, world.nowMs);
    projects[pair].send(projects[pair + 1].id, text);
    await world.run(200 * world.random());
  }
  const arrivals = () => projects.flatMap(({ received }) => received);
  await world.runUntil(() => arrivals().length === count, 30_000);
  const delaysMs = arrivals().map(({ text, atMs }) => atMs - sentAtMs.get(text));
  const name = `A send between two of 30 moving projects, ${when}, p95`;
  return atMost(700, name, quantile(delaysMs, 0.95), 'ms', `median ${show(quantile(delaysMs, 0.5), 'ms')}`);
}

async function newMovingClass(): Promise<Figure> {
  const { world, projects } = await startBlocksScene(pathsOf('platformer', CLASS_SIZE), CLASS_SIZE);
  await world.run(1500);
  return sendsInPairs(world, projects, 70, 'in a new room');
}

async function movingClass(world: World, projects: BlocksPlayer[]): Promise<Figure[]> {
  const movers = projects.map((player) => blocksMover(world, player));
  followPaths(world, movers, pathsOf('platformer', CLASS_SIZE), 0);
  await world.run(2000);
  const sends = await sendsInPairs(world, projects, 150, 'after all that');
  const { arrived } = await tellAll(world, projects, projects, scoreOf(world));
  return [sends, { name: '30 moving projects each tell everyone a score', value: show(arrived, 's') }];
}

async function questions(): Promise<Figure[]> {
  const world = new World();
  const json = askingProject(PARTS);
  const bot = await addNode(world, 'bot');
  bot.machine.peer.handle('fact', () => randomText(200, world.random));
  bot.machine.peer.handle('top', () => Array.from({ length: 100 }, () => randomText(160, world.random)));
  const askers = [];
  while (askers.length < 10) askers.push(await addAsker(world, `asker${askers.length}`, json));
  await meet(world, [bot, ...askers]);
  const askAll = async (some, topic: string) => {
    await world.run(REST_MS);
    const outcomes = some.map((one) => one.startAsking('bot', topic));
    const seconds = await secondsUntil(world, () => outcomes.every((found) => found().status !== 'waiting'));
    const failure = outcomes.find((found) => found().status !== 'answered');
    if (failure) throw new Error(failure().status);
    return seconds;
  };
  const times: number[] = [];
  while (times.length < ASKING_ROUNDS) times.push(await askAll(askers, 'fact'));
  const frameCostsMs: number[] = [];
  askers[0].project.frameCostsMs = frameCostsMs;
  const long = await askAll([askers[0]], 'top');
  return [
    atMost(
      3,
      'Ten projects ask a bot for 200 characters, worst',
      Math.max(...times),
      's',
      `mean ${show(mean(times), 's')}`,
    ),
    {
      name: 'A list of 100 items, 16,000 characters in all',
      value: `${show(long, 's')}; CPU a frame p99 ${show(quantile(frameCostsMs, 0.99), 'ms')}`,
    },
  ];
}

export async function measure(): Promise<Figure[]> {
  const world = new World();
  const { projects } = await mixedRoom(world, CLASS_SIZE, 0);
  return [
    ...(await stillClass(world, projects)),
    ...(await movingClass(world, projects)),
    await newMovingClass(),
    ...(await questions()),
  ];
}
