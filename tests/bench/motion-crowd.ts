import { sharedMotion } from '../../peer/games/index.ts';
import { pathsOf } from '../games/support/motion-paths.ts';
import { startScene } from '../games/support/motion-trials.ts';
import { keepChatting } from '../sim/movers.ts';
import { atMost, type Figure, median, show } from './figure.ts';

export async function measure(): Promise<Figure[]> {
  const { world, machines } = await startScene(pathsOf('platformer', 128), { screens: 0 });
  const peers = machines.map(({ peer }) => peer);
  let removals = 0;
  for (const peer of peers) peer.on('leave', () => removals++);
  const chat = keepChatting(peers, peers, 10_000, world.random);
  await world.run(25_000);
  await world.settle(chat.stop());
  const unseen = peers.flatMap((peer) => peer.users.filter(({ id }) => !sharedMotion(peer).get(id)));
  const sends = `of ${chat.failed + chat.delaysMs.length}; median ${show(median(chat.delaysMs), 'ms')} until confirmed`;
  return [
    atMost(0, '128 moving players: live users removed', removals),
    atMost(0, 'Players whom someone does not show', unseen.length),
    atMost(0, 'Sends that failed', chat.failed, '', sends),
  ];
}
