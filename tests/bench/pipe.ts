import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { startCloudServer } from '../../cloud-server/index.ts';
import { createPeer, type Peer } from '../../peer/index.ts';
import { type Figure, show } from './figure.ts';
import { CLI, cpuUs, memoryKiB } from './server-process.ts';

const AT_ONCE = 5000;

/** Does through the library what `pipe` is made to do below. A line of input makes it send that many messages. */
const LIBRARY_BOT = `
  import { createPeer } from 'cloudpost';
  const peer = createPeer({ url: process.argv[1], name: 'robot' });
  peer.receive(() => {});
  peer.handle('echo', (data) => data);
  await peer.join();
  console.log('{"type":"ready"}');
  for await (const count of process.stdin)
    for (let sent = 0; sent < Number(count); sent += ${AT_ONCE})
      await Promise.all(Array.from({ length: ${AT_ONCE} }, (_, x) => peer.send('alice', { x })));
`;

export async function inBatches(count: number, start: (x: number) => Promise<unknown>) {
  for (let done = 0; done < count; done += AT_ONCE)
    await Promise.all(Array.from({ length: AT_ONCE }, (_, x) => start(x)));
}

const WORKLOADS = {
  sends: (alice: Peer, count: number, makeBotSend: () => void) =>
    new Promise<void>((resolve) => {
      alice.on('message', () => --count === 0 && resolve());
      makeBotSend();
    }),
  receives: (alice: Peer, count: number) => inBatches(count, (x) => alice.send('robot', { x })),
  answers: (alice: Peer, count: number) => inBatches(count, (x) => alice.request('robot', 'echo', { x })),
};

async function run(way: 'pipe' | 'library', workload: keyof typeof WORKLOADS, count: number) {
  await using cloud = await startCloudServer({ port: 0, profile: 'host' });
  await using alice = createPeer({ url: cloud.url, name: 'alice' });
  const bot = spawn(
    process.execPath,
    way === 'pipe'
      ? [CLI, 'pipe', '--url', cloud.url, '--name', 'robot', '--handle', 'echo']
      : ['--input-type=module', '-e', LIBRARY_BOT, cloud.url],
  );
  const write = (line: unknown) => bot.stdin.write(`${JSON.stringify(line)}\n`);
  const isReady = new Promise<void>((resolve) =>
    createInterface(bot.stdout).on('line', (line) => {
      const { type, id, data } = JSON.parse(line);
      if (type === 'ready') resolve();
      if (type === 'request') write({ type: 'answer', id, data });
    }),
  );
  await Promise.all([isReady, alice.join()]);
  const target = { url: cloud.url, pid: bot.pid };
  const [startMs, startUs] = [performance.now(), cpuUs(target)];
  await WORKLOADS[workload](alice, count, () => {
    if (way === 'library') write(count);
    else
      for (let sent = 0; sent < count; sent++)
        write({ type: 'send', to: 'alice', data: { x: sent % AT_ONCE } });
  });
  const seconds = (performance.now() - startMs) / 1000;
  const usEach = (cpuUs(target) - startUs) / count;
  const mebibytes = memoryKiB(target, 'VmHWM') / 1024;
  bot.kill();
  await once(bot, 'close');
  return `${show(seconds, 's')}, ${show(usEach, 'µs')} each, ${show(mebibytes, 'MiB')}`;
}

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const workload of ['sends', 'receives', 'answers'] as const) {
    for (const count of [10_000, 100_000]) {
      figures.push({
        name: `\`pipe\` ${workload} ${count.toLocaleString('en')}`,
        value: await run('pipe', workload, count),
        compare: `library ${await run('library', workload, count)}`,
      });
    }
  }
  return figures;
}
