import { expect, test } from 'vitest';
import { SharingRoom } from '../games/support/variable-trials.ts';
import { watch } from './watching.ts';

test('a watcher tells each change and claim once, long and compressed ones too', async () => {
  const room = new SharingRoom();
  const { of, field } = watch(room.world);
  const [{ shared }] = await room.join('peer1', 'peer2', 'peer3');
  await room.all([shared.set('door', { isOpen: true })]);
  await room.all([shared.delete('door')]);
  await room.all([shared.set('story', 'x'.repeat(500))]);
  await room.fill(room.players[0], 20);
  await room.all([shared.claim('coin', 'mine')]);
  await room.world.run(2000);
  expect(field('shared-variable', 'text').slice(0, 2)).toEqual([
    'peer1 shares that "door" is {"isOpen":true}',
    'peer1 shares that "door" is deleted',
  ]);
  expect(field('shared-variable', 'name').filter((name) => name !== 'coin')).toHaveLength(23);
  expect(of('shared-claim')).toMatchObject([{ name: 'coin', data: 'mine' }]);
  expect(field('shared-vote', 'text').join()).toMatch(/backs the claim.*accepts the claim/);
  expect(of('undecoded')).toEqual([]);
});
