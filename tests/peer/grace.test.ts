import { describe, expect, test } from 'vitest';
import { encodeLine } from '../../peer/client/cloud-messages.ts';
import { createPeer } from '../../peer/index.ts';
import { openWrapping } from '../../protocol/wire/frame.ts';
import { randomBytes } from '../sim/random.ts';
import { listsAgree, names, World } from '../sim/world.ts';
import { chatter, OUTAGES, presenceSeenBy, ROOMS } from './outages.ts';

describe.each(ROOMS)('grace, on $name', ({ link, secret }) => {
  async function room(options = {}, others = []) {
    const world = new World({ link });
    const machines = await world.joinAll(['alice', 'bob', ...others], { secret, ...options });
    await world.run(2000);
    return { world, alice: machines[0], bob: machines[1], machines };
  }

  test('sends made both ways while Bob is offline for 10 s arrive once, and resolve', async () => {
    const { world, alice, bob } = await room();
    const inbox = [];
    for (const { peer } of [alice, bob]) peer.on('message', ({ data }) => inbox.push(data));
    bob.cut();
    const sent = Promise.all([alice.peer.send('bob', 'to Bob'), bob.peer.send('alice', 'to Alice')]);
    await world.run(10_000);
    bob.heal();
    await world.settle(sent, 10_000);
    await world.run(10_000);
    expect(inbox.toSorted()).toEqual(['to Alice', 'to Bob']);
  });

  test('a second, short outage just after a return drops nobody', async () => {
    const { world, alice, bob, machines } = await room();
    bob.cut();
    await world.runUntil(() => machines.every(({ peer }) => peer.away.length > 0));
    bob.heal();
    await world.runUntil(() => listsAgree(machines));
    const seen = [alice, bob].map(({ peer }) => presenceSeenBy(peer));
    bob.cut();
    await world.run(2500);
    bob.heal();
    await world.run(30_000);
    expect(seen).toEqual([[], []]);
  });

  test.each(Object.keys(OUTAGES))('nothing fails, repeats or overtakes when %s', async (outage) => {
    const { world, bob, machines } = await room({}, ['carol']);
    const talk = chatter(world, machines, link === 'classic' ? 6000 : 1000);
    await world.run(3000);
    await OUTAGES[outage](world, bob.peer, 45_000);
    await world.run(5000);
    expect(await world.settle(talk.stop(), 300_000)).toEqual({ failed: [], misdelivered: [] });
    await world.runUntil(() => listsAgree(machines), 30_000);
  });

  test('a silent user is away, and then gone, and only then do sends fail', async () => {
    const { world, alice, bob } = await room({ graceMs: 20_000 });
    const seen = presenceSeenBy(alice.peer);
    const [user] = alice.peer.users;
    bob.kill();
    const failure = (promise) => promise.catch(({ code, delivery }) => [code, delivery]);
    const early = failure(alice.peer.send('bob', 'early'));
    await world.runUntil(() => alice.peer.users.length === 0, link === 'classic' ? 13_000 : 10_000);
    expect([alice.peer.away, Object.isFrozen(alice.peer.away)]).toEqual([[user], true]);
    const late = [alice.peer.send('bob', 1), alice.peer.send(user, 2), alice.peer.request('bob', 'ping')].map(
      failure,
    );
    await world.run(19_900);
    expect(seen).toEqual(['leave bob unresponsive']);
    expect(await world.settle(Promise.all([early, ...late]), 500)).toEqual([
      ['peer-left', 'unknown'],
      ...Array(3).fill(['peer-left', 'not-sent']),
    ]);
    expect([seen, alice.peer.away]).toEqual([['leave bob unresponsive', 'gone bob'], []]);
  });

  test('a user who returns joins again as the same object, and their state is told again', async () => {
    const { world, alice, bob } = await room();
    const [user] = alice.peer.users;
    const states = [];
    alice.peer.on('state', ({ data }) => states.push(data));
    bob.peer.setState('here');
    await world.run(60_000);
    const seen = presenceSeenBy(alice.peer);
    bob.pause(40_000);
    await world.run(46_000);
    expect([seen, states]).toEqual([
      ['leave bob unresponsive', 'join bob'],
      ['here', 'here'],
    ]);
    expect(alice.peer.users[0]).toBe(user);
  });

  test('a goodbye skips the grace, even from someone who is away', async () => {
    const { world, alice, bob, machines } = await room({}, ['carol']);
    const seen = presenceSeenBy(alice.peer);
    await world.settle(machines[2].peer.close());
    bob.cut();
    await world.runUntil(() => alice.peer.away.length > 0);
    bob.heal();
    bob.cut('in');
    await world.settle(bob.peer.close());
    await world.run(500);
    expect(seen).toEqual(['leave carol left', 'gone carol', 'leave bob unresponsive', 'gone bob']);
  });

  test('with no grace a silent user is gone at once', async () => {
    const { world, alice, bob } = await room({ graceMs: 0 });
    const seen = presenceSeenBy(alice.peer);
    bob.kill();
    await expect(world.settle(alice.peer.send('bob', 'hi'), 13_000)).rejects.toMatchObject({
      code: 'peer-left',
    });
    expect([seen, alice.peer.away]).toEqual([['leave bob unresponsive', 'gone bob'], []]);
  });

  test('nothing that Bob ever wrote revives him, nor does an answer of his that was stored', async () => {
    const { world, alice, bob } = await room();
    bob.cut('out');
    await world.runUntil(() => alice.peer.away.length > 0);
    const seen = presenceSeenBy(alice.peer);
    const recording = [...bob.writes];
    alice.cut('in');
    bob.heal();
    await world.run(5000);
    bob.kill();
    await world.run(500);
    world.server.closeAll(1006);
    alice.heal();
    await world.run(1000);
    const write = world.addStranger();
    for (const { name, value } of recording.slice(-200)) {
      await world.run(100);
      write(name, value);
    }
    await world.run(60_000);
    expect(seen).toEqual(['gone bob']);
  });

  test('a request outlives an outage that comes between it and its answer', async () => {
    const { world, alice, bob } = await room();
    let answer;
    bob.peer.handle('slow', () => new Promise((resolve) => (answer = resolve)));
    const asked = alice.peer.request('bob', 'slow');
    await world.run(30_000);
    bob.cut();
    answer('at last');
    await world.run(45_000);
    bob.heal();
    expect(await world.settle(asked, 10_000)).toBe('at last');
  });

  test('a request outlives a pause of its asker', async () => {
    const { world, alice, bob } = await room();
    bob.peer.handle('slow', () => new Promise((resolve) => bob.peer.clock.after(40_000, () => resolve(7))));
    const asked = alice.peer.request('bob', 'slow');
    await world.run(5000);
    alice.pause(58_000);
    expect(await world.settle(asked, 70_000)).toBe(7);
  });

  test('a send outlives a pause of its sender that is longer than its patience, but not than the grace', async () => {
    const { world, alice } = await room({ graceMs: 300_000 });
    const sent = alice.peer.send('bob', randomBytes(1000, world.random));
    await world.run(500);
    alice.pause(200_000);
    await expect(world.settle(sent, 230_000)).resolves.toBeUndefined();
  });

  test('a transfer carries on from where it stopped', async () => {
    const { world, alice, bob } = await room();
    const [bytes, inbox] = [randomBytes(3000, world.random), []];
    bob.peer.on('message', ({ data }) => inbox.push(data));
    const sent = alice.peer.send('bob', bytes);
    await world.run(1500);
    await OUTAGES['a peer is cut off'](world, alice.peer, 40_000);
    await world.settle(sent, 40_000);
    expect(inbox).toEqual([bytes]);
  });

  test('when only one side has given up, what was never written still arrives', async () => {
    const world = new World({ link });
    const [alice] = await world.joinAll(['alice'], { secret });
    const [bob] = await world.joinAll(['bob'], { secret, graceMs: 0 });
    await world.runUntil(() => listsAgree([alice, bob]));
    const [user] = alice.peer.users;
    bob.cut();
    await world.runUntil(() => alice.peer.away.length > 0 && bob.peer.users.length === 0);
    const sent = alice.peer.send(user, 'Wazzup!');
    bob.heal();
    await expect(world.settle(sent, 10_000)).resolves.toBeUndefined();
  });
});

test('someone who joined soon after us drops off as quickly as anyone', async () => {
  const world = new World();
  const [alice] = await world.joinAll(['alice']);
  await world.run(8000);
  const [bob] = await world.joinAll(['bob']);
  await world.run(1000);
  bob.kill();
  alice.peer.send('bob', 'hi').catch(() => {});
  expect(await world.runUntil(() => alice.peer.away.length > 0)).toBeLessThan(10_000);
});

test('someone who was frozen before drops off as quickly as anyone', async () => {
  const world = new World();
  const [bob, ...others] = await world.joinAll(names(4));
  bob.pause(40_000);
  await world.run(45_000);
  bob.kill();
  for (const { peer } of others) peer.send(bob.peer.id, 'hi').catch(() => {});
  expect(await world.runUntil(() => others.every(({ peer }) => peer.away.length > 0))).toBeLessThan(10_000);
});

test('a request outlives an outage in a room too large to have noticed it', async () => {
  const world = new World();
  const [asker, helper] = await world.joinAll(names(20));
  const tick = () => {
    asker.peer.beacon('tick');
    asker.peer.clock.after(2000, tick);
  };
  tick();
  helper.peer.handle('slow', () => new Promise((resolve) => helper.peer.clock.after(5000, () => resolve(7))));
  const asked = asker.peer.request(helper.peer.id, 'slow');
  asked.catch(() => {});
  await world.run(3000);
  await OUTAGES['a peer is cut off'](world, helper.peer, 58_000);
  expect(await world.settle(asked, 10_000)).toBe(7);
});

test('an older state that comes late is not taken for the repeat, however often its user has returned', async () => {
  const world = new World();
  const [alice, bob] = await world.joinAll(['alice', 'bob']);
  const states = [];
  alice.peer.on('state', ({ data }) => states.push(data));
  for (const state of ['older', 'newer']) {
    bob.peer.setState(state);
    await world.run(1000);
  }
  const hasState = ({ value }) => openWrapping.unwrap(value).records.some(({ type }) => type === 'state');
  const older = bob.writes.find(hasState);
  bob.filterWrite = (write) => !hasState(write);
  for (let outage = 0; outage < 2; outage++) {
    await OUTAGES['a peer is cut off'](world, bob.peer, 30_000);
    await world.runUntil(() => listsAgree([alice, bob]));
  }
  alice.inject(encodeLine('set', 'bob', '1', older));
  expect(states).toEqual(['older', 'newer']);
});

test('a room shares the asking after one who is away', async () => {
  const world = new World();
  const [dead, ...others] = await world.joinAll(names(12));
  dead.kill();
  await world.runUntil(() => others.every(({ peer }) => peer.away.length === 1));
  const writeCount = () => others.reduce((sum, { writes }) => sum + writes.length, 0);
  const before = writeCount();
  await world.run(30_000);
  expect((writeCount() - before) / 30).toBeLessThan(1.5);
});

describe('a peer that is alone', () => {
  test("whose socket carries nothing is heard within a minute, on Scratch's profile", async () => {
    const world = new World();
    const [bot] = await world.joinAll(['bot']);
    await world.run(600_000);
    const deadSocket = bot.connects.length;
    bot.filterWrite = () => bot.connects.length > deadSocket;
    bot.filterText = (text, deliver) => bot.connects.length > deadSocket && deliver(text);
    const [user] = await world.joinAll(['user']);
    expect(await world.runUntil(() => listsAgree([bot, user]))).toBeLessThan(60_000);
  });

  test("reconnects ever more rarely on TurboWarp's", async () => {
    const world = new World({ profile: 'turbowarp' });
    const [bot] = await world.joinAll(['bot']);
    await world.run(3 * 3_600_000);
    expect(bot.connects.map((atMs) => Math.round(atMs / 60_000))).toEqual([0, 5, 15, 35, 75, 135]);
  });
});

test.each([{ graceMs: -1 }, { graceMs: '60' }, { graceMs: Number.NaN }, { resumeKey: '' }, { resumeKey: 7 }])(
  '%o is refused',
  (options) => {
    expect(() => createPeer({ name: 'alice', ...options })).toThrow(Object.keys(options)[0]);
  },
);

test('on classic, a send that waited through a long delay is not given up when the delay ends', async () => {
  const world = new World({ link: 'classic', seed: 3 });
  const machines = await world.joinAll(names(3));
  await world.run(20_000 * world.random());
  const talk = chatter(world, machines, 6000);
  await world.run(3000);
  await OUTAGES['the delay jumps to 10 s for two minutes'](world);
  await world.run(90_000);
  expect(await world.settle(talk.stop())).toEqual({ failed: [], misdelivered: [] });
});
