import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { autoplayCheckers, checkersBot, checkersLobby } from '../../dist/peer/games/index.js';
import type { Peer } from '../../dist/peer/index.js';
import { simulate, type World } from '../../dist/simulator/index.js';
import { atMost, type Figure } from './figure.ts';

const chatterEvery = (intervalMs: number) => async (world: World, ada: Peer, bob: Peer) => {
  let count = 0;
  const chatter = (from: Peer, to: Peer) => {
    from.send(to.id, { atMs: Math.round(world.nowMs) }).catch(() => {});
    from.clock.after(intervalMs, () => chatter(from, to));
  };
  for (const peer of [ada, bob]) peer.on('message', () => count++);
  chatter(ada, bob);
  chatter(bob, ada);
  return () => `${count} messages`;
};

/** Each starts some traffic, and returns a function that says how much was done. */
const STORIES = {
  'two peers each send a message a second': chatterEvery(1000),
  'two peers each send ten messages a second': chatterEvery(100),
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

async function tell(story: string) {
  const before = process.cpuUsage();
  const world = simulate({ faults: { loss: 0.2 } });
  const [ada, bob] = ['ada', 'bob'].map((name) => world.createPeer({ name }));
  await world.settle(Promise.all([ada.join(), bob.join()]));
  const describeWork = await STORIES[story](world, ada, bob);
  await world.run(600_000);
  const { user, system } = process.cpuUsage(before);
  return { seconds: (user + system) / 1e6, work: describeWork() };
}

/** Each runs the built package in a process of its own, since a user's test finds none of the code warm. */
export async function measure(): Promise<Figure[]> {
  return Object.keys(STORIES).map((story) => {
    const args = [...process.execArgv, fileURLToPath(import.meta.url), story];
    const { seconds, work } = JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
    return atMost(2, `CPU for ten minutes at 20% loss, in which ${story}`, seconds, 's', work);
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  console.log(JSON.stringify(await tell(process.argv[2])));
