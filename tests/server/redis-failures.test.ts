import { once } from 'node:events';
import { createServer } from 'node:tls';
import { Valkey } from 'iovalkey';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openEditor } from '../../cloud-server/stores/open-store.ts';
import { startBalancer } from './support/balancer.ts';
import { joinRoom } from './support/player.ts';
import { redisServer, startRedis } from './support/redis.ts';
import { eventually, startHost } from './support/servers.ts';
import { startSite } from './support/site.ts';

const healthOf = async ({ site }) => (await fetch(`${site}/healthz`)).status;

async function startWithAdmin() {
  const redis = await startRedis();
  const admin = new Valkey(redis.store);
  onTestFinished(() => admin.disconnect());
  return { ...redis, admin };
}

async function expectRelay(url) {
  const [writer, reader] = [await joinRoom(url), await joinRoom(url)];
  writer.set('☁ x', 1);
  expect(await reader.hears(1)).toEqual([{ name: '☁ x', value: 1 }]);
}

test.each([
  ['localhost', ['localhost']],
  ['127.0.0.1', []],
])('rediss://%s sends a host name, and never an address, as SNI', async (host, expected) => {
  const names = [];
  const server = createServer({
    SNICallback(name, done) {
      names.push(name);
      done(new Error('no certificate'));
    },
  }).listen(0, host);
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  await expect(openEditor({ store: `rediss://${host}:${server.address().port}` })).rejects.toThrow(
    'Cannot use the store',
  );
  expect(names).toEqual(expected);
});

describe.skipIf(!redisServer)('with Redis', () => {
  test('after a failover that keeps sockets open, the server follows its address to the new primary', async () => {
    const [old, promoted] = await Promise.all([startWithAdmin(), startWithAdmin()]);
    const address = await startBalancer(old.store);
    const server = await startSite({ store: address.url.replace('ws://', 'redis://:hunter2@') });
    const player = await joinRoom(server.url);
    address.target = promoted.store;
    await old.admin.replicaof('127.0.0.1', promoted.port);
    expect((await player.closed).code).toBe(1013);
    await eventually(() => healthOf(server)).toBe(200);
    await expectRelay(server.url);
    expect(await promoted.admin.hlen('cloudpost:room:1')).toBe(1);
  });

  test('a user without the channels is told which to allow, and changes nothing', async () => {
    const { admin, port } = await startWithAdmin();
    const store = `redis://game:secret@127.0.0.1:${port}`;
    await admin.acl('SETUSER', 'game', 'on', '>secret', '~cloudpost:*', '+@all', 'resetchannels');
    await expect(startHost({ store })).rejects.toThrow('&*cloudpost:*');
    await admin.acl('SETUSER', 'game', '&cloudpost:*');
    await expect(startHost({ store })).rejects.toThrow('&*cloudpost:*');
    const editor = await openEditor({ store });
    onTestFinished(() => editor.close());
    await expect(editor.replace('1', new Map([['☁ x', 1]]))).rejects.toThrow('&*cloudpost:*');
    expect(await editor.read('1')).toEqual(new Map());
  });

  test('a Redis that is out of memory fails the health check, but its rooms can be read and cleared', async () => {
    const { admin, store } = await startWithAdmin();
    const server = await startSite({ store });
    await expectRelay(server.url);
    await admin.config('SET', 'maxmemory', 1);
    await eventually(() => healthOf(server)).toBe(503);
    expect(await (await joinRoom(server.url)).hears(1)).toEqual([{ name: '☁ x', value: 1 }]);
    const editor = await openEditor({ store });
    onTestFinished(() => editor.close());
    await editor.replace('1', new Map([['☁ y', 2]]));
    expect(await editor.read('1')).toEqual(new Map([['☁ y', 2]]));
    await editor.replace('1', new Map());
    expect(await editor.read('1')).toEqual(new Map());
  });

  test('health fails for as long as the channels are taken away', async () => {
    const { admin, port } = await startWithAdmin();
    await admin.acl(
      'SETUSER',
      'game',
      'on',
      '>secret',
      '~cloudpost:*',
      '&*cloudpost:*',
      '+@all',
      '-@dangerous',
      '+info',
    );
    const server = await startSite({ store: `redis://game:secret@127.0.0.1:${port}` });
    await admin.acl('SETUSER', 'game', 'resetchannels');
    await eventually(() => server.logged.join('')).toContain('&*cloudpost:*');
    expect([(await (await joinRoom(server.url)).closed).code, await healthOf(server)]).toEqual([1013, 503]);
    await admin.acl('SETUSER', 'game', '&*cloudpost:*');
    await eventually(() => healthOf(server)).toBe(200);
    await expectRelay(server.url);
  });
});
