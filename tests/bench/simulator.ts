import { autoplayCheckers, checkersBot, checkersLobby } from '../../peer/games/index.ts';
import type { Peer } from '../../peer/index.ts';
import { simulate, type World } from '../../simulator/index.ts';
import { atMost, type Figure } from './figure.ts';

/** Each starts some traffic, and returns a function that says how much was done. */
const STORIES = {
  async 'two peers each send ten messages a second'(world: World, ada: Peer, bob: Peer) {
    let count = 0;
    const chatter = (from: Peer, to: Peer) => {
      from.send(to.id, { atMs: Math.round(world.nowMs) }).catch(() => {});
      from.clock.after(100, () => chatter(from, to));
    };
    for (const peer of [ada, bob]) peer.on('message', () => count++);
    chatter(ada, bob);
    chatter(bob, ada);
    return () => `${count} messages`;
  },
  async 'two bots play checkers at random, game after game'(world: World, ada: Peer, bob: Peer) {
    checkersBot(bob, { depth: 0 });
    const match = await world.settle(checkersLobby(ada).invite('bob'));
    autoplayCheckers(match, { depth: 0 });
    let rounds = 0;
    match.subscribe(() => {
      const { result, round } = match.getSnapshot();
      if (!result || round === rounds) return;
      rounds = round;
      match.rematch().catch(() => {});
    });
    return () => `${rounds} games`;
  },
};

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [story, start] of Object.entries(STORIES)) {
    const before = process.cpuUsage();
    const world = simulate({ faults: { loss: 0.2 } });
    const [ada, bob] = ['ada', 'bob'].map((name) => world.createPeer({ name }));
    await world.settle(Promise.all([ada.join(), bob.join()]));
    const describeWork = await start(world, ada, bob);
    await world.run(600_000);
    const { user, system } = process.cpuUsage(before);
    const name = `CPU for ten minutes at 20% loss, in which ${story}`;
    figures.push(atMost(2, name, (user + system) / 1e6, 's', describeWork()));
  }
  return figures;
}
