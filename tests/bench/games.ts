import { autoplayCheckers, checkersBot, checkersLobby, joinTable } from '../../peer/games/index.ts';
import type { LinkName } from '../../peer/index.ts';
import { raceTrial } from '../games/support/buzzer-trials.ts';
import { chaoticGame } from '../games/support/checkers-trials.ts';
import { agreementTrial, handoverTrial, settledRoom } from '../games/support/clock-trials.ts';
import { agree, listRules, tableOf } from '../games/support/list-game.ts';
import { addSkewed, joinSkewed, percentile } from '../games/support/room.ts';
import { carryOnTrial, faultyGame, reloadTrial, slowGames } from '../games/support/table-trials.ts';
import { LINKS, names, World } from '../sim/world.ts';
import { atMost, type Figure, median, overSeeds, show, sum, usedHeapMiB } from './figure.ts';

const ms = (value: number) => `${value.toFixed(1)} ms`;

async function agreement(link: LinkName, size: number, busy: boolean, rooms: number): Promise<Figure> {
  const trials = await overSeeds(rooms, (seed) => agreementTrial(size, { seed, link }, busy, 200_000));
  const gapMs = (fromSecond: number, toSecond: number) =>
    percentile(
      trials.flatMap(({ sharedMs }) => sharedMs.slice(fromSecond, toSecond).flat()),
      0.95,
    );
  const worstStretchMs = Math.max(...Array.from({ length: 10 }, (_, at) => gapMs(20 * at, 20 * at + 20)));
  const pingMs = percentile(
    trials.flatMap((trial) => trial.pingMs),
    0.95,
  );
  const overallMs = gapMs(0, 200);
  return {
    name: `${link}: gap between two clocks, p95 from 20 s to 220 s, ${rooms} ${busy ? 'busy' : 'quiet'} rooms of ${size}`,
    value: `${ms(overallMs)} (at 20 s: ${ms(gapMs(0, 1))}; in the worst 20 s: ${ms(worstStretchMs)})`,
    target: 'at most 10 ms, and half the single ping',
    met: overallMs <= 10 && gapMs(0, 1) <= 10 && overallMs <= pingMs / 2,
    compare: `single ping: ${ms(pingMs)}`,
  };
}

async function writeShare(link: LinkName): Promise<Figure> {
  const { world, machines } = await settledRoom(8, { link });
  await world.run(10_000);
  const before = machines.map(({ peer }) => peer.stats.writes);
  await world.run(300_000);
  const perSecond = Math.max(...machines.map(({ peer }, index) => peer.stats.writes - before[index])) / 300;
  return {
    name: `${link}: all writes of the busiest of 8 peers with a clock, from 30 s to 330 s`,
    value: `${(perSecond * 10).toFixed(1)}% of 10 a second`,
    target: 'under 5%',
    met: perSecond < 0.5,
  };
}

async function handover(link: LinkName): Promise<Figure> {
  const trials = await overSeeds(100, (seed) => handoverTrial(2 + (seed % 7), { seed, link }));
  const movedMs = Math.max(...trials.map((trial) => trial.movedMs));
  return {
    name: `${link}: furthest any clock strays in the minute after the reference is killed, 100 rooms of 2 to 8`,
    value: ms(movedMs),
    target: 'at most 20 ms',
    met: movedMs <= 20 && trials.every(({ passedOn }) => passedOn),
  };
}

async function races(link: LinkName): Promise<Figure> {
  const trials = await overSeeds(link === 'lanes' ? 42 : 21, (seed) => raceTrial({ seed, link }));
  const [won, all] = [sum(trials.map((trial) => trial.earlierWon)), sum(trials.map((trial) => trial.races))];
  return {
    name: `${link}: a press 40 ms earlier wins, between a 50 ms link and a 400 ms link`,
    value: `${won} of ${all}`,
    target: '99 in 100',
    met: won >= 0.99 * all,
  };
}

async function games(link: LinkName, count: number): Promise<Figure> {
  const trials = await overSeeds(count, (seed) => chaoticGame({ seed, link }));
  const failedSeeds = trials.flatMap(({ agreed }, index) => (agreed ? [] : index + 1));
  const abandoned = trials.filter(({ result }) => result?.kind === 'abandoned').length;
  const failures = failedSeeds.length > 0 ? `; not for seeds ${failedSeeds.join(', ')}` : '';
  return {
    name: `${link}: checkers games at 20% loss, with spectators and deaths, whose survivors agree`,
    value: `${count - failedSeeds.length} of ${count} (${abandoned} abandoned, the rest played out)${failures}`,
    target: 'all',
    met: failedSeeds.length === 0,
  };
}

async function checkersPace(link: LinkName): Promise<Figure> {
  const world = new World({ link });
  const [host, guest] = await joinSkewed(world, ['host', 'guest']);
  const options = { thinkMs: 0, depth: 0, random: world.random };
  checkersBot(guest.peer, options);
  const lobby = checkersLobby(host.peer);
  await world.run(5000);
  const invitedAtMs = world.nowMs;
  const match = await world.settle(lobby.invite('guest'));
  const startMs = world.nowMs - invitedAtMs;
  autoplayCheckers(match, options);
  const playedMs = await world.runUntil(() => match.getSnapshot().result);
  return {
    name: `${link}: checkers between bots that do not stop to think`,
    value: `${Math.round(startMs)} ms to begin, then ${Math.round(playedMs / match.getSnapshot().moves.length)} ms a move`,
  };
}

async function resolvedMoves(count: number): Promise<Figure> {
  const trials = await overSeeds(count, (seed) => faultyGame({ seed }));
  const broken = sum(trials.map(({ undone, resolvedWhileCutOff }) => undone.length + resolvedWhileCutOff));
  const name = `Moves undone, or resolved while cut off, of ${sum(trials.map(({ resolved }) => resolved))} in ${count} faulty games`;
  return atMost(0, name, broken);
}

async function carryingOn(): Promise<Figure> {
  const timesMs = await overSeeds(120, (seed) => carryOnTrial({ seed }));
  return atMost(
    10,
    "From a keeper's fault to the others' moves resolving, at worst",
    Math.max(...timesMs) / 1000,
    's',
  );
}

async function reloading(): Promise<Figure> {
  const timesMs = await overSeeds(200, (seed) => reloadTrial(2 + (seed % 5), seed % 2, { seed }));
  const figure = atMost(
    5,
    'From a reload to a resolved move in the same seat, at worst',
    Math.max(...timesMs) / 1000,
    's',
  );
  return { ...figure, compare: `median: ${show(median(timesMs) / 1000, 's')}` };
}

async function slowLink(): Promise<Figure> {
  const trials = await overSeeds(50, (seed) => slowGames({ seed }));
  const name = `Games abandoned, of ${sum(trials.map(({ games }) => games))}, when the delay jumps to 10 s for two minutes`;
  return atMost(0, name, sum(trials.map(({ abandoned }) => abandoned)));
}

async function crowdedTable(): Promise<Figure> {
  const timesMs = await overSeeds(5, async (seed) => {
    const world = new World({ seed });
    const machines = await joinSkewed(world, names(30));
    await world.run(5000);
    const people = machines.map((machine) => ({
      machine,
      table: joinTable(machine.peer, 'list', listRules(8)),
    }));
    return world.runUntil(() => agree(people));
  });
  return atMost(8, '30 peers enter one table at once, at worst', Math.max(...timesMs) / 1000, 's');
}

/** Two players stay. Every half minute a visitor comes, sits or watches, and then leaves, reloads or is killed. */
async function tableHeap(): Promise<Figure> {
  const rules = { ...listRules(4), play: (_state: number[], move: number) => [move] };
  const { world, people } = await tableOf(4, 2, { faults: { loss: 0.05 } }, rules);
  const heapMiB: number[] = [];
  for (let visit = 1; visit <= 2880; visit++) {
    const machine = addSkewed(world, 'visitor', { resumeKey: `visitor ${visit >> 1}` });
    const table = joinTable(machine.peer, 'list', rules);
    void machine.peer.join();
    for (const mover of [table, people[visit % 2].table])
      mover.ready.then(() => mover.move(visit)).catch(() => {});
    await world.run(10_000);
    if (world.random() < 0.5) machine.kill();
    else void table.leave().then(() => machine.peer.close());
    await world.run(20_000);
    world.machines.length = 0;
    if (visit % 480 === 0) heapMiB.push(usedHeapMiB());
  }
  return atMost(
    1,
    'Heap growth at a table from hour 4 to hour 24, with 2,880 visitors',
    heapMiB[5] - heapMiB[0],
    'MiB',
  );
}

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const link of LINKS) {
    figures.push(
      await agreement(link, 3, false, 40),
      await agreement(link, 8, false, 10),
      await agreement(link, 16, false, 2),
      await agreement(link, 3, true, 10),
      await agreement(link, 8, true, 2),
      await writeShare(link),
      await handover(link),
      await races(link),
      await games(link, link === 'lanes' ? 500 : 30),
      await checkersPace(link),
    );
  }
  figures.push(
    await carryingOn(),
    await reloading(),
    await slowLink(),
    await crowdedTable(),
    await tableHeap(),
    await resolvedMoves(2000),
  );
  return figures;
}
