import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { DiskRecords } from '../../cloud-server/stores/disk-records.ts';
import { startCommand } from './command-process.ts';
import { type Figure, show } from './figure.ts';
import { cpuUs } from './server-process.ts';

const CONSOLE_SECONDS = 10;
const FULL_ROOM = new Map(Array.from({ length: 10 }, (_, index) => [`☁ ${index}`, '7'.repeat(256)]));

async function fillStore(data: string, roomCount: number) {
  const records = new DiskRecords(data);
  await records.save(new Map(Array.from({ length: roomCount }, (_, id) => [`${id}`, FULL_ROOM])));
  await records.close();
}

async function consoleCost(data: string) {
  const { child, lines, cost } = startCommand(['serve', '--port', '0', '--data', data]);
  const [, host, token] = await new Promise<string[]>((resolve) =>
    lines.on('line', (line) => line.startsWith('Console') && resolve(/\/\/(.+?)\/.*=(.+)/.exec(line))),
  );
  const server = { url: `ws://${host}`, pid: child.pid };
  const [startMs, startUs] = [performance.now(), cpuUs(server)];
  const feed = new WebSocket(`${server.url}/console/feed`, ['console', token]);
  while (!JSON.parse((await once(feed, 'message'))[0]).rooms.isComplete);
  const listedMs = performance.now() - startMs;
  await sleep(CONSOLE_SECONDS * 1000 - listedMs);
  const msEachSecond = (cpuUs(server) - startUs) / 1000 / CONSOLE_SECONDS;
  child.kill();
  return `listed in ${show(listedMs, 'ms')}, ${show(msEachSecond, 'ms')} a second; with the start, ${await cost}`;
}

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const roomCount of [100, 1000, 10_000]) {
    const folder = mkdtempSync(join(tmpdir(), 'bench-rooms-'));
    const [data, file] = [join(folder, 'data'), join(folder, 'room.json')];
    const room = (...words: string[]) => startCommand(['room', ...words, '--data', data]).cost;
    const add = (name: string, value: string) =>
      figures.push({ name: `${name}, ${roomCount.toLocaleString('en')} rooms`, value });
    writeFileSync(file, '{"room": "42", "variables": {}}');
    await room('import', '42', file);
    await fillStore(data, roomCount);
    add('`room export`', await room('export', '42', file));
    add('`room import`', await room('import', '42', file));
    add('An open console', await consoleCost(data));
    rmSync(folder, { recursive: true });
  }
  return figures;
}
