import { expect, test } from 'vitest';
import {
  autoplayCheckers,
  buzzerBot,
  checkersBot,
  checkersLobby,
  joinBuzzer,
} from '../../peer/games/index.ts';
import { simulate } from '../../simulator/index.ts';

/** Resolves with every write, and its time, of two peers that play for a minute. */
async function play(seed: number, start) {
  const world = simulate({ seed, faults: { loss: 0.1 } });
  const peers = ['ada', 'bob'].map((name) => world.createPeer({ name, secret: 'open sesame' }));
  const writes: string[] = [];
  for (const peer of peers)
    peer.on('variable', ({ own, value }) => own && writes.push(`${world.nowMs} ${value}`));
  await world.settle(Promise.all(peers.map((peer) => peer.join())));
  const progress = await world.settle(start(...peers));
  await world.run(60_000);
  return { writes, progress: progress() };
}

const GAMES = {
  async checkers(ada, bob) {
    checkersBot(bob, { depth: 0 });
    const match = await checkersLobby(ada).invite('bob');
    autoplayCheckers(match, { depth: 0 });
    return () => match.getSnapshot().moves;
  },
  async buzzer(...peers) {
    const games = peers.map((peer) => joinBuzzer(peer));
    for (const game of games) buzzerBot(game);
    return () => games[0].getSnapshot().board.flatMap(({ clues }) => clues.filter(({ played }) => played));
  },
};

test.each(Object.keys(GAMES))('the seed decides all of a game of %s between bots', async (name) => {
  const [first, again, other] = await Promise.all([7, 7, 8].map((seed) => play(seed, GAMES[name])));
  expect(first.progress.length).toBeGreaterThan(2);
  expect(again).toEqual(first);
  expect(other.progress).not.toEqual(first.progress);
});
