import { expect, test } from 'vitest';
import { sharedMotion } from '../../peer/games/index.ts';
import { waypointsOf } from '../../protocol/motion/history.ts';
import { MOTION_KINDS } from '../../protocol/motion/records.ts';
import { decodeRecords, encodeRecord, registerKinds } from '../../protocol/wire/records.ts';
import { World } from '../sim/world.ts';
import { firstBlock } from './support/documented-game.ts';
import { everyFrame } from './support/motion-trials.ts';

test('two who run the example in docs/games.md draw each other', async () => {
  const start = new Function(
    'sharedMotion',
    'peer',
    'me',
    'draw',
    `${firstBlock('games.md', 'Shared motion')} return frame;`,
  );
  const world = new World();
  const drawn = {};
  for (const [x, { peer }] of (await world.joinAll(['ada', 'bob'])).entries()) {
    const draw = (name, ...pose) => Object.assign(drawn, { [name]: pose });
    everyFrame(
      world,
      () => 16,
      start(sharedMotion, peer, { x, y: 5, direction: -90, costume: 2, level: 3 }, draw),
    );
  }
  await world.run(1000);
  expect(drawn).toEqual({ ada: [0, 5, -90, 2], bob: [1, 5, -90, 2] });
});

test('the vectors in docs/protocol-motion.md are what we write and read', () => {
  registerKinds(MOTION_KINDS);
  for (const { record, digits, waypoints } of JSON.parse(firstBlock('protocol-motion.md', 'Test vectors'))) {
    expect([encodeRecord(record), decodeRecords(digits)]).toEqual([digits, [record]]);
    if (!waypoints) continue;
    expect(waypointsOf(record, record.stampMs).map(({ atMs, x, y }) => [atMs, x, y])).toEqual(waypoints);
  }
});
