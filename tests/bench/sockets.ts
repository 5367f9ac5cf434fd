import { setTimeout as sleep } from 'node:timers/promises';
import { startCloudServer } from '../../cloud-server/index.ts';
import { createPeer, type Peer, type PeerOptions } from '../../peer/index.ts';
import { keepChatting, Movers } from '../sim/movers.ts';
import { randomBytes, seededRandom } from '../sim/random.ts';
import { keepBusy } from '../sim/workloads.ts';
import { names } from '../sim/world.ts';
import { atLeast, atMost, type Figure, median, overSeeds, show, sum } from './figure.ts';
import { byteCount, moves, playerName, prose, scoreboard, TEN_KB } from './inputs.ts';

/** Real peers, real timers and a real server, on loopback. */
async function inRoom<Result>(
  count: number,
  options: Partial<PeerOptions> & { faults?: object },
  use: (peers: Peer[]) => Promise<Result>,
) {
  const { faults, ...peerOptions } = options;
  await using cloud = await startCloudServer({ port: 0, profile: options.profile, faults });
  const peers = names(count).map((name) => createPeer({ url: cloud.url, name, ...peerOptions }));
  for (const peer of peers) peer.on('message', () => {});
  await Promise.all(peers.map((peer) => peer.join()));
  await sleep(1500);
  try {
    return await use(peers);
  } finally {
    await Promise.all(peers.map((peer) => peer.close({ drainMs: 0 })));
  }
}

const transfer = (options: object, messages: unknown[]) =>
  inRoom(2, options, async ([from, to]) => {
    const [startMs, writesBefore] = [performance.now(), from.stats.writes];
    await Promise.all(messages.map((data) => from.send(to.id, data)));
    const bytes = sum(messages.map(byteCount));
    return {
      perWrite: bytes / (from.stats.writes - writesBefore),
      perSecond: (1000 * bytes) / (performance.now() - startMs),
    };
  });

const loneDelayMs = (link: 'lanes' | 'classic') =>
  inRoom(2, { link, faults: { jitterMs: 0 } }, async ([from, to]) => {
    const delays = await overSeeds(9, async () => {
      await sleep(700);
      const startMs = performance.now();
      const arrived = new Promise<number>((resolve) => to.on('message', () => resolve(performance.now())));
      await from.send(to.id, 'Wazzup!');
      return (await arrived) - startMs - 100;
    });
    return median(delays);
  });

const wazzupsPerSecond = (link: 'lanes' | 'classic') =>
  inRoom(8, { link }, async (peers) => {
    const tallies = peers.map((peer, index) =>
      keepBusy(
        peer,
        200,
        () => peers[(index + 1) % 8],
        () => 'Wazzup!',
      ),
    );
    await sleep(10_000);
    for (const tally of tallies) tally.isStopped = true;
    return sum(tallies.map(({ confirmed }) => confirmed)) / 10;
  });

const joinSeconds = () =>
  inRoom(8, {}, async (peers) => {
    const startMs = performance.now();
    await using newcomer = createPeer({ url: peers[0].url, name: 'newcomer' });
    const hasAll = (peer: Peer) =>
      new Promise((resolve) => peer.on('join', () => peer.users.length === 8 && resolve(0)));
    const joined = newcomer.join();
    await Promise.all([newcomer, ...peers].map(hasAll));
    const seconds = (performance.now() - startMs) / 1000;
    await joined;
    return seconds;
  });

const CROWD_SECONDS = 20;

const movingCrowd = () =>
  inRoom(30, { profile: 'turbowarp' }, async (peers) => {
    const movers = new Movers(Math.random);
    for (const peer of peers) movers.add(peer);
    await sleep(5000);
    movers.restartCount();
    const chat = keepChatting(peers, peers, 2000, Math.random);
    const startMs = performance.now();
    await sleep(CROWD_SECONDS * 1000);
    const fewestStates = (1000 * Math.min(...movers.between())) / (performance.now() - startMs);
    await chat.stop();
    movers.stop();
    return { fewestStates, confirmMs: chat.p95Ms() };
  });

export async function measure(): Promise<Figure[]> {
  const random = seededRandom(99);
  const [noise, text, scores, backlog] = await Promise.all(
    [[randomBytes(TEN_KB, random)], [prose()], [scoreboard(random, playerName)], moves(200, random)].map(
      (messages) => transfer({}, messages),
    ),
  );
  const large = await transfer({ profile: 'turbowarp' }, [randomBytes(2 ** 20, random)]);
  const crowd = await movingCrowd();
  return [
    atLeast(8, '30 moving peers on `turbowarp`: fewest states a second', crowd.fewestStates),
    atMost(1000, 'Their 95th percentile to confirm a send', crowd.confirmMs, 'ms'),
    atMost(
      10,
      "Lone message: median delay above the link's own",
      await loneDelayMs('lanes'),
      'ms',
      `classic ${show(await loneDelayMs('classic'), 'ms')}`,
    ),
    atLeast(
      90,
      'Bytes a write: incompressible, 10 KB',
      noise.perWrite,
      '',
      `${show(noise.perSecond, 'B/s')} to confirmation`,
    ),
    atLeast(244, 'Bytes a write: English prose, 10 KB', text.perWrite),
    atLeast(550, 'Bytes a write: JSON scoreboard, names like player4821', scores.perWrite),
    atLeast(300, 'Bytes a write: 200 JSON moves', backlog.perWrite),
    atLeast(
      750,
      '"Wazzup!"s a second, 8 busy peers',
      await wazzupsPerSecond('lanes'),
      '',
      `classic ${show(await wazzupsPerSecond('classic'))}`,
    ),
    atMost(0.6, 'Joining a room of 8', await joinSeconds(), 's'),
    atLeast(250, '1 MiB incompressible on `turbowarp`', large.perSecond / 1000, 'KB/s'),
  ];
}
