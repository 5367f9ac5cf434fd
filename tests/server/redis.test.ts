import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { Valkey } from 'iovalkey';
import { describe, expect, onTestFinished, test } from 'vitest';
import { PROFILES } from '../../cloud-server/core/profiles.ts';
import { storedBytes } from '../../cloud-server/core/store.ts';
import { openEditor } from '../../cloud-server/stores/open-store.ts';
import { RedisStore } from '../../cloud-server/stores/redis-store.ts';
import { createPeer } from '../../peer/index.ts';
import { startBalancer } from './support/balancer.ts';
import { joinRoom, type Player } from './support/player.ts';
import { redisServer, startRedis } from './support/redis.ts';
import { eventually, startHost, startServe } from './support/servers.ts';
import { range } from './support/simulated.ts';
import { startSite } from './support/site.ts';

const valuesOf = ({ heard }: Player) => heard.map(({ value }) => value);

describe.skipIf(!redisServer)('servers that share Redis', () => {
  test('everyone hears one order of writes, wherever and whenever they join', async () => {
    const { store } = await startRedis();
    const [a, b, c] = [await startHost({ store }), await startHost({ store }), await startHost({ store })];
    const [writerA, writerB, readerA, readerB] = [
      await joinRoom(a.url),
      await joinRoom(b.url),
      await joinRoom(a.url),
      await joinRoom(b.url),
    ];
    writerA.set('☁ x', -1);
    await Promise.all([writerB.hears(1), readerA.hears(1), readerB.hears(1)]);
    let joining;
    for (const index of range(200)) {
      writerA.set('☁ x', 2 * index);
      writerB.set('☁ x', 2 * index + 1);
      if (index === 50) joining = joinRoom(c.url);
      if (index % 5 === 0) await writerA.sync();
    }
    await Promise.all([readerA.hears(401), readerB.hears(401), writerA.hears(200)]);
    const order = valuesOf(readerA);
    expect(valuesOf(readerB)).toEqual(order);
    expect(valuesOf(writerA)).toEqual(range(200).map((index) => 2 * index + 1));
    const late = (await joining) as Player;
    await eventually(() => valuesOf(late).at(-1)).toBe(order.at(-1));
    expect(valuesOf(late)).toEqual(order.slice(-late.heard.length));
  });

  test('limits hold across servers, and an import reaches players', async () => {
    const { store } = await startRedis();
    const servers = [
      await startHost({ store, maxVariables: 3 }),
      await startHost({ store, maxVariables: 3 }),
    ];
    const writers = await Promise.all(servers.map(({ url }) => joinRoom(url)));
    for (const [seat, writer] of writers.entries())
      for (const name of 'ab') writer.set(`☁ ${name}${seat}`, '007');
    expect((await Promise.race(writers.map(({ closed }) => closed))).reason).toContain('3 variables');
    const editor = await openEditor({ store });
    onTestFinished(() => editor.close());
    expect([...(await editor.read('1')).values()]).toEqual(['007', '007', '007']);

    const player = await joinRoom(servers[0]?.url as string);
    await player.hears(3);
    await editor.replace('1', new Map([['☁ new', 1]]));
    expect((await player.hears(4)).at(-1)).toEqual({ name: '☁ new', value: 1 });
    expect(await editor.read('1')).toEqual(new Map([['☁ new', 1]]));
  });

  test('imports count stored bytes as the other stores do, whatever the names', async () => {
    const { store } = await startRedis();
    const [admin, editor] = [new Valkey(store), await openEditor({ store })];
    onTestFinished(() => Promise.all([admin.disconnect(), editor.close()]));
    for (const variables of [{ '☁ 😀é': 1, '\\u0041\\': '22' }, { '☁ 😀é': '', '\\\x01"\ud800': 3 }, {}]) {
      const room = Object.entries(variables);
      await editor.replace('1', new Map(room));
      const bytes = room.reduce((sum, [name, value]) => sum + storedBytes('1', name, value), 0);
      expect([await editor.read('1'), await admin.get('cloudpost:bytes')]).toEqual([
        new Map(room),
        `${bytes}`,
      ]);
    }
  });

  test('an import whose connection breaks part way changes nothing', async () => {
    const { store, port } = await startRedis();
    const cutter = createServer((client) => {
      const redis = connect(port, '127.0.0.1');
      pipeline(redis, client, () => {});
      client.on('data', (bytes) => {
        const cut = bytes.indexOf('cut here');
        if (cut >= 0) redis.end(bytes.subarray(0, cut));
        else if (redis.writable) redis.write(bytes);
      });
    }).listen(0, '127.0.0.1');
    await once(cutter, 'listening');
    const direct = await openEditor({ store });
    const broken = await openEditor({ store: store.replace(`:${port}`, `:${cutter.address().port}`) });
    onTestFinished(() => Promise.all([direct.close(), broken.close(), cutter.close()]));
    const [old, wanted] = [{ '☁ old': 1 }, { '☁ new': 2, '☁ cut here': 3 }].map(
      (room) => new Map(Object.entries(room)),
    );
    await direct.replace('1', old);
    await expect(broken.replace('1', wanted)).rejects.toThrow();
    expect(await direct.read('1')).toEqual(old);
  });

  test('a flood is refused before Redis would cut off the whole server, and others still write', async () => {
    const store = await RedisStore.open((await startRedis()).store, PROFILES.host);
    store.serve({ act() {}, report() {} });
    store.subscribe('1');
    const value = '1'.repeat(100_000);
    const write = (writerId: number) => store.submit('1', { name: '☁ x', value, writerId });
    const taken = range(400).filter(() => write(1)).length;
    expect([taken > 128, taken < 200, write(2)]).toEqual([true, true, true]);
    await eventually(() => write(1)).toBe(true);
    await store.close();
  });

  test('while Redis is away clients are turned away, and then let back', async () => {
    const { store, port, child } = await startRedis();
    const server = await startSite({ store });
    const health = async () => (await fetch(`${server.site}/healthz`)).status;
    const player = await joinRoom(server.url);
    child.kill('SIGKILL');
    expect((await player.closed).code).toBe(1013);
    expect([(await (await joinRoom(server.url)).closed).code, await health()]).toEqual([1013, 503]);
    await expect(startHost({ store })).rejects.toThrow(
      /^Cannot use the store at redis:\/\/127\.0\.0\.1:\d+: .*ECONNREFUSED/,
    );

    await startRedis(port);
    await eventually(health).toBe(200);
    const [writer, reader] = [await joinRoom(server.url), await joinRoom(server.url)];
    writer.set('☁ x', 1);
    expect(await reader.hears(1)).toEqual([{ name: '☁ x', value: 1 }]);
    expect(server.logged.join('')).toMatch(/^(?!.*hunter2).*Redis is lost/s);
  });

  test('when one server is killed, peers carry on through another', async () => {
    const { store } = await startRedis();
    const [doomed, survivor] = await Promise.all([
      startServe(['--profile', 'host', '--store', store]),
      startHost({ store }),
    ]);
    const balancer = await startBalancer(doomed.url);
    await using alice = createPeer({ url: balancer.url, room: '1', name: 'alice' });
    await using bob = createPeer({ url: survivor.url, room: '1', name: 'bob' });
    const received: unknown[] = [];
    bob.on('message', ({ data }) => received.push(data));
    await Promise.all([alice.join(), bob.join()]);
    await alice.send('bob', 'before');
    const during = alice.send('bob', 'during');
    doomed.child.kill('SIGKILL');
    balancer.target = survivor.url;
    await Promise.all([during, doomed.exited]);
    await alice.send('bob', 'after');
    expect(received).toEqual(['before', 'during', 'after']);
    expect(doomed.output.stdout).toMatch(/Variables +redis:\/\/127/);
  });
});
