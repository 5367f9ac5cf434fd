import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocketServer } from 'ws';
import { encodeLine } from '../../peer/client/cloud-messages.ts';
import { Movers } from '../sim/movers.ts';
import { randomBytes } from '../sim/random.ts';
import { type Machine, names, World } from '../sim/world.ts';
import { startCommand } from './command-process.ts';
import { type Figure, show } from './figure.ts';
import { cpuUs, memoryKiB } from './server-process.ts';

type Traffic = { atMs: number; text: string }[];

/** What the peers do, one after the other. Each resolves with the number of messages that it sent. */
const SCENES: Record<string, (world: World, machines: Machine[]) => Promise<number>> = {
  async 'all move for 3 s'(world, machines) {
    const movers = new Movers(world.random);
    for (const { peer } of machines) movers.add(peer);
    await world.run(3000);
    movers.stop();
    return 0;
  },
  async 'all broadcast a score, three times'(world, machines) {
    for (const round of [1, 2, 3])
      await world.settle(Promise.all(machines.map(({ peer }) => peer.broadcast({ round, score: peer.id }))));
    return 3 * machines.length;
  },
  async 'one broadcasts 100,000 random bytes'(world, [{ peer }]) {
    await world.settle(peer.broadcast(randomBytes(100_000, world.random)));
    return 1;
  },
};

/** So many real peers would take the whole machine, so they are simulated beforehand. */
async function record(peerCount: number) {
  const world = new World({ profile: 'host' });
  const traffic: Traffic = [];
  const socket = world.connect({
    onOpen: () => socket.send(encodeLine('handshake', 'recorder', '1')),
    onText: (text) => traffic.push({ atMs: world.nowMs, text }),
    onClose() {},
  });
  const machines = await world.joinAll(names(peerCount));
  for (const { peer } of machines) peer.on('message', () => {});
  const scenes = [{ name: 'all join', sent: 0, traffic: traffic.splice(0) }];
  for (const [name, play] of Object.entries(SCENES))
    scenes.push({ name, sent: await play(world, machines), traffic: traffic.splice(0) });
  return scenes;
}

async function replay(peerCount: number): Promise<Figure[]> {
  const scenes = await record(peerCount);
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const url = `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { child, lines, cost } = startCommand(['watch', '--url', url]);
  const [socket] = await once(server, 'connection');
  const target = { url, pid: child.pid };
  const figures: Figure[] = [];
  let shown = 0;
  let onEnd = () => {};
  lines.on('line', (line) => {
    if (/^ *\S+ message /.test(line)) shown++;
    if (line.includes('☁ end')) onEnd();
  });
  for (const { name, sent, traffic } of scenes) {
    const [startMs, startUs, shownBefore] = [performance.now() - traffic[0].atMs, cpuUs(target), shown];
    for (const { atMs, text } of traffic) {
      if (startMs + atMs > performance.now() + 1) await sleep(startMs + atMs - performance.now());
      socket.send(text);
    }
    socket.send(encodeLine('set', 'recorder', '1', { name: '☁ end', value: '1' }));
    await new Promise<void>((resolve) => (onEnd = resolve));
    const kilobytes = traffic.reduce((sum, { text }) => sum + text.length, 0) / 1000;
    figures.push({
      name: `${peerCount} peers: ${name}`,
      value: `${show((cpuUs(target) - startUs) / 1e6, 's')}, ${show(memoryKiB(target, 'VmHWM') / 1024, 'MiB')}`,
      compare: `${show(kilobytes, 'KB')} of traffic, ${shown - shownBefore} of ${sent} messages shown`,
    });
  }
  // It ends by itself at the next line, once its reader has gone.
  child.stdout.destroy();
  socket.close();
  server.close();
  await cost;
  return figures;
}

export async function measure(): Promise<Figure[]> {
  return [...(await replay(10)), ...(await replay(100))];
}
