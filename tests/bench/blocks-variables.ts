import { deepStrictEqual } from 'node:assert';
import { motionPart } from '../../peer/scratch/kit/sprite/motion/part.ts';
import { pathsOf } from '../games/support/motion-paths.ts';
import { followPaths } from '../games/support/motion-trials.ts';
import { blocksMover } from '../scratch/movers.ts';
import { FRAME_MS } from '../scratch/running-project.ts';
import { addBlocksSharer, agree, sharingProject, sharingRoom } from '../scratch/sharers.ts';
import { pick } from '../sim/random.ts';
import { atMost, type Figure, mean, median, show } from './figure.ts';

const ROOM = 30;
const RACES = Number(process.env.RACES ?? 14);
const CHANGES = 9;
const VARIABLES = 100;
const DELETIONS = 1000;

const seconds = (ms: number) => ms / 1000;
const spreadOf = (valuesMs: number[]) =>
  `median ${show(seconds(median(valuesMs)), 's')}, longest ${show(seconds(Math.max(...valuesMs)), 's')}`;

/** Resolves once every project shows a value for that name. */
function untilShown({ world, projects }, name: string, value?: string) {
  const waiting = new Set(projects);
  const isShown = ({ project }) => {
    const shown = project.read('shared values')[project.read('shared names').indexOf(name)];
    return value === undefined ? shown !== undefined : shown === value;
  };
  return world.runUntil(() => {
    for (const one of waiting) if (isShown(one)) waiting.delete(one);
    return waiting.size === 0;
  }, 60_000);
}

async function races(room): Promise<Figure[]> {
  const { world, projects } = room;
  const [claimantsMs, everyoneMs] = [[], []];
  let wrongCount = 0;
  for (const { project } of projects) project.frameCostsMs = [];
  for (let race = 0; race < RACES; race++) {
    const [name, startMs] = [`coin ${race}`, world.nowMs];
    const claimants = new Set();
    while (claimants.size < 2 + (race % 7)) claimants.add(pick(projects, world.random));
    const outcomes = [...claimants].map((one) => one.claim(name));
    claimantsMs.push(await world.runUntil(() => outcomes.every((outcome) => outcome()), 60_000));
    await untilShown(room, name);
    everyoneMs.push(world.nowMs - startMs);
    const values = new Set(projects.map((one) => one.get(name)));
    if (values.size > 1 || outcomes.filter((outcome) => outcome().won).length !== 1) wrongCount++;
  }
  const costMs = mean(projects.flatMap(({ project }) => project.frameCostsMs));
  return [
    atMost(0, `Blocks, ${ROOM} moving: races without exactly one winner, of ${RACES}`, wrongCount),
    atMost(
      1.5,
      'Until every claimant knows, median',
      seconds(median(claimantsMs)),
      's',
      spreadOf(claimantsMs),
    ),
    { name: 'Until everyone knows', value: spreadOf(everyoneMs) },
    atMost(5, 'CPU a frame, with one race after another', costMs, 'ms'),
  ];
}

async function everyoneClaims({ world, projects }): Promise<Figure> {
  const startMs = world.nowMs;
  const waiting = new Set(projects.map((one, at) => one.claim(`gem ${at % 20}`)));
  const timesMs = [];
  await world.runUntil(() => {
    for (const outcome of waiting)
      if (outcome() && waiting.delete(outcome)) timesMs.push(world.nowMs - startMs);
    return waiting.size === 0;
  }, 120_000);
  return { name: 'All claim one of 20 coins at once, until each knows', value: spreadOf(timesMs) };
}

async function changes(room): Promise<Figure> {
  const timesMs = [];
  for (let count = 0; count < CHANGES; count++) {
    pick(room.projects, room.world.random).set('door', `${count}`);
    timesMs.push(await untilShown(room, 'door', `${count}`));
  }
  return { name: 'A change is seen by all', value: spreadOf(timesMs) };
}

async function latecomer({ world, projects }, json): Promise<Figure> {
  for (let count = Object.keys(projects[0].contents()).length; count < VARIABLES; count++)
    projects[count % ROOM].set(`tile ${count}`, count);
  await agree(world, projects);
  const late = await addBlocksSharer(world, 'late', json);
  const readyMs = await world.runUntil(late.isReady, 120_000);
  if (Object.keys(late.contents()).length !== VARIABLES) throw new Error('The latecomer was ready too soon.');
  return {
    name: `A latecomer has ${VARIABLES} variables, from its green flag`,
    value: show(seconds(readyMs), 's'),
  };
}

/** Ada forgets old deletions while Bob is cut off. Both run a frame a second, which is cheaper, while they only wait. */
async function forgetting(): Promise<Figure> {
  const { world, projects, nodes, everyone } = await sharingRoom(2, 1);
  const [[ada, bob], [bot]] = [projects, nodes];
  const rowsOf = ({ project }) => project.read('entry id').length;
  for (const name of ['kept', 'doomed']) ada.set(name, 'yes');
  await agree(world, everyone);
  bob.project.computer.network.cut = 'both';
  bob.project.frameMs = 1000;
  bob.set('unconfirmed', 'yes');
  bot.delete('doomed');
  for (let count = 0; count < DELETIONS; count++) {
    bot.set(`coin ${count}`, 1);
    bot.delete(`coin ${count}`);
  }
  await world.runUntil(() => rowsOf(ada) > DELETIONS, 120_000);
  ada.project.frameMs = 1000;
  await world.runUntil(() => Number(ada.project.read('_horizon')) > 0, 800_000);
  for (const { project } of projects) project.frameMs = FRAME_MS;
  bob.project.computer.network.heal();
  await agree(world, everyone, 120_000);
  deepStrictEqual(bot.contents(), { kept: 'yes', unconfirmed: 'yes' });
  return atMost(DELETIONS * 0.6, 'Rows that a project holds, ten minutes after 1,000 deletions', rowsOf(ada));
}

async function crowd(): Promise<Figure[]> {
  const json = sharingProject(motionPart);
  const room = await sharingRoom(ROOM, 0, {}, json);
  const { world, projects } = room;
  const paths = pathsOf('platformer', ROOM).map((path) => Array(10).fill([path, path.toReversed()]).flat(2));
  followPaths(
    world,
    projects.map(({ player }) => blocksMover(world, player)),
    paths,
    0,
  );
  await world.run(3000);
  return [
    ...(await races(room)),
    await everyoneClaims(room),
    await changes(room),
    await latecomer(room, json),
  ];
}

export const measure = async (): Promise<Figure[]> => [await forgetting(), ...(await crowd())];
