import { brotliCompressSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { packedLength } from '../../protocol/codec/packed.ts';
import { encodeClaim } from '../../protocol/link/classic-lock.ts';
import { CLASSIC, LINK_VARIABLES } from '../../protocol/link/variables.ts';
import { scoreboard, wordName } from '../bench/inputs.ts';
import { randomBytes } from '../sim/random.ts';
import { busyRoom, pair, transfer } from '../sim/workloads.ts';
import { LINKS, names, World } from '../sim/world.ts';

describe('the classic link', () => {
  const link = 'classic';

  test("follows the original's steps, in order", async () => {
    const { world, alice, bob } = await pair({ link });
    const startMs = world.nowMs;
    await world.settle(alice.peer.send('bob', 'Wazzup!'));
    await world.run(500);
    const steps = ({ writes }) =>
      writes
        .filter(({ atMs }) => atMs > startMs)
        .map(({ name, value }) => (value === '0' ? `${name} = 0` : name));
    const { lock, message, type, seqno, recipient, ack } = CLASSIC;
    expect(steps(alice)).toEqual([lock, message, type, seqno, recipient, `${lock} = 0`]);
    expect(steps(bob)).toEqual([ack, `${recipient} = 0`]);
  });

  test('of two crossed claims exactly one wins, and the other goes next', async () => {
    const { world, alice, bob } = await pair({ link });
    const readbacks: string[] = [];
    for (const { peer } of [alice, bob])
      peer.on('trace', (t) => t.step === 'readback' && readbacks.push(t.text));
    await world.settle(Promise.all([alice.peer.send('bob', 1), bob.peer.send('alice', 2)]), 2500);
    expect(readbacks.map((text) => text.includes('ours')).toSorted()).toEqual([false, true, true]);
  });

  test('eight busy peers all get their turns on a server that merges their claims', async () => {
    const world = new World({ link, profile: 'turbowarp' });
    const machines = [];
    for (const name of names(8)) machines.push(...(await world.joinAll([name])));
    await world.run(10_000);
    const confirmed = machines.map(() => 0);
    machines.forEach(async ({ peer }, at) => {
      for (; ; confirmed[at]++) await peer.send(machines.at(at - 1).peer.id, randomBytes(60, world.random));
    });
    await world.run(100_000);
    expect(Math.min(...confirmed)).toBeGreaterThanOrEqual(12);
  });

  test('a clear lock is claimed at once on a server that says that it merges nothing, whatever the profile', async () => {
    async function sendsConfirmed(profile) {
      const world = new World({ link, profile: 'host' });
      const machines = await world.joinAll(names(12), { profile });
      await world.run(10_000);
      let confirmed = 0;
      machines.slice(0, 4).forEach(async ({ peer }, at) => {
        for (; ; confirmed++) await peer.send(machines[at + 1].peer.id, randomBytes(60, world.random));
      });
      await world.run(100_000);
      return confirmed;
    }
    expect(await sendsConfirmed('turbowarp')).toBeGreaterThan(0.97 * (await sendsConfirmed('scratch')));
  });

  test('several frames go under one lock, but only for a bounded time', async () => {
    const { world, alice } = await pair({ link });
    const before = alice.writes.length;
    await world.settle(alice.peer.send('bob', randomBytes(700, world.random)));
    const count = (name: string) =>
      alice.writes.slice(before).filter((w) => w.name === name && w.value !== '0').length;
    expect([count(CLASSIC.message), count(CLASSIC.lock)]).toEqual([8, 2]);
  });

  test.each([CLASSIC.message, CLASSIC.seqno, CLASSIC.recipient])(
    'a lost write to %s is retried',
    async (lost) => {
      const { world, alice, inbox } = await pair({ link });
      await world.settle(alice.peer.send('bob', 'first'));
      let losses = 0;
      alice.filterWrite = ({ name }) => name !== lost || losses++ > 0;
      await world.settle(alice.peer.send('bob', 'second'));
      expect([inbox, alice.peer.stats.retries]).toEqual([['first', 'second'], 1]);
    },
  );

  test.each([
    ['abandoned', 0, 2500],
    ['held too long', 40, 9500],
  ])('a lock that is %s is broken', async (_, signsOfProgress, limitMs) => {
    const { world, alice } = await pair({ link });
    const write = world.addStranger();
    await world.run(5);
    write(CLASSIC.lock, encodeClaim(4321, 0, 0));
    for (let n = 1; n <= signsOfProgress; n++)
      world.clock.after(500 * n, () => write(CLASSIC.type, String(n)));
    await world.run(200);
    expect(alice.peer.locks).toEqual([{ variable: CLASSIC.lock, holder: { id: '#4321', name: '?' } }]);
    const startMs = world.nowMs;
    await world.settle(alice.peer.send('bob', 'Wazzup!'), limitMs + 3000);
    expect(world.nowMs - startMs).toBeGreaterThan(limitMs - 1500);
  });
});

test('junk that keeps coming in the message variable does not hold the classic lock', async () => {
  const { world, alice } = await pair({ link: 'classic' });
  const write = world.addStranger();
  for (let n = 1; n < 30; n++) world.clock.after(1000 * n, () => write(CLASSIC.message, `1${1000 + n}000`));
  await world.run(1500);
  await expect(world.settle(alice.peer.send('bob', 'Wazzup!'), 5000)).resolves.toBeUndefined();
});

describe('the lanes link', () => {
  test('takes a room where a game has a variable called message', async () => {
    const world = new World();
    const write = world.addStranger();
    await world.run(5);
    write(CLASSIC.message, '42');
    expect((await world.joinAll(names(2)))[0].peer.users).toHaveLength(1);
  });

  test('keeps its room when a classic peer, sent no snapshot, sits in it by mistake', async () => {
    const { world, alice } = await pair({ faults: { missingSnapshot: 1 } });
    await world
      .settle(world.add('lost', { link: 'classic', room: alice.peer.room }).peer.join())
      .catch(() => {});
    await world.run(60_000);
    world.setFaults({ missingSnapshot: 0 });
    expect((await world.joinAll(['carol']))[0].peer.users).toHaveLength(2);
  });

  test('eight busy peers settle on a lane each', async () => {
    const world = new World();
    const machines = await world.joinAll(names(8));
    busyRoom(machines, 10, () => randomBytes(90, world.random));
    await world.run(5000);
    const lanesOf = ({ writes }) => [...new Set(writes.slice(-20).map(({ name }) => name))];
    expect(machines.flatMap(lanesOf).toSorted()).toEqual(LINK_VARIABLES.lanes);
    expect(machines[0].peer.locks.map(({ holder }) => holder?.name).toSorted()).toEqual(names(8));
  });

  test.each(['scratch', 'turbowarp'] as const)('twenty busy peers all get a share on %s', async (profile) => {
    const world = new World({ profile });
    const tallies = busyRoom(await world.joinAll(names(20)), 4, () => randomBytes(90, world.random));
    await world.run(profile === 'scratch' ? 4000 : 30_000);
    const counts = tallies.map(({ confirmed }) => confirmed);
    expect(Math.min(...counts)).toBeGreaterThan(Math.max(...counts) / 4);
    expect(tallies.every(({ failed }) => failed === 0)).toBe(true);
  });

  test('small messages share a write', async () => {
    expect((await transfer({}, Array(100).fill('Wazzup!'))).writes).toBe(1);
  });

  test('a table of JSON takes fewer writes than brotli alone would need', async () => {
    const rows = scoreboard(new World().random, wordName);
    const { writes, inbox } = await transfer({}, [rows]);
    expect(inbox).toEqual([rows]);
    expect(writes).toBeLessThan(packedLength(brotliCompressSync(JSON.stringify(rows)).length) / 256);
  });

  test('a message that brotli would shrink past what a reader allows still arrives', async () => {
    const same = '{"a":1}'.repeat(30_000);
    expect((await transfer({}, [same])).inbox).toEqual([same]);
  });

  test('a message compresses against one that was sent before', async () => {
    const { world, alice } = await pair();
    const noise = Buffer.from(randomBytes(300, world.random)).toString('base64');
    await world.settle(alice.peer.send('bob', { noise, turn: 1 }));
    const before = alice.writes.length;
    await world.settle(alice.peer.send('bob', { noise, turn: 2 }));
    expect(alice.writes.length - before).toBe(1);
  });
});

test('goodput by loss rate, in bytes a second', async () => {
  const rows = ['loss  lanes  classic'];
  for (const loss of [0, 0.01, 0.05, 0.1, 0.2, 0.3]) {
    let row = `${loss * 100}%`.padStart(4);
    for (const [link, size] of [
      ['lanes', 50_000],
      ['classic', 5000],
    ] as const) {
      const { seconds } = await transfer({ link, faults: { loss } }, [randomBytes(size, new World().random)]);
      row += String(Math.round(size / seconds)).padStart(link.length + 2);
    }
    rows.push(row);
  }
  await expect(`${rows.join('\n')}\n`).toMatchFileSnapshot('goodput.txt');
});

describe.each(LINKS)('a room, on %s', (link) => {
  const other = link === 'lanes' ? 'classic' : 'lanes';

  test('that the other link uses is refused, and is not spoilt by the attempt', async () => {
    const { world } = await pair({ link: other });
    const room = world.machines[0].peer.room;
    for (let attempt = 0; attempt < 6; attempt++) {
      await expect(world.settle(world.add('lost', { link, room }).peer.join())).rejects.toMatchObject({
        code: 'room-taken',
        message: expect.stringContaining(`link "${other}"`),
      });
    }
    const [carol] = await world.joinAll(['carol']);
    await world.settle(carol.peer.send('bob', 'Wazzup!'));
  });

  test("may hold the project's own variables, but only as many as leave room for the link", async () => {
    const world = new World({ link });
    const write = world.addStranger();
    await world.run(5);
    const spare = 10 - LINK_VARIABLES[link].length;
    for (let n = 0; n < spare; n++) write(`☁ score ${n}`, '1');
    await world.settle(world.add('fits').peer.join());
    write('☁ one too many', '1');
    await expect(world.settle(world.add('late').peer.join())).rejects.toThrow(
      `${spare + 1} other cloud variables`,
    );
  });

  test('full of junk still works, and the junk is counted', async () => {
    const { world, alice, bob, inbox } = await pair({ link });
    const write = world.addStranger();
    await world.run(5);
    for (const name of LINK_VARIABLES[link]) write(name, '1234567890123456789');
    await world.settle(alice.peer.send('bob', 'Wazzup!'));
    expect(inbox).toEqual(['Wazzup!']);
    expect(bob.peer.stats.junk).toBeGreaterThanOrEqual(3);
  });
});
