import { randomBytes } from 'node:crypto';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startCloudServer } from '../../cloud-server/index.ts';
import { sharedClock } from '../../peer/games/index.ts';
import { createPeer } from '../../peer/index.ts';
import { presenceSeenBy } from '../peer/outages.ts';
import { chromiumPath } from '../support/browser.ts';
import { runCli, startCli } from '../support/cli.ts';
import { bundlePage, WITH_GAMES } from './bundle.ts';
import { openInClassroom } from './classroom.ts';

describe.skipIf(!chromiumPath)('a page that imports the library, over plain http', () => {
  let cloud;
  let classroom;
  let page;
  let room = 100;

  beforeAll(async () => {
    cloud = await startCloudServer({ port: 0, profile: 'turbowarp', faults: { delayMs: 5, jitterMs: 0 } });
    const { files, warnings } = await bundlePage(WITH_GAMES);
    expect(warnings).toEqual([]);
    classroom = await openInClassroom(files);
    page = classroom.page;
  });

  afterEach(async () => {
    await page.evaluate(() => window.peer?.close());
    expect(classroom.errors).toEqual([]);
  });

  afterAll(() => Promise.all([classroom?.close(), cloud?.close()]));

  /** In a new room. The page answers an `echo` request with its data. */
  function joinPage(options = {}) {
    return page.evaluate(
      (options) => {
        window.peer = window.createPeer({ name: 'page', ...options });
        window.inbox = [];
        peer.on('message', ({ from, data }) => inbox.push([from.name, data]));
        peer.on('state', ({ data }) => peer.setState({ saw: data }));
        peer.handle('echo', (data) => data);
        return peer.join();
      },
      { url: classroom.rename(cloud.url), room: ++room, ...options },
    );
  }

  async function joinBoth(options = {}) {
    const joined = joinPage(options);
    const node = createPeer({ url: cloud.url, room, name: 'node', ...options });
    onTestFinished(() => node.close());
    const digits = { written: 0, read: 0 };
    node.on('variable', ({ value, own }) => {
      digits[own ? 'written' : 'read'] += value.length;
    });
    await Promise.all([joined, node.join()]);
    /** Sends data to the page and back, and counts the digits that went each way. */
    async function echo(data) {
      Object.assign(digits, { written: 0, read: 0 });
      const answer = await node.request('page', 'echo', data);
      expect(data instanceof Buffer ? data.equals(answer) : answer).toEqual(data instanceof Buffer || data);
      return { ...digits };
    }
    return { node, echo };
  }

  test('exchanges messages with a terminal peer, having fetched one script', async () => {
    expect(await page.evaluate(() => [isSecureContext, typeof crypto.subtle])).toEqual([false, 'undefined']);
    await joinPage();
    const flags = ['--url', cloud.url, '--room', `${room}`];
    const listener = startCli(['listen', ...flags, '--name', 'bob', '--count', '1']);
    const sent = runCli(['send', 'page', 'é😀 007', ...flags, '--name', 'carol']);
    await listener.printed(/Listening/, 'stderr');
    await page.evaluate(() => peer.send('bob', { phrase: 'Wazzup!' }));
    const printed = JSON.parse((await listener.exited).stdout);
    expect(printed).toMatchObject({ from: { name: 'page' }, data: { phrase: 'Wazzup!' } });
    expect(await sent).toMatchObject({ code: 0 });
    expect(await page.evaluate(() => inbox)).toEqual([['carol', 'é😀 007']]);
    expect(classroom.fetched.filter((url) => url.endsWith('.js'))).toHaveLength(1);
  });

  test('compresses both ways, against earlier messages too, and takes large ones', async () => {
    const { echo } = await joinBoth({ profile: 'turbowarp' });
    const noise = randomBytes(1000);
    const first = await echo(noise);
    const again = await echo(noise);
    const text = await echo('All work and no play. '.repeat(45_000));
    for (const way of ['written', 'read']) {
      expect(first[way]).toBeGreaterThan(2400);
      expect(again[way]).toBeLessThan(first[way] / 2);
      expect(text[way]).toBeLessThan(50_000);
    }
    await echo(randomBytes(100_000));
  });

  test('shares messages and states in a private room', async () => {
    const { node, echo } = await joinBoth({ secret: 'open sesame' });
    await echo('Wazzup!');
    const seen = new Promise((resolve) => node.on('state', ({ data }) => resolve(data)));
    node.setState({ x: 1, trail: 'left '.repeat(100) });
    expect(await seen).toEqual({ saw: { x: 1, trail: 'left '.repeat(100) } });
  });

  test('replaces its old peer after a reload, but not another peer in the same page', async () => {
    const { node } = await joinBoth();
    const seen = presenceSeenBy(node);
    const listed = (name) =>
      new Promise((resolve) => node.on('join', (user) => user.name === name && resolve(user)));
    const reloaded = listed('again');
    await page.reload();
    await page.waitForFunction(() => window.createPeer);
    await Promise.all([reloaded, joinPage({ room: node.room, name: 'again' })]);
    await page.evaluate(() => void Object.assign(window, { first: peer }));
    await Promise.all([listed('second'), joinPage({ room: node.room, name: 'second' })]);
    await page.evaluate(() => first.close());
    expect(seen.filter((event) => event !== 'join page').slice(0, 5)).toEqual([
      'leave page replaced',
      'replace page by again',
      'gone page',
      'join again',
      'join second',
    ]);
  });

  test('speaks the classic link', async () => {
    await (await joinBoth({ link: 'classic' })).echo('Wazzup!');
  });

  test('follows the shared clock of cloudpost/games', async () => {
    const { node } = await joinBoth();
    await sharedClock(node).ready;
    const reference = await page.evaluate(async () => {
      await games.sharedClock(peer).ready;
      return games.sharedClock(peer).reference.name;
    });
    expect(reference).toBe('node');
  });

  test('keeps answering when its timers stop, as in a tab hidden for long', async () => {
    const { echo } = await joinBoth();
    await page.evaluate(() => {
      const { setTimeout } = window;
      window.setTimeout = () => 0;
      window.show = () => Object.assign(window, { setTimeout });
    });
    for (const phrase of ['Wazzup!', 'Bye!']) await echo(phrase);
    await page.evaluate(() => void show());
  });
});
