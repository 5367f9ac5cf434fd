import { expect, onTestFinished, test } from 'vitest';
import { SharingRoom } from '../games/support/variable-trials.ts';
import { hasRelease, openRelease } from './release.ts';

test.runIf(hasRelease)('version 0.1.0 is neither waited for nor upset by shared variables', async () => {
  const release = await openRelease();
  onTestFinished(release.remove);
  const room = new SharingRoom();
  const old = await room.world.joinAll(['old1', 'old2', 'old3'], { createPeer: release.createPeer });
  const [ada] = await room.join('ada', 'bob');
  await room.fill(ada, 50);
  const { winners, durationMs } = await room.race('coin', 2);
  expect([winners.length, durationMs < 2000]).toEqual([1, true]);
  expect(old.map(({ peer }) => [peer.users.length, peer.stats.junk])).toEqual(Array(3).fill([4, 0]));
});
