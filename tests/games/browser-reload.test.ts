import { describe, expect, onTestFinished, test } from 'vitest';
import { startCloudServer } from '../../cloud-server/index.ts';
import { joinTable } from '../../peer/games/index.ts';
import { createPeer } from '../../peer/index.ts';
import { bundlePage, WITH_GAMES } from '../browser/bundle.ts';
import { openInClassroom } from '../browser/classroom.ts';
import { chromiumPath } from '../support/browser.ts';
import { listRules } from './support/list-game.ts';

/** Runs in the page. It names no `resumeKey`: the tab keeps one by itself. */
async function sitAndMove({ url, move }) {
  const peer = window.createPeer({ name: 'page', url });
  await peer.join();
  const same = (data) => data;
  const play = (list, number) => [...list, number];
  const table = window.games.joinTable(peer, 'list', {
    seats: 2,
    initial: () => [],
    parseMove: same,
    parseState: same,
    play,
  });
  await table.ready;
  await table.move(move);
  const { mySeat, state } = table.getSnapshot();
  return { mySeat, state, sinceLoadMs: Math.round(performance.now()) };
}

describe.skipIf(!chromiumPath)('in Chromium', () => {
  test('a page that reloads has its seat again, as the keeper and as a follower', async ({ annotate }) => {
    const cloud = await startCloudServer({ port: 0 });
    onTestFinished(() => cloud.close());
    const { page, errors, rename, close } = await openInClassroom((await bundlePage(WITH_GAMES)).files);
    onTestFinished(close);
    const url = rename(cloud.url);
    await page.evaluate(sitAndMove, { url, move: 1 });

    const node = createPeer({ name: 'node', url: cloud.url });
    onTestFinished(() => node.close());
    await node.join();
    const table = joinTable(node, 'list', listRules(2));
    await table.ready;
    await table.move(2);

    for (const [keeper, state] of [
      ['page', [1, 2, 3]],
      ['node', [1, 2, 3, 4]],
    ]) {
      expect(table.getSnapshot().keeper?.name).toBe(keeper);
      await page.reload();
      const seen = await page.evaluate(sitAndMove, { url, move: state.at(-1) });
      expect(seen).toMatchObject({ mySeat: 0, state });
      await annotate(`With ${keeper} as keeper, the move resolved ${seen.sinceLoadMs} ms after the reload`);
    }
    expect(errors).toEqual([]);
  });
});
