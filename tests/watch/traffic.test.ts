import { describe, expect, test } from 'vitest';
import { movingRoom } from '../sim/crowds.ts';
import { randomBytes } from '../sim/random.ts';
import { LINKS, names, World } from '../sim/world.ts';
import { watch } from './watching.ts';

const score = (round) => ({ round, player: 'alice', comment: 'a message much like the one before it' });

describe.each(LINKS)('on %s', (link) => {
  async function watchedRoom(faults = {}) {
    const world = new World({ link, faults });
    const seen = watch(world);
    await world.run(1500);
    const [alice, bob] = await world.joinAll(['alice', 'bob']);
    return { world, alice, bob, ...seen };
  }

  test('tells a whole conversation, and sends only a handshake', async () => {
    const { world, alice, bob, sightings, sent, field } = await watchedRoom();
    bob.peer.handle('score', () => 7);
    await world.settle(alice.peer.send('bob', 'Wazzup!'));
    await world.settle(alice.peer.request('bob', 'score', { level: 2 }));
    bob.peer.setState({ x: 1 });
    bob.peer.beacon('tick', 5);
    await world.run(10_000);
    await world.settle(bob.peer.close());
    await world.run(500);

    expect(field('message', 'text')).toEqual([
      'alice sends bob "Wazzup!"',
      'alice asks bob on score: {"level":2}',
      expect.stringMatching(/^bob answers alice.*: 7$/),
    ]);
    expect(field('state', 'text')).toEqual(['bob sets its state to {"x":1}']);
    expect(field('beacon', 'text')).toEqual(['bob sends a beacon on tick: 5']);
    expect(field('goodbye', 'from')).toMatchObject([{ name: 'bob', id: bob.peer.id }]);
    expect(field('claim', 'text')).toContainEqual(expect.stringMatching(/^alice claims ☁ /));
    const expected = ['connected', 'link', 'hello', 'greeting', 'claim', 'data', 'message', 'ack', 'state'];
    expected.push(
      'beacon',
      'capabilities',
      'heartbeat',
      'goodbye',
      ...(link === 'classic' ? ['release', 'handshake'] : ['retry', 'capabilities']),
    );
    expect(new Set(sightings.map(({ type }) => type))).toEqual(new Set(expected));
    expect(field('link', 'link')).toEqual([link]);
    expect(sent.map(({ method }) => method)).toEqual(['handshake']);
    expect(JSON.parse(JSON.stringify(sightings))).toStrictEqual(sightings);
  });

  test('shows a retry, and the message once', async () => {
    const { world, alice, bob, field } = await watchedRoom();
    bob.cut('in');
    const sent = alice.peer.send('bob', 'Wazzup!');
    await world.runUntil(() => field('retry', 'text').length > 0);
    bob.heal();
    await world.settle(sent);
    expect(field('retry', 'text')[0]).toMatch(/^alice repeats segment \d+ for bob$/);
    expect(field('message', 'data')).toEqual(['Wazzup!']);
  });

  test('reassembles long, compressed and bundled messages', async () => {
    const { world, alice, field } = await watchedRoom({ delayMs: 100, jitterMs: 40 });
    const bytes = randomBytes(1500, world.random);
    const others = ['é😀 '.repeat(2000), ...Array.from({ length: 30 }, (_, round) => score(round))];
    await world.settle(Promise.all([bytes, ...others].map((data) => alice.peer.send('bob', data))));
    await world.run(500);
    expect(field('message', 'data')).toEqual([Buffer.from(bytes).toString('base64'), ...others]);
    expect(field('message', 'text')[0]).toBe('alice sends bob 1500 bytes');
  });

  test('says so when it arrives mid-stream, and reads on from the next message', async () => {
    const world = new World({ link });
    const [alice] = await world.joinAll(['alice', 'bob']);
    const long = alice.peer.send('bob', randomBytes(4000, world.random));
    await world.run(2000);
    const { field } = watch(world);
    await world.settle(long);
    await world.settle(alice.peer.send('bob', 'Bye!'));
    await world.run(2000);
    expect(field('undecoded', 'why')).toContain('mid-stream');
    expect(field('message', 'data')).toEqual(['Bye!']);
  });

  test('says so when it missed a message, and does not guess at those compressed against it', async () => {
    const { world, alice, ear, field } = await watchedRoom();
    ear.isDeaf = true;
    await world.settle(alice.peer.send('bob', score(1)));
    ear.isDeaf = false;
    await world.settle(alice.peer.send('bob', score(2)));
    await world.settle(alice.peer.send('bob', 'Bye!'));
    await world.run(2000);
    expect(field('undecoded', 'why')).toEqual(['missed', 'mid-stream']);
    expect(field('message', 'data')).toEqual(['Bye!']);
  });

  test('under loss and damage, shows only what was sent, in order and once', async () => {
    const { world, alice, field, of } = await watchedRoom();
    world.setFaults({ loss: 0.1, damage: 0.05, repeat: 0.1, delayMs: 100, jitterMs: 40 });
    const all = Array.from({ length: 60 }, (_, n) => (n % 3 ? `n${n}` : score(n)));
    for (const data of all) await world.settle(alice.peer.send('bob', data));
    await world.run(3000);
    const shown = field('message', 'data').map((data) => JSON.stringify(data));
    expect(shown).toEqual(all.map((data) => JSON.stringify(data)).filter((data) => shown.includes(data)));
    expect(shown.length).toBeGreaterThan(20);
    expect(of('bad-crc').length).toBeGreaterThan(0);
  });
});

test('a late watcher learns the names, and leaves out what is only repeated in spare room', async () => {
  const world = new World();
  const [alice, bob] = await world.joinAll(['alice', 'bob']);
  await world.run(30_000);
  const { field } = watch(world);
  await world.run(2000);
  await world.settle(alice.peer.send('bob', 'Wazzup!'));
  for (const phrase of ['Not much!', 'Hello!', 'Bye!']) await world.settle(bob.peer.send('alice', phrase));
  await world.run(500);
  expect(field('message', 'text')[1]).toBe('bob sends alice "Not much!"');
  expect(field('ack', 'from').map(({ name }) => name)).toEqual(['bob', 'alice', 'alice', 'alice']);
});

test('opens a private room with its secret', async () => {
  const world = new World();
  const write = world.addStranger();
  const { field } = watch(world, { secret: 'open sesame' });
  const [alice] = await world.joinAll(['alice', 'bob'], { secret: 'open sesame' });
  await world.settle(alice.peer.send('bob', 'Wazzup!'));
  expect(field('message', 'text')).toEqual(['alice sends bob "Wazzup!"']);

  write('☁ lane 8', alice.writes[0].value);
  await world.run(500);
  expect(field('replay', 'variable')).toEqual(['☁ lane 8']);
});

test("keeps other people's text on one harmless line", async () => {
  const world = new World({ profile: 'turbowarp' });
  const { sightings, field } = watch(world);
  const [alice] = await world.joinAll(['alice', 'bob']);
  const nasty = 'a\u001b[2J\n\u009b\u202e\u2028b';
  await world.settle(alice.peer.send('bob', nasty.repeat(100)));
  await world.settle(alice.peer.notify('bob', nasty.replace('\n', ''), [nasty]));
  expect(field('message', 'data')).toEqual([nasty.repeat(100), [nasty]]);
  for (const { text } of sightings) expect(text).toMatch(/^[^\p{C}\u2028]{1,250}$/u);
});

test.each([
  ['turbowarp', 10],
  ['host', 26],
])("reads a crowd's frames on %s, and takes no visit or shared lane for a claim", async (profile, count) => {
  const world = new World({ profile });
  const { add } = await movingRoom(world, count);
  await add('few', { lanes: 4 });
  const { sightings } = watch(world);
  await world.run(1000);
  sightings.length = 0;
  await world.run(1000);
  const movers = sightings.filter(({ type }) => type === 'state').map(({ from }) => from.alias);
  expect(new Set(movers).size).toBe(count + 1);
  expect(sightings.filter(({ type }) => ['claim', 'foreign', 'junk'].includes(type))).toEqual([]);
});

test('tells of a broadcast that is too large to keep once for each of its audience', async () => {
  const world = new World({ profile: 'host' });
  const { field } = watch(world);
  const [alice] = await world.joinAll(names(13));
  await world.settle(alice.peer.broadcast(randomBytes(700_000, world.random)));
  await world.run(2000);
  expect([field('message', 'byteCount'), field('undecoded', 'text')]).toEqual([[700_000], []]);
});
