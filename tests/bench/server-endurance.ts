import { setTimeout as sleep } from 'node:timers/promises';
import { joinRoom, type Player } from '../server/support/player.ts';
import { dismiss, fillRooms } from './server-load.ts';
import { memoryKiB, startHost, type Target } from './server-process.ts';

const STALLED_READERS = 10;
const INDEX_DIGITS = 9;
const KILL_ROOMS = 20;
const MAY_LOSE_MS = 1000;

function numbered(index: number, digits: number): string {
  return `${index}`.padStart(INDEX_DIGITS, '0').padEnd(digits, '7');
}

function numberOf(value: string | number): number {
  return Number(`${value}`.slice(0, INDEX_DIGITS));
}

/** Ten clients stop reading while 100,000-digit values flow as fast as the server takes them. */
export async function measureSlowReaders(target: Target, writes: number) {
  const players = await fillRooms(target.url, 1, STALLED_READERS + 3);
  const [writer, ...others] = players as [Player, ...Player[]];
  const readers = others.slice(STALLED_READERS).map((player) => ({ player, inOrder: 0 }));
  for (const { socket } of others.slice(0, STALLED_READERS)) socket.pause();
  for (const reader of readers) {
    reader.player.onUpdate = ({ value }) => {
      if (value === numbered(reader.inOrder, 100_000)) reader.inOrder++;
    };
  }
  const beforeKiB = memoryKiB(target);
  for (let index = 0; index < writes; index++) {
    writer.set('☁ big', numbered(index, 100_000));
    if (index % 20 === 19) await writer.sync();
  }
  await writer.sync();
  // A server that batches may still hold the last few.
  const missed = () => readers.reduce((sum, { inOrder }) => sum + writes - inOrder, 0);
  for (let tries = 0; tries < 100 && missed() > 0; tries++) await sleep(50);
  const grownMiB = (memoryKiB(target, 'VmHWM') - beforeKiB) / 1024;
  await dismiss(players);
  return { 'peak growth MiB': grownMiB, 'missed by the others': missed() };
}

/** Kills a server under load, again and again, and checks what the next one finds in its store. */
export async function measureKills(folder: string, rounds: number) {
  const sentAtMs: number[] = [];
  let killedAtMs = 0;
  let oldestLostMs = 0;
  let faultyRooms = 0;
  for (let round = 0; round <= rounds; round++) {
    const server = await startHost(folder);
    const players = await Promise.all(
      Array.from({ length: KILL_ROOMS }, (_, room) => joinRoom(server.url, `${room}`)),
    );
    for (const { heard } of round === 0 ? [] : players) {
      const value = heard[0]?.value ?? '';
      const kept = heard.length === 1 && value === numbered(numberOf(value), 256) ? numberOf(value) : -1;
      const lostMs = killedAtMs - (sentAtMs[kept + 1] ?? killedAtMs);
      oldestLostMs = Math.max(oldestLostMs, lostMs);
      if (lostMs > MAY_LOSE_MS) faultyRooms++;
    }
    // Each round lasts longer than may be lost, and ends at a different point between two saves.
    const endMs = performance.now() + (round === rounds ? 0 : MAY_LOSE_MS + 100 + ((round * 137) % 500));
    while (performance.now() < endMs) {
      const value = numbered(sentAtMs.push(performance.now()) - 1, 256);
      for (const player of players) player.set('☁ count', value);
      await sleep(2);
    }
    killedAtMs = performance.now();
    await server.stop('SIGKILL');
    await dismiss(players);
  }
  return { rounds, 'oldest lost write ms': oldestLostMs, 'rooms that lost more than a second': faultyRooms };
}
