import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { SET_FRAMES } from '../server/support/client-frames.ts';
import { joinRoom, type Player } from '../server/support/player.ts';
import { cpuUs, memoryKiB, type Target } from './server-process.ts';

const PERIOD_MS = 100;
const WARM_UP_MS = 2000;
const MAX_LATENESS_MS = 10;
const INDEX_DIGITS = 9;
const FILLER = '7'.repeat(256 - INDEX_DIGITS);
const FORMATS = Object.values(SET_FRAMES);
const JOINS_AT_ONCE = 100;
/** Multiples of this fall evenly over the period, in an order that has nothing to do with rooms. */
const GOLDEN_RATIO = 0.618033988749895;

export async function fillRooms(url: string, rooms: number, seats: number): Promise<Player[]> {
  const firstRoom = randomInt(1e9);
  const players: Player[] = [];
  while (players.length < rooms * seats) {
    const length = Math.min(JOINS_AT_ONCE, rooms * seats - players.length);
    const places = Array.from({ length }, (_, index) => players.length + index);
    const joins = places.map((place) =>
      joinRoom(url, `${firstRoom + Math.floor(place / seats)}`, `player${10 + place}`),
    );
    players.push(...(await Promise.all(joins)));
  }
  return players;
}

export async function dismiss(players: Player[]): Promise<void> {
  for (const { socket } of players) socket.terminate();
  await Promise.all(players.map(({ closed }) => closed));
}

function quantile(samples: number[], fraction: number): number {
  return Float64Array.from(samples).sort()[Math.floor(fraction * (samples.length - 1))] ?? Number.NaN;
}

/** Every client writes 256 digits to its own variable ten times a second, whether or not the server keeps up. */
export async function measureRelay(target: Target, rooms: number, seats: number, seconds: number) {
  const players = await fillRooms(target.url, rooms, seats);
  const sentAtMs: number[] = [];
  const latenciesMs: number[] = [];
  const latenessMs: number[] = [];
  let received = 0;
  let start: { cpuUs: number; received: number; firstWrite: number } | undefined;
  for (const player of players) {
    let arrivedAtMs = 0;
    player.socket.prependListener('message', () => {
      arrivedAtMs = performance.now();
    });
    player.onUpdate = ({ value }) => {
      received++;
      const write = Number(`${value}`.slice(0, INDEX_DIGITS));
      if (start && write >= start.firstWrite) latenciesMs.push(arrivedAtMs - (sentAtMs[write] as number));
    };
  }
  const turns = players
    .map((player, place) => ({
      player,
      format: FORMATS[place % FORMATS.length] as (typeof FORMATS)[number],
      name: `☁ seat ${place % seats}`,
      offsetMs: ((place * GOLDEN_RATIO) % 1) * PERIOD_MS,
    }))
    .sort((a, b) => a.offsetMs - b.offsetMs);

  const beginMs = performance.now();
  for (let elapsedMs = 0; elapsedMs < WARM_UP_MS + seconds * 1000; elapsedMs += PERIOD_MS) {
    if (elapsedMs === WARM_UP_MS) start = { cpuUs: cpuUs(target), received, firstWrite: sentAtMs.length };
    for (const { player, format, name, offsetMs } of turns) {
      const dueMs = beginMs + elapsedMs + offsetMs;
      while (performance.now() < dueMs) await sleep(1);
      const nowMs = performance.now();
      if (start) latenessMs.push(nowMs - dueMs);
      const value = `${sentAtMs.push(nowMs) - 1}`.padStart(INDEX_DIGITS, '0') + FILLER;
      player.socket.send(format({ ...player.identity, name, value }));
    }
  }
  const cpuUsPerUpdate = (cpuUs(target) - (start?.cpuUs ?? 0)) / (received - (start?.received ?? 0));
  for (let before = -1; before < received; await sleep(300)) before = received;
  await dismiss(players);
  return {
    'CPU µs an update': cpuUsPerUpdate,
    'median ms': quantile(latenciesMs, 0.5),
    'p99 ms': quantile(latenciesMs, 0.99),
    lost: sentAtMs.length * (seats - 1) - received,
    // A generator that runs late writes in bursts, which flatters a server that batches.
    'on schedule': quantile(latenessMs, 0.99) <= MAX_LATENESS_MS,
  };
}

export async function measureConnections(target: Target, seconds: number) {
  const beforeKiB = memoryKiB(target);
  const players = await fillRooms(target.url, 1000, 10);
  await sleep(seconds * 1000);
  const grownKiB = memoryKiB(target) - beforeKiB;
  await Promise.all(players.map((player) => player.sync()));
  const held = players.filter(({ socket }) => socket.readyState === socket.OPEN).length;
  await dismiss(players);
  return { held, 'KiB a connection': grownKiB / players.length };
}
