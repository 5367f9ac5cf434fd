// The fixtures are what 0.1.0 stored when sent ROOMS: its data folder, every key in its Redis, and its export of room 42.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { Valkey } from 'iovalkey';
import { expect, test } from 'vitest';
import { listStoredRooms } from '../../cloud-server/core/stored-rooms.ts';
import { runCli } from '../support/cli.ts';
import { tempFolder } from '../terminal/temp-folder.ts';
import { redisServer, startRedis } from './support/redis.ts';
import { eventually } from './support/servers.ts';
import { simulateOn } from './support/stores.ts';

const ROOMS = {
  '42': {
    '☁ high score': '007',
    '☁ ratio': -1.5,
    '☁ empty': '',
    '☁ big': 1e21,
    '☁ 語 "x"\n\ud800': '9'.repeat(256),
  },
  'My "game"\n': { '☁ x': 1 },
  // Too long for a key on disk, so both are hashed.
  ['r'.repeat(201)]: { ['☁ '.padEnd(201, 'n')]: 2 },
};

const fixture = (name) => fileURLToPath(new URL(`fixtures/0.1.0/${name}`, import.meta.url));
const redisKeys = JSON.parse(readFileSync(fixture('redis.json'), 'utf8'));

async function expectRooms(location, expected) {
  const { cloud, join } = await simulateOn(location);
  expect((await listStoredRooms(cloud.rooms, { limit: 9 })).ids).toEqual(Object.keys(expected));
  for (const [id, variables] of Object.entries(expected)) {
    const { heard } = join(id);
    await eventually(() => heard.length).toBeGreaterThan(0);
    expect(Object.fromEntries(heard.map(({ name, value }) => [name, value]))).toEqual(variables);
  }
  return cloud.rooms.store;
}

test('a data folder from 0.1.0 opens whole', async () => {
  const data = tempFolder();
  copyFileSync(fixture('format.json'), join(data, 'format.json'));
  writeFileSync(join(data, 'variables.mdb'), gunzipSync(readFileSync(fixture('variables.mdb.gz'))));
  const { usedBytes } = await expectRooms({ data }, ROOMS);
  expect(usedBytes).toBe(Number(redisKeys['cloudpost:bytes']));
});

test.skipIf(!redisServer)(
  'a Redis store from 0.1.0 opens whole, and its bytes are counted the same way',
  async () => {
    const { store } = await startRedis();
    const redis = new Valkey(store);
    for (const [key, value] of Object.entries(redisKeys))
      await (typeof value === 'string' ? redis.set(key, value) : redis.hset(key, value));
    const opened = await expectRooms({ store }, ROOMS);
    for (const id of Object.keys(ROOMS)) await opened.clear(id);
    expect(await redis.get('cloudpost:bytes')).toBe('0');
    redis.disconnect();
  },
);

test('a room file from 0.1.0 imports whole', async () => {
  const data = tempFolder();
  expect((await runCli(['room', 'import', '42', fixture('room.json'), '--data', data])).code).toBe(0);
  await expectRooms({ data }, { '42': ROOMS['42'] });
});
