import { describe, expect, test } from 'vitest';
import { nodeRuntime } from '../../peer/runtimes/node/runtime.ts';
import { MAX_HELD_MESSAGES, MAX_MESSAGE_BYTES, MAX_WAITING_MESSAGES } from '../../protocol/limits.ts';
import { randomBytes } from '../sim/random.ts';
import { pair, transfer } from '../sim/workloads.ts';
import { LINKS, World } from '../sim/world.ts';

const notSent = (code: string) => ({ name: 'CloudpostError', code, delivery: 'not-sent' });

describe.each(LINKS)('sending on %s', (link) => {
  test('text, JSON and bytes arrive as the same kind', async () => {
    const data = ['7', 7, null, false, [1, '2'], { a: { b: [] } }, new Uint8Array(), Uint8Array.of(0, 255)];
    expect((await transfer({ link }, data)).inbox).toStrictEqual(data);
  });

  test('progress runs from waiting, through a retry, to confirmed', async () => {
    const { world, alice } = await pair({ link });
    let lost = 0;
    alice.filterWrite = ({ value }) => value.length < 200 || lost++ > 0;
    const seen: { stage: string; confirmedBytes: number }[] = [];
    await world.settle(
      alice.peer.send('bob', randomBytes(1000, world.random), { onProgress: (p) => seen.push(p) }),
    );
    expect([...new Set(seen.map(({ stage }) => stage))]).toEqual([
      'waiting',
      'sent',
      'retrying',
      'confirmed',
    ]);
    const counts = seen.map(({ confirmedBytes }) => confirmedBytes);
    expect(counts).toEqual(counts.toSorted((a, b) => a - b));
    expect(seen.at(-1)).toMatchObject({ confirmedBytes: 1000, totalBytes: 1000, to: { name: 'bob' } });
  });

  test('an aborted message never arrives, and does not block those behind it', async () => {
    const { world, alice, inbox } = await pair({ link });
    const controller = new AbortController();
    const large = alice.peer.send('bob', randomBytes(500_000, world.random), { signal: controller.signal });
    const behind = alice.peer.send('bob', 'Wazzup!');
    await world.run(3000);
    controller.abort();
    await expect(world.settle(large)).rejects.toMatchObject(notSent('aborted'));
    await world.settle(behind, 3000);
    expect(inbox).toEqual(['Wazzup!']);
  });

  test('a timeout after the last write cannot say that nothing arrived', async () => {
    const { world, alice, bob, inbox } = await pair({ link });
    bob.cut('out');
    const sent = alice.peer.send('bob', 'Wazzup!', { timeoutMs: 1500 });
    await expect(world.settle(sent)).rejects.toMatchObject({ code: 'timeout', delivery: 'unknown' });
    expect(inbox).toEqual(['Wazzup!']);
  });

  test('a large message to one peer does not hold up another', async () => {
    const { world, alice } = await pair({ link });
    await world.joinAll(['carol']);
    alice.peer.send('bob', randomBytes(500_000, world.random)).catch(() => {});
    await world.run(2000);
    await expect(
      world.settle(alice.peer.send('carol', 'Wazzup!'), link === 'lanes' ? 600 : 2500),
    ).resolves.toBeUndefined();
  });

  test('a peer that closes as soon as it has a message still confirms it, though writes are lost', async () => {
    const { world, alice, bob } = await pair({ link });
    bob.peer.on('message', () => void bob.peer.close());
    let lost = 0;
    bob.filterWrite = () => lost++ >= 2;
    await expect(world.settle(alice.peer.send('bob', 'Wazzup!'))).resolves.toBeUndefined();
  });

  test('close() drains what it can, and rejects the rest', async () => {
    const { world, alice, inbox } = await pair({ link });
    const small = alice.peer.send('bob', 'Wazzup!');
    const large = alice.peer.send('bob', randomBytes(100_000, world.random)).catch((error) => error);
    await world.settle(alice.peer.close(), 7000);
    await small;
    expect(await large).toMatchObject(notSent('closed'));
    expect(inbox).toEqual(['Wazzup!']);
    expect(alice.timerCount).toBe(0);
    await expect(alice.peer.send('bob', 'late')).rejects.toMatchObject(notSent('closed'));
  });

  test.each([1, 5000])('a link with a delay of %i ms carries messages, with few retries', async (delayMs) => {
    const { world, alice, inbox } = await pair({ link, faults: { delayMs, jitterMs: delayMs / 10 } });
    await world.run(60_000);
    for (let count = 0; count < 8; count++) await world.settle(alice.peer.send('bob', count));
    const retriesBefore = alice.peer.stats.retries;
    await world.settle(alice.peer.send('bob', randomBytes(2000, world.random)));
    expect(inbox).toHaveLength(9);
    expect(alice.peer.stats.retries).toBe(retriesBefore);
    expect(alice.connects).toHaveLength(1);
  });
});

test('a recipient is a user, an id, or a name in any case', async () => {
  const { world, alice, bob, inbox } = await pair();
  for (const to of [alice.peer.users[0], bob.peer.id, ' @BOB '])
    await world.settle(alice.peer.send(to, 'hi'));
  expect(inbox).toHaveLength(3);
});

test('a name that two users have is refused, with their ids', async () => {
  const { world, alice, bob } = await pair();
  await world.joinAll(['BOB']);
  const error = await world.settle(alice.peer.send('bob', 'hi'), 2000).catch((error) => error);
  expect(error).toMatchObject(notSent('ambiguous-name'));
  expect(error.message).toContain(bob.peer.id);
});

test('sends keep their order behind one that waits for a name and then times out', async () => {
  const { world, alice, bob } = await pair();
  bob.kill();
  const [again] = await world.joinAll(['bob']);
  const inbox: unknown[] = [];
  again.peer.on('message', ({ data }) => inbox.push(data));
  await world.runUntil(() => alice.peer.users.length === 2);
  const byName = alice.peer.send('bob', 'never', { timeoutMs: 100 }).catch((error) => error.code);
  const first = alice.peer.send(again.peer.id, 'first');
  expect(await world.settle(byName)).toBe('timeout');
  await world.settle(Promise.all([first, alice.peer.send(again.peer.id, 'second')]));
  expect(inbox).toEqual(['first', 'second']);
});

test('retries stay quick after greetings that an outage made slow', async () => {
  const world = new World();
  const [alice] = await world.joinAll(['alice']);
  const bob = world.add('bob');
  bob.cut('in');
  world.clock.after(12_000, () => bob.heal());
  void bob.peer.join();
  await world.runUntil(() => alice.peer.users.length + bob.peer.users.length === 2);
  for (let count = 0; count < 10; count++) {
    let copies = 0;
    alice.filterWrite = () => copies++ > 0;
    await expect(world.settle(alice.peer.send('bob', count), 4000)).resolves.toBeUndefined();
  }
});

test('retries die away after the link turns twelve times slower', async () => {
  const { world, alice } = await pair();
  const sendMany = async (count: number) => {
    const before = alice.peer.stats.retries;
    for (let n = 0; n < count; n++) await world.settle(alice.peer.send('bob', n));
    return alice.peer.stats.retries - before;
  };
  await sendMany(10);
  world.setFaults({ delayMs: 1200 });
  expect(await sendMany(50)).toBeGreaterThan(0);
  expect(await sendMany(10)).toBe(0);
});

test('a pause of our own does not slow the retries after it', async () => {
  const { world, alice } = await pair();
  await world.settle(alice.peer.send('bob', 1));
  const sent = alice.peer.send('bob', 2);
  await world.run(110);
  alice.pause(5000);
  await world.settle(sent);
  await world.run(1000);
  let copies = 0;
  alice.filterWrite = () => copies++ > 0;
  await expect(world.settle(alice.peer.send('bob', 3), 3000)).resolves.toBeUndefined();
});

test('aborting a backlog does not compress it', async () => {
  const { world } = await pair();
  let started = 0;
  const compressors = { ...nodeRuntime.compressors, precompress: () => started++ };
  const [{ peer }] = await world.joinAll(['carol'], { runtime: { compressors } });
  const controller = new AbortController();
  const sends = Array.from({ length: 20 }, () => peer.send('bob', 'x'.repeat(300_000), controller));
  await world.run(100);
  const before = started;
  controller.abort();
  await world.settle(Promise.allSettled(sends));
  expect([before, started]).toEqual([2, 2]);
});

test('the pause between writes starts when a slow write has gone', async () => {
  const world = new World();
  await world.joinAll(['bob']);
  let busyMs = 0;
  const clock = {
    now: () => world.nowMs + busyMs,
    after: (ms, callback) => world.clock.after(ms + 0.001, callback),
  };
  const [alice] = await world.joinAll(['alice'], { runtime: { clock } });
  alice.filterWrite = () => {
    busyMs += 80;
    return true;
  };
  await world.settle(alice.peer.send('bob', randomBytes(500, world.random)));
  const gaps = alice.writes.slice(1).map(({ atMs }, index) => atMs - alice.writes[index].atMs);
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(100);
});

test('a send waits briefly for a name, and then says who is here', async () => {
  const { world, alice } = await pair();
  const early = alice.peer.send('carol', 'hi');
  await world.run(2000);
  await world.joinAll(['carol']);
  await world.settle(early);
  await expect(world.settle(alice.peer.send('dave', 'hi'), 6000)).rejects.toThrow(
    /dave is not in the room.*bob, carol/,
  );
});

test('a send to several reports each outcome, and nobody gets it twice', async () => {
  const { world, alice, bob, inbox } = await pair();
  expect(await world.settle(alice.peer.send(['bob', bob.peer.id], 'one'))).toEqual([
    { to: 'bob', ok: true },
    { to: bob.peer.id, ok: true },
  ]);
  await expect(world.settle(alice.peer.send(['bob', 'nobody'], 'two'))).rejects.toMatchObject({
    code: 'some-failed',
    outcomes: [{ ok: true }, { to: 'nobody', ok: false, error: notSent('unknown-user') }],
  });
  expect(inbox).toEqual(['one', 'two']);
});

test('what cannot be sent is refused at once', async () => {
  const { world, alice } = await pair();
  const loop: unknown[] = [];
  loop.push(loop);
  for (const data of [undefined, NaN, 1n, () => {}, new Map(), [undefined], { a: new Uint8Array() }, loop]) {
    await expect(alice.peer.send('bob', data)).rejects.toMatchObject(notSent('bad-data'));
  }
  await expect(alice.peer.send('bob', 'é'.repeat(MAX_MESSAGE_BYTES))).rejects.toMatchObject(
    notSent('too-large'),
  );
  await expect(alice.peer.send(alice.peer.id, 'hi')).rejects.toMatchObject(notSent('unknown-user'));
  await expect(alice.peer.send('bob', 'hi', { signal: AbortSignal.abort() })).rejects.toMatchObject(
    notSent('aborted'),
  );
  await expect(world.add('carol').peer.send('bob', 'hi')).rejects.toMatchObject(notSent('not-joined'));
});

test('bytes are copied when sent, so the caller may reuse its buffer', async () => {
  const { world, alice, inbox } = await pair();
  const buffer = Buffer.from([1, 2]);
  const sent = alice.peer.send('bob', buffer);
  buffer.fill(0);
  await world.settle(sent);
  expect(inbox).toStrictEqual([Uint8Array.of(1, 2)]);
});

test('a message of exactly the limit arrives, as a request too', async () => {
  const { world, alice, bob, inbox } = await pair({ profile: 'turbowarp', faults: { loss: 0.1 } });
  const bytes = randomBytes(MAX_MESSAGE_BYTES, world.random);
  bob.peer.handle('size', (data) => (data as Uint8Array).length);
  await world.settle(alice.peer.send('bob', bytes));
  expect(Buffer.compare(inbox[0] as Uint8Array, bytes)).toBe(0);
  expect(await world.settle(alice.peer.request('bob', 'size', new Uint8Array(MAX_MESSAGE_BYTES)))).toBe(
    MAX_MESSAGE_BYTES,
  );
});

test('the queue is bounded, and messages are held for a late listener only up to a bound', async () => {
  const world = new World({ profile: 'turbowarp' });
  const [alice, bob] = await world.joinAll(['alice', 'bob']);
  let confirmed = 0;
  const sendMany = (count: number) =>
    Promise.all(Array.from({ length: count }, (_, n) => alice.peer.send('bob', n).then(() => confirmed++)));
  await world.settle(sendMany(MAX_HELD_MESSAGES - 100));
  const rest = sendMany(MAX_WAITING_MESSAGES);
  await expect(alice.peer.send('bob', 'one more')).rejects.toMatchObject(notSent('queue-full'));
  await world.run(15_000);
  expect(confirmed).toBeLessThanOrEqual(MAX_HELD_MESSAGES);

  let received = 0;
  bob.peer.on('message', () => received++);
  await world.settle(rest);
  expect(received).toBe(MAX_HELD_MESSAGES - 100 + MAX_WAITING_MESSAGES);
});

test('sends fail, and the list empties, when the server stays away', async () => {
  const { world, alice } = await pair();
  world.server.stop();
  await world.run(10);
  const sent = alice.peer.send('bob', 'hi');
  await world.runUntil(() => alice.peer.away.length === 1, 61_000);
  await expect(world.settle(sent, 61_000)).rejects.toMatchObject(notSent('offline'));
  expect(alice.peer.users).toEqual([]);
  world.server.start();
  await world.runUntil(() => alice.peer.users.length === 1, 10_000);
});

test('someone named twice before being listed gets the message once', async () => {
  const { world, alice } = await pair();
  const { peer } = world.add('carol');
  const inbox: unknown[] = [];
  peer.on('message', ({ data }) => inbox.push(data));
  const sent = alice.peer.send(['carol', peer.id], 'Wazzup!');
  await world.settle(peer.join());
  expect(await world.settle(sent)).toMatchObject([{ ok: true }, { ok: true }]);
  await world.run(2000);
  expect(inbox).toEqual(['Wazzup!']);
});

test.each([
  [{ chunk: Buffer.from('ab') }, /cannot hold a Uint8Array.*of their own/],
  [[new Uint8Array(2)], /cannot hold a Uint8Array.*of their own/],
  [{ at: new Date(0) }, /cannot hold a Date/],
  [new URL('http://127.0.0.1'), /cannot hold a URL/],
])('what would arrive as another type is refused: %o', async (data, message) => {
  const { alice } = await pair();
  await expect(alice.peer.send('bob', data)).rejects.toMatchObject({
    code: 'bad-data',
    message: expect.stringMatching(message),
  });
});
