import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCloudServer } from '../../cloud-server/index.ts';
import { createPeer, type Peer } from '../../peer/index.ts';
import { startCommand } from './command-process.ts';
import type { Figure } from './figure.ts';
import { inBatches } from './pipe.ts';

async function listenCost(url: string, flags: string[], send: () => Promise<unknown>) {
  const bob = startCommand(['listen', '--url', url, '--name', 'bob', ...flags]);
  await once(bob.child.stderr, 'data');
  await send();
  return bob.cost;
}

async function fileFigures(url: string, alice: Peer, folder: string, byteCount: number): Promise<Figure[]> {
  const [file, bytes] = [join(folder, `${byteCount}`), randomBytes(byteCount)];
  const size = `${byteCount.toLocaleString('en')} random bytes`;
  writeFileSync(file, bytes);
  const sending = await startCommand(['send', 'alice', '--url', url, '--file', file]).cost;
  const saving = await listenCost(url, ['--output', `${file}.copy`], () => alice.send('bob', bytes));
  return [
    { name: `\`send --file\`: ${size}`, value: sending },
    { name: `\`listen --output\`: ${size}`, value: saving },
  ];
}

export async function measure(): Promise<Figure[]> {
  await using cloud = await startCloudServer({ port: 0, profile: 'host' });
  await using alice = createPeer({ url: cloud.url, name: 'alice' });
  alice.on('message', () => {});
  await alice.join();
  const folder = mkdtempSync(join(tmpdir(), 'bench-messages-'));
  const figures: Figure[] = [];
  for (const byteCount of [100_000, 1_000_000])
    figures.push(...(await fileFigures(cloud.url, alice, folder, byteCount)));
  rmSync(folder, { recursive: true });
  for (const count of [10_000, 100_000]) {
    const send = () => inBatches(count, (x) => alice.send('bob', { x }));
    const value = await listenCost(cloud.url, ['--count', `${count}`], send);
    figures.push({ name: `\`listen\`: ${count.toLocaleString('en')} messages`, value });
  }
  return figures;
}
