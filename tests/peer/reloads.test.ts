import { sha256 } from '@noble/hashes/sha2.js';
import { describe, expect, test } from 'vitest';
import { encodeText } from '../../protocol/codec/text.ts';
import { toUtf8 } from '../../protocol/payload.ts';
import { resumeTag } from '../../protocol/roster/resumption.ts';
import { simulate } from '../../simulator/index.ts';
import { listsAgree, World } from '../sim/world.ts';
import { presenceSeenBy, ROOMS } from './outages.ts';

const resumeKey = 'the key of this tab';

describe.each(ROOMS)('a reload, on $name', ({ link, secret }) => {
  async function room(aliceOptions = {}, bobOptions = { resumeKey }) {
    const world = new World({ link });
    const [alice] = await world.joinAll(['alice'], { secret, ...aliceOptions });
    const [bob] = await world.joinAll(['bob'], { secret, ...bobOptions });
    await world.run(3000);
    const start = async (name) => {
      const machine = world.add(name, { secret, ...bobOptions });
      const inbox = [];
      machine.peer.on('message', ({ data }) => inbox.push(data));
      await world.settle(machine.peer.join());
      return Object.assign(machine, { inbox });
    };
    return { world, alice, bob, start, seen: presenceSeenBy(alice.peer) };
  }

  test.each([60_000, 0])('replaces the silent peer at once, with graceMs %i', async (graceMs) => {
    const { world, alice, bob, start, seen } = await room({ graceMs });
    alice.peer.on('message', ({ from }) => seen.push(`message ${from.name}`));
    bob.kill();
    const underWay = alice.peer.send('bob', 'for the old one').catch(({ code }) => code);
    const again = await start('bobby');
    await world.settle(again.peer.send('alice', 'I am back'), 4000);
    expect(seen).toEqual([
      'leave bob replaced',
      'replace bob by bobby',
      'gone bob',
      'join bobby',
      'message bobby',
    ]);
    expect([await underWay, again.inbox, alice.peer.away]).toEqual(['peer-left', [], []]);
  });

  test.each([
    ['with its key', { resumeKey }],
    ['with no key', {}],
  ])('of a bot %s is reached by name at once', async (_, options) => {
    const { world, alice, bob, start } = await room({}, options);
    bob.kill();
    const again = await start('bob');
    await world.settle(alice.peer.send('bob', 'Wazzup!'), link === 'classic' ? 3000 : 2000);
    expect(again.inbox).toEqual(['Wazzup!']);
    expect(listsAgree([alice, again])).toBe(true);
  });

  test('replaces a peer that is away, and gets what waited for its name', async () => {
    const { world, alice, bob, start, seen } = await room();
    bob.kill();
    await world.runUntil(() => alice.peer.away.length > 0);
    const sent = alice.peer.send('bob', 'Wazzup!');
    const again = await start('bob');
    await world.settle(sent, 3000);
    expect(again.inbox).toEqual(['Wazzup!']);
    expect(seen).toEqual(['leave bob unresponsive', 'replace bob by bob', 'gone bob', 'join bob']);
  });

  test('is known for one after a goodbye too', async () => {
    const { world, bob, start, seen } = await room();
    await world.settle(bob.peer.close());
    await start('bobby');
    await world.run(1000);
    expect(seen).toEqual(['leave bob left', 'gone bob', 'replace bob by bobby', 'join bobby']);
  });

  test('leaves both in place when the old one answers, and later replaces only the silent one', async () => {
    const { world, alice, bob, start, seen } = await room();
    const twin = await start('twin');
    await world.runUntil(() => listsAgree([alice, bob, twin]), 2000);
    await world.run(20_000);
    twin.kill();
    const third = await start('third');
    await world.runUntil(() => listsAgree([alice, bob, third]), 3000);
    expect(seen).toEqual([
      'join twin',
      'leave twin replaced',
      'replace twin by third',
      'gone twin',
      'join third',
    ]);
  });

  test('that is itself reloaded at once hands its place on', async () => {
    const { world, alice, bob, start, seen } = await room();
    alice.pause(6000);
    bob.kill();
    const second = await start('second');
    await world.run(1000);
    second.kill();
    const third = await start('third');
    await world.runUntil(() => listsAgree([alice, third]) && alice.peer.away.length === 0, 12_000);
    expect(seen.filter((line) => line.startsWith('replace')).join()).toMatch(/^replace bob by .*third$/);
  });

  test.each([
    [60_000, ['replace bob by third', 'gone bob']],
    [0, ['gone bob', 'replace bob by third']],
  ])('that dies while it waits to be listed is passed over, with graceMs %i', async (graceMs, handover) => {
    const { world, alice, bob, start, seen } = await room({ graceMs });
    let isWaiting = false;
    alice.peer.on('trace', ({ text }) => (isWaiting ||= text === 'second waits to be listed'));
    bob.kill();
    const second = world.add('second', { secret, resumeKey });
    void second.peer.join();
    await world.runUntil(() => isWaiting);
    second.kill();
    const third = await start('third');
    await world.runUntil(() => listsAgree([alice, third]) && alice.peer.away.length === 0, 12_000);
    expect(seen).toEqual(['leave bob replaced', ...handover, 'join third']);
  });

  test('keeps its pairing if we go offline while it waits to be listed', async () => {
    const { world, alice, bob, seen } = await room();
    bob.kill();
    const again = world.add('bobby', { secret, resumeKey });
    void again.peer.join();
    await world.runUntil(() => again.peer.users.length > 0);
    const sent = again.peer.send('alice', 'I am back');
    await world.run(300);
    world.disconnect(alice.peer);
    await world.run(5000);
    expect(seen).toEqual([]);
    alice.heal();
    await world.settle(sent, 20_000);
    expect(seen).toEqual(['leave bob replaced', 'replace bob by bobby', 'gone bob', 'join bobby']);
  });

  test('is not taken for a duplicated tab because the last frames of the old peer come late', async () => {
    const { world, alice, bob, start, seen } = await room();
    world.setNetwork(bob.peer, { delayMs: 1000 });
    for (let step = 0; step < 20; step++) {
      bob.peer.beacon('step', step);
      await world.run(100);
    }
    bob.kill();
    await start('bobby');
    await world.runUntil(() => alice.peer.users.some(({ name }) => name === 'bobby'));
    expect(seen).toContain('replace bob by bobby');
  });

  test('under another name gets what waited for the old name', async () => {
    const { world, alice, bob, start } = await room();
    bob.kill();
    await world.runUntil(() => alice.peer.away.length > 0);
    const sent = alice.peer.send('bob', 'Wazzup!');
    const again = await start('bobby');
    await world.settle(sent, 3000);
    expect(again.inbox).toEqual(['Wazzup!']);
  });

  test('is not seen in duplicated tabs that come back after the grace', async () => {
    const { world, alice, bob, start, seen } = await room({ graceMs: 0 });
    const twin = await start('twin');
    await world.runUntil(() => listsAgree([alice, bob, twin]));
    for (const tab of [bob, twin]) {
      tab.cut();
      await world.runUntil(() => seen.includes(`gone ${tab.peer.name}`));
    }
    for (const [at, tab] of [bob, twin].entries()) {
      tab.heal();
      await world.runUntil(() => alice.peer.users.length > at);
    }
    expect(seen.filter((line) => line.includes('replace'))).toEqual([]);
  });

  test('does not shut out an old peer that was only frozen', async () => {
    const { world, alice, bob, start } = await room();
    bob.pause(10_000);
    const twin = await start('twin');
    await world.run(10_000);
    await world.runUntil(() => listsAgree([alice, bob, twin]), 20_000);
    await world.settle(alice.peer.send('bob', 'Wazzup!'), 10_000);
    expect(alice.peer.away).toEqual([]);
  });
});

describe('at 20% loss, when the greetings made the round trip look long', () => {
  async function longestMs(timeIt) {
    const timesMs = [];
    for (let seed = 0; seed < 25; seed++) {
      const world = simulate({ seed, faults: { loss: 0.2 } });
      const start = (name, options = { resumeKey }) => {
        const peer = world.createPeer({ name, ...options });
        void peer.join();
        return peer;
      };
      const alice = start('alice', {});
      await world.run(8000);
      const bob = start('bob');
      await world.run(20_000);
      world.kill(bob);
      timesMs.push(await timeIt({ world, alice, start }));
    }
    return Math.max(...timesMs);
  }

  test('a reload takes under 5 s', async () => {
    const reloadMs = await longestMs(({ world, alice, start }) => {
      const { id } = start('bob');
      return world.runUntil(() => alice.users.some((user) => user.id === id));
    });
    expect(reloadMs).toBeLessThan(5000);
  });

  test('a dead user drops off within 10 s of a send', async () => {
    const dropMs = await longestMs(({ world, alice }) => {
      alice.send('bob', 'hi').catch(() => {});
      return world.runUntil(() => alice.away.length > 0);
    });
    expect(dropMs).toBeLessThan(10_000);
  });
});

test('the key is not written, and its tag differs from room to room', async () => {
  const world = new World();
  const [, bob] = await world.joinAll(['alice', 'bob'], { resumeKey: '123456789012' });
  const written = bob.writes.map(({ value }) => value).join();
  expect(written).toContain(resumeTag('123456789012', bob.peer.room, sha256));
  for (const form of ['123456789012', encodeText(toUtf8('123456789012'))])
    expect(written).not.toContain(form);
  expect(resumeTag(resumeKey, '1', sha256)).not.toBe(resumeTag(resumeKey, '2', sha256));
});
