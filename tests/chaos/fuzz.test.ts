import zlib from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { sharedMotion, sharedVariables } from '../../peer/games/index.ts';
import { packBytes } from '../../protocol/codec/packed.ts';
import { MAX_CANDIDATES, MAX_REASSEMBLY_DIGITS, MAX_USERS } from '../../protocol/limits.ts';
import { LINK_VARIABLES } from '../../protocol/link/variables.ts';
import { pad } from '../../protocol/wire/digits.ts';
import { openWrapping } from '../../protocol/wire/frame.ts';
import { hostileMotionDigits } from '../games/support/hostile-motion.ts';
import { hostileVariableRecord } from '../games/support/hostile-variables.ts';
import { contentsOf } from '../games/support/variable-trials.ts';
import { pick, randomBytes } from '../sim/random.ts';
import { pair } from '../sim/workloads.ts';
import { LINKS, type World } from '../sim/world.ts';
import { HostilePeer } from './hostile-peer.ts';

/** `FUZZ_SEEDS=2000 npx vitest run fuzz` runs a long sweep. */
const SEEDS = Array.from({ length: Number(process.env.FUZZ_SEEDS ?? 4) }, (_, index) => index + 1);

/** A foe with an honest peer's alias would rightly be ignored. */
function unusedAlias({ machines }: World) {
  const used = machines.flatMap(({ writes }) => writes.map(({ value }) => openWrapping.unwrap(value).from));
  return [1000, 1001, 1002].find((alias) => !used.includes(alias));
}

function hostileParts(random: () => number) {
  const below = (limit: number) => Math.floor(limit * random());
  const digits = (count: number) => Array.from({ length: count }, () => below(10)).join('');
  const contents = () =>
    pick(
      [
        () => randomBytes(below(40), random),
        () =>
          Buffer.from(
            `${below(6)}${below(6)}${digits(below(18))} ${pick(['', 'echo', '__proto__'], random)}\n${below(9)}`,
          ),
        () => Buffer.from(pick(['{"__proto__":1}', '['.repeat(300), '1e999', '"\\ud800"', ''], random)),
        () => Buffer.from([below(6), 0, below(4), 49, below(6), below(2), 0]),
      ],
      random,
    )();
  const parcel = () => {
    const codec = below(7);
    const bytes =
      [zlib.deflateRawSync, zlib.brotliCompressSync, zlib.brotliCompressSync][codec - 3]?.(contents()) ??
      contents();
    const body = codec === 1 || random() < 0.1 ? digits(below(30)) : packBytes(bytes);
    const length = random() < 0.9 ? String(body.length) : digits(below(10));
    return `${codec}${below(6)}${length.length}${length}${body}`;
  };
  return { below, digits, contents, parcel };
}

describe.each(LINKS)('on %s', (link) => {
  test.each(SEEDS)('hostile frames with a correct CRC harm nobody else (seed %i)', async (seed) => {
    const { world, alice, bob, inbox } = await pair({ link, seed });
    const { below, digits, contents, parcel } = hostileParts(world.random);
    bob.peer.handle('echo', (data) => data);
    const foe = new HostilePeer(world, bob, unusedAlias(world));
    const attacks = [
      () => foe.writeDigits(digits(below(200))),
      () =>
        foe.writeDigits(
          ((body) => `${below(10)}${pad(body.length, 3)}${body}`)(foe.victimAlias + digits(below(60))),
        ),
      () => foe.writeData(parcel(), true),
      () => foe.write({ type: 'missed', to: foe.victimAlias }),
      () =>
        foe.write(
          {
            type: 'places',
            run: below(2),
            entries: [{ to: foe.victimAlias, seqno: pick([foe.seqno, below(1e7)], world.random) }],
          },
          {
            type: 'piece',
            run: below(2),
            index: pick([0, 0, 1, 2, 999], world.random),
            starts: below(3) > 0,
            digits: parcel(),
          },
          { type: 'piece', run: below(2), index: 1, starts: false, digits: digits(below(3)) },
          { type: 'parity', run: below(2), indexes: [below(2), 2 + below(2)], digits: digits(below(3)) },
          { type: 'receipts', entries: [{ to: foe.victimAlias, seqno: (foe.seqno + below(3)) % 1e7 }] },
        ),
      () => foe.writeDigits(((body) => `8${pad(body.length, 3)}${body}`)(`1${below(7)}${digits(below(40))}`)),
      () => foe.writeData(parcel() + parcel(), world.random() < 0.5),
      () =>
        foe.write({
          type: 'ack',
          to: foe.victimAlias,
          next: foe.seqno + below(3),
          crc: 0,
          held: digits(below(50)),
        }),
      () =>
        foe.write({ type: 'state', version: below(1e5), part: below(2), parts: below(3), digits: parcel() }),
      () =>
        foe.write({ type: 'beacon', writtenAtMs: Math.round(world.nowMs), digits: packBytes(contents()) }),
      () =>
        bob.inject(
          JSON.stringify({
            method: 'set',
            name: pick(LINK_VARIABLES[link], world.random),
            value: pick([digits(below(300)), 1e21, null, {}, 'é', ''], world.random),
          }),
        ),
      () => {
        const value = openWrapping.wrap(`${1000 + below(9000)}0`);
        bob.inject(JSON.stringify({ method: 'set', name: `☁ lane ${below(300)}`, value }));
      },
      () => {
        const [maxVariables, maxValueLength] = [0, 1].map(() => pick([-1, 0.5, '9', null, 10], world.random));
        bob.inject(JSON.stringify({ method: 'limits', maxVariables, maxValueLength }));
      },
      () => bob.inject(pick(['null', '[]', '7', '{"method":"set"}', '{', '\n\n', 'Goodbye.'], world.random)),
    ];
    for (let round = 0; round < 40; round++) {
      await foe.pair();
      for (let count = 0; count < 6; count++) pick(attacks, world.random)();
      await world.run(100);
    }
    await world.settle(alice.peer.send('bob', 'Wazzup!'), 60_000);
    expect(inbox.at(-1)).toBe('Wazzup!');
    expect(bob.peer.stats.junk).toBeGreaterThan(20);
    await world.run(90_000);
    expect(bob.peer.users.map(({ name }) => name)).toEqual(['alice']);
  });

  test.each(SEEDS)(
    'hostile motion gives only numbers, and spoils no other player (seed %i)',
    async (seed) => {
      const { world, alice, bob } = await pair({ link, seed });
      const [hers, his] = [alice, bob].map(({ peer }) => sharedMotion(peer));
      const foe = new HostilePeer(world, bob, unusedAlias(world));
      await foe.pair();
      for (let x = 0; x < 200; x++) {
        hers.set({ x, y: 0 });
        for (let count = 0; count < 3; count++) foe.writeDigits(hostileMotionDigits(world.random));
        await world.run(50);
        if (x < 10) continue;
        expect(Object.values(his.get(foe.hello.id)).flat().every(Number.isFinite)).toBe(true);
        expect(Math.abs(x - his.get(alice.peer.id).x)).toBeLessThan(12);
      }
      expect(bob.peer.stats.junk).toBeGreaterThan(20);
    },
  );

  test.each(SEEDS)('shared variables still work after hostile records (seed %i)', async (seed) => {
    const { world, alice, bob } = await pair({ link, seed });
    const [hers, his] = [alice, bob].map(({ peer }) => sharedVariables(peer));
    await world.settle(Promise.all([hers.set('door', 'open'), his.ready]));
    const foe = new HostilePeer(world, bob, unusedAlias(world));
    await foe.pair();
    const claim = his.claim('junk 1', 1).catch(({ code }) => expect(code).toBe('refused'));
    for (let round = 0; round < 40; round++) {
      for (let count = 0; count < 6; count++) foe.write(hostileVariableRecord(world.random, foe.victimAlias));
      await world.run(100);
    }
    const calls = [hers.claim('coin', 1), his.claim('coin', 2), hers.set('a', 1), his.set('b', 2), claim];
    expect((await world.settle(Promise.all(calls), 300_000)).slice(0, 2).sort()).toEqual([false, true]);
    await world.run(120_000);
    expect(contentsOf(his)).toBe(contentsOf(hers));
    expect(['door', 'a', 'b'].map((name) => his.get(name))).toEqual(['open', 1, 2]);
    expect(bob.peer.stats.junk).toBeGreaterThan(5);
  });
});

test('a flood of new ids lists nobody, and is forgotten', async () => {
  const { world, alice, bob } = await pair();
  for (let alias = 1000; alias < 1000 + 20 * MAX_CANDIDATES; alias++) {
    const foe = new HostilePeer(world, bob, alias);
    foe.write(foe.hello);
  }
  const writesBefore = bob.writes.length;
  await world.settle(alice.peer.send('bob', 'Wazzup!'), 20_000);
  await world.run(60_000);
  expect(bob.peer.users).toHaveLength(1);
  expect(bob.writes.length - writesBefore).toBeLessThan(MAX_CANDIDATES);
});

test('peers who answer properly are listed only up to the bound', async () => {
  const { world, bob } = await pair({ profile: 'turbowarp' });
  const foes: HostilePeer[] = [];
  for (let alias = 1000; alias < 1010 + MAX_USERS; alias++) {
    foes.push(new HostilePeer(world, bob, alias));
    await foes.at(-1)?.pair();
    if (alias % 8 === 0) for (const foe of foes) foe.write();
  }
  expect(bob.peer.users).toHaveLength(MAX_USERS);
});

test('endless fragments and huge lengths end the pairing, and not the peer', async () => {
  const { world, bob, inbox } = await pair({ profile: 'turbowarp' });
  const foe = new HostilePeer(world, bob, 1000);
  await foe.pair();
  foe.writeData('1379999999', true);
  expect(bob.peer.stats.junk).toBe(1);
  await foe.pair();
  foe.writeData('2372500000', true);
  for (let count = 0; count < 40; count++) foe.writeData('9'.repeat(99_000));
  expect([bob.peer.stats.junk, inbox]).toEqual([2, []]);
});

test('unfinished messages from many senders are bounded together', async () => {
  const { world, bob } = await pair({ profile: 'turbowarp' });
  const steps: string[] = [];
  bob.peer.on('trace', ({ text }) => steps.push(text));
  const [segment, segmentsEach] = ['1'.repeat(99_000), 25];
  const foes = Array.from(
    { length: 1 + Math.ceil(MAX_REASSEMBLY_DIGITS / segment.length / segmentsEach) },
    (_, n) => new HostilePeer(world, bob, 1000 + n),
  );
  for (const foe of foes) {
    await foe.pair();
    for (const other of foes.slice(0, foes.indexOf(foe))) other.write();
    foe.writeData('2372500000', true);
    for (let count = 0; count < segmentsEach; count++) foe.writeData(segment);
  }
  expect(steps.join()).toContain('too much is unfinished');
});
