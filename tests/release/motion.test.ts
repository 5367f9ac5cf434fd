import { expect, onTestFinished, test } from 'vitest';
import { sharedMotion } from '../../peer/games/index.ts';
import { movingPair } from '../games/support/motion-trials.ts';
import { addBlocks, meet, NodePlayer, outcome, textsOf } from '../scratch/players.ts';
import { hasRelease, openRelease } from './release.ts';

test.runIf(hasRelease)(
  'the library and the sprite of 0.1.0 exchange messages with a player who is moving',
  async () => {
    const release = await openRelease();
    onTestFinished(() => release.remove());
    const { world, alice, bob, own, seen } = await movingPair();
    world.clock.after(0, function move() {
      own.set({ x: world.nowMs / 10, y: 0, numbers: [1] });
      world.clock.after(33, move);
    });
    const [library] = await world.joinAll(['library'], { createPeer: release.createPeer });
    const olds = [
      new NodePlayer(world, library),
      await addBlocks(world, 'sprite', { json: release.starter }),
    ];
    const mover = new NodePlayer(world, alice);
    await meet(world, [mover, new NodePlayer(world, bob), ...olds]);
    for (const old of olds) {
      expect(await outcome(world, mover.send(old.id, 'Wazzup!'))).toBe('delivered');
      expect(await outcome(world, old.send(mover.id, 'Hello!'))).toBe('delivered');
      expect(sharedMotion(alice.peer).get(old.id)).toBeUndefined();
    }
    await world.run(500);
    expect([mover, ...olds].map(textsOf)).toEqual([['Hello!', 'Hello!'], ['Wazzup!'], ['Wazzup!']]);
    expect(library.peer.stats.junk).toBe(0);
    expect(world.nowMs - 10 * seen.at(-1).x).toBeLessThan(300);
  },
);
