import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { Valkey } from 'iovalkey';
import { describe, expect, onTestFinished, test } from 'vitest';
import { PROFILES } from '../../cloud-server/core/profiles.ts';
import { locationFor, STORE_KINDS, simulateOn } from './support/stores.ts';

const name = fc.constantFrom('☁ a', '☁ b', '☁ c', '☁ "語"\n\ud800', '☁ d', 'bare');
const value = fc.constantFrom(1, 2, -0.5, 1e21, '007', '', '9'.repeat(40), 'text');
const command = fc.oneof(
  { weight: 2, arbitrary: fc.record({ method: fc.constantFrom('set', 'create'), name, value }) },
  fc.record({ method: fc.constant('rename'), name, new_name: fc.oneof(name, name, name, fc.constant(5)) }),
  fc.record({ method: fc.constant('delete'), name: fc.oneof(name, name, name, fc.constant(null)) }),
);
/** Each list is sent at once by a client that has only just joined, so no store has answered any of it. */
const sessions = fc.array(fc.array(command, { maxLength: 12, size: 'max' }), { minLength: 1, maxLength: 3 });

const set = (name, value) => ({ method: 'set', name, value });
const examples = [
  [[set('☁ a', 1)], [set('☁ a', 2), { method: 'rename', name: '☁ a', new_name: '☁ b' }]],
  [
    [
      { method: 'create', name: '☁ a', value: 1 },
      { method: 'delete', name: '☁ a' },
    ],
  ],
].map((example) => [example]);

const LIMITS = { maxVariables: 3, maxStoredBytes: 70 };

async function open(kind, profile) {
  const location = await locationFor(kind);
  const simulation = await simulateOn(location, { profile, ...LIMITS });
  const { rooms } = simulation.cloud;
  const redis = location.store && new Valkey(location.store);
  if (redis) onTestFinished(() => redis.disconnect());
  const settle = async () => {
    while (!rooms.byId.get('1').isLoaded) await nextTurn();
    await rooms.store.drain?.();
    simulation.wait(1000);
  };

  return async (sessions) => {
    const reader = simulation.join();
    await settle();
    const closeCodes = [];
    for (const commands of sessions) {
      const writer = simulation.join();
      for (const command of commands) writer.send(command);
      await settle();
      closeCodes.push(writer.closeCode);
      writer.leave();
    }
    const loaded = new Map(rooms.byId.get('1').variables);
    reader.leave();
    simulation.wait(60_000);
    const result = {
      closeCodes,
      heard: reader.heard.map(({ name, value }) => [name, value]),
      loaded,
      stored: new Map(await rooms.store.read('1')),
      usedBytes: redis ? Number(await redis.get('cloudpost:bytes')) : rooms.store.usedBytes,
    };
    await rooms.store.clear('1');
    return result;
  };
}

describe.each(Object.keys(PROFILES))('on the %s profile', (profile) => {
  test('every store gives the same result for the same commands', async () => {
    const [inMemory, ...others] = await Promise.all(STORE_KINDS.map((kind) => open(kind, profile)));
    const property = fc.asyncProperty(sessions, async (sessions) => {
      const expected = await inMemory(sessions);
      expect(expected.stored).toEqual(expected.loaded);
      for (const run of others) expect(await run(sessions)).toEqual(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 100, examples });
  });
});
