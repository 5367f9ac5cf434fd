import { randomBytes } from 'node:crypto';
import { startCloudServer } from '../../cloud-server/index.ts';
import { createPeer, type Peer, type ProfileName } from '../../peer/index.ts';
import { bundlePage, LIBRARY_ONLY, WITH_GAMES } from '../browser/bundle.ts';
import { openInClassroom } from '../browser/classroom.ts';
import { chromiumPath } from '../support/browser.ts';
import { atMost, type Figure, median, show } from './figure.ts';
import { prose } from './inputs.ts';

/** Runs in the page and in Node alike, so it may use nothing from outside itself. */
async function timeSends({ text, count }, sender: Peer = globalThis.peer): Promise<number[]> {
  const timesMs: number[] = [];
  while (timesMs.length < count) {
    await new Promise((resolve) => setTimeout(resolve, 150));
    const startMs = performance.now();
    await sender.send('sink', text);
    timesMs.push(performance.now() - startMs);
  }
  return timesMs;
}

async function timeRoom(files, profile: ProfileName, loads): Promise<Figure[]> {
  const cloud = await startCloudServer({ port: 0, profile, faults: { seed: 1 } });
  const { page, rename, close } = await openInClassroom(files);
  const [sink, node] = ['sink', 'node'].map((name) => createPeer({ url: cloud.url, profile, name }));
  const join = (options) =>
    page.evaluate(async (options) => {
      const startMs = performance.now();
      globalThis.peer = globalThis.createPeer(options);
      await globalThis.peer.join();
      return performance.now() - startMs;
    }, options);
  try {
    sink.on('message', () => {});
    await Promise.all([sink.join(), node.join()]);
    const options = { url: rename(cloud.url), profile, name: 'page' };
    const privateMs = await join({ ...options, room: 2, secret: 'open sesame' });
    const compare = `with a secret: ${show(privateMs, 'ms')}`;
    const figures: Figure[] = [{ name: `join, ${profile}`, value: show(await join(options), 'ms'), compare }];
    for (const { name, ...load } of loads) {
      const value = show(median(await page.evaluate(timeSends, load)), 'ms');
      const compare = `from Node: ${show(median(await timeSends(load, node)), 'ms')}`;
      figures.push({ name: `${name} from a page, until confirmed, ${profile}`, value, compare });
    }
    return figures;
  } finally {
    await Promise.all([close(), sink.close(), node.close()]);
    await cloud.close();
  }
}

export async function measure(): Promise<Figure[]> {
  const { files, firstLoadBytes, allBytes } = await bundlePage(LIBRARY_ONLY);
  const withGames = await bundlePage(WITH_GAMES);
  const sizes = [
    atMost(40, 'the library in a page, gzipped', firstLoadBytes / 1000, 'KB'),
    { name: 'with the chunks that it fetches on demand', value: show(allBytes / 1000, 'KB') },
    { name: 'the library and all of cloudpost/games', value: show(withGames.firstLoadBytes / 1000, 'KB') },
  ];
  if (!chromiumPath) return sizes;
  const noise = (length) => randomBytes(length).toString('base64').slice(0, length);
  return [
    ...sizes,
    ...(await timeRoom(files, 'scratch', [
      { name: '"Wazzup!" (median of 15)', text: 'Wazzup!', count: 15 },
      { name: '10 KB of prose', text: prose(), count: 1 },
    ])),
    ...(await timeRoom(files, 'turbowarp', [
      { name: '100 KB of random base64', text: noise(100_000), count: 1 },
      { name: '1 MiB of random base64', text: noise(2 ** 20), count: 1 },
    ])),
  ];
}
