import { percentile } from '../games/support/room.ts';
import { contentsOf, SharingRoom } from '../games/support/variable-trials.ts';
import { names } from '../sim/world.ts';
import { atMost, type Figure, median, show, sum, usedHeapMiB } from './figure.ts';

const ROOM = 30;
const CHANGES = 200;
/** `RACES=1000 npm run bench -- variables` runs the full count, which takes some minutes. */
const RACES = Number(process.env.RACES ?? 100);
const RACES_IN_A_ROOM = 50;

const writesOf = ({ players }: SharingRoom) => sum(players.map(({ peer }) => peer.stats.writes));

async function changes(): Promise<Figure[]> {
  const room = await SharingRoom.of(ROOM, { isLong: true });
  await room.world.run(5000);
  const figures: Figure[] = [];
  for (const [loss, targetMs] of [
    [0, 250],
    [0.2, 700],
  ]) {
    room.world.setFaults({ loss });
    const [delaysMs, writesBefore] = [[], writesOf(room)];
    for (let count = 0; count < CHANGES; count++) {
      delaysMs.push(await room.timeChange(count + loss));
      await room.world.run(1000 * room.world.random());
    }
    const writes = `${show((writesOf(room) - writesBefore) / CHANGES)} writes a change`;
    figures.push(
      atMost(
        targetMs,
        `A change is seen by all, p95, ${100 * loss}% loss`,
        percentile(delaysMs, 0.95),
        'ms',
        writes,
      ),
    );
  }
  return figures;
}

async function latecomers(present: number): Promise<Figure[]> {
  const room = await SharingRoom.of(present, { isLong: true });
  await room.fill(room.players[0], 1000);
  const figures: Figure[] = [];
  for (const [count, loss, target] of [
    [1, 0, 10],
    [10, 0, 15],
    [10, 0.2],
  ]) {
    await room.world.run(5000);
    room.world.setFaults({ loss });
    const startMs = room.world.nowMs;
    const late = await room.join(...names(count).map((name) => `late-${name}`));
    const seconds = (room.world.nowMs - startMs) / 1000;
    if (late.some(({ shared }) => contentsOf(shared) !== contentsOf(room.players[0].shared)))
      throw new Error('A latecomer was ready too soon.');
    const name = `${count} late, 1,000 variables, ${present} present, ${100 * loss}% loss`;
    figures.push(target ? atMost(target, name, seconds, 's') : { name, value: show(seconds, 's') });
    room.world.setFaults({ loss: 0 });
    await room.all(late.map(({ peer }) => peer.close()));
  }
  return figures;
}

async function races(): Promise<Figure[]> {
  const results = [];
  for (let seed = 1; results.length < RACES; seed++) {
    const room = await SharingRoom.of(ROOM, { seed, faults: { loss: 0.2 }, isLong: true });
    const { world } = room;
    for (let count = 0; count < RACES_IN_A_ROOM && results.length < RACES; count++) {
      const claimants = 2 + Math.floor(7 * world.random());
      results.push(await room.race(`coin ${count}`, claimants, Number(world.random() < 0.5)));
      while (room.living.length < ROOM) room.add(`new${room.players.length}`);
      await world.run(500);
    }
    await world.run(10_000);
    await room.agree();
  }
  const seconds = results.map(({ durationMs }) => durationMs / 1000);
  return [
    atMost(
      0,
      `Races with two winners, of ${RACES}`,
      results.filter(({ winners }) => winners.length > 1).length,
    ),
    atMost(
      1,
      'Until every claimant knows, median',
      median(seconds),
      's',
      `p95 ${show(percentile(seconds, 0.95), 's')}`,
    ),
  ];
}

/** A project in a busy room sees about 55% of frames. */
async function racesAmongBusyReaders(): Promise<Figure> {
  const room = await SharingRoom.of(ROOM, { isLong: true });
  room.world.setFaults({ loss: 0.45 });
  const seconds = [];
  for (let count = 0; count < 28; count++)
    seconds.push((await room.race(`coin ${count}`, 2 + (count % 7))).durationMs / 1000);
  return atMost(1.5, 'The same at 45% loss, with nobody dying', median(seconds), 's');
}

async function coins(): Promise<Figure> {
  const room = await SharingRoom.of(2, { isLong: true });
  const heapsMiB = [];
  for (let coin = 1; coin <= 3 * 3600; coin++) {
    const { shared } = room.players[coin % 2];
    await room.all([shared.claim(`coin ${coin}`, 1).then(() => shared.delete(`coin ${coin}`))]);
    await room.world.run(400);
    if (coin % 3600 === 0) heapsMiB.push(usedHeapMiB());
  }
  return atMost(
    1,
    'Heap growth from coin 3,600 to 10,800, each claimed and deleted',
    heapsMiB[2] - heapsMiB[0],
    'MiB',
  );
}

export async function measure(): Promise<Figure[]> {
  const catchUps = [...(await latecomers(ROOM)), ...(await latecomers(1))];
  return [
    ...(await changes()),
    ...catchUps,
    ...(await races()),
    await racesAmongBusyReaders(),
    await coins(),
  ];
}
