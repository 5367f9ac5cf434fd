import { describe, expect, test } from 'vitest';
import { LINK_VARIABLES } from '../../protocol/link/variables.ts';
import { randomBytes } from '../sim/random.ts';
import { pair } from '../sim/workloads.ts';
import { LINKS, listsAgree, type Machine, names, World } from '../sim/world.ts';

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

/** From now on it sees only each variable's newest value, once a second. */
function hideTab(world: World, machine: Machine) {
  const newest = new Map<string, () => void>();
  machine.filterText = (text, deliver) => {
    for (const line of text.split('\n').filter(Boolean))
      newest.set(JSON.parse(line).name, () => deliver(line));
  };
  const look = () => {
    for (const deliver of newest.values()) deliver();
    newest.clear();
    world.clock.after(1000, look);
  };
  look();
}

function departures(...machines: Machine[]) {
  const left: string[] = [];
  for (const { peer } of machines) peer.on('leave', ({ user }) => left.push(user.name));
  return left;
}

describe.each(LINKS)('what goes wrong for people, on %s', (link) => {
  test.each(['receiver', 'sender'])(
    '10 KB arrives whole though the %s is hidden mid-transfer',
    async (who) => {
      const { world, alice, bob, inbox } = await pair({ link });
      const left = departures(alice, bob);
      const bytes = randomBytes(10_000, world.random);
      const sent = alice.peer.send('bob', bytes);
      await world.run(3000);
      hideTab(world, who === 'sender' ? alice : bob);
      await world.settle(sent);
      await world.run(60_000);
      expect(inbox).toEqual([bytes]);
      expect(left).toEqual([]);
    },
  );

  test('each of 200 requests is handled once, with all repeated and 30% of acknowledgements lost', async () => {
    const { world, alice, bob } = await pair({ link, faults: { repeat: 1 } });
    bob.filterWrite = ({ name }) => (link === 'classic' && name !== '☁ ack') || world.random() >= 0.3;
    const handled: unknown[] = [];
    bob.peer.handle('count', (number) => handled.push(number));
    for (const number of upTo(200)) {
      expect(await world.settle(alice.peer.request('bob', 'count', number))).toBe(number + 1);
    }
    expect(handled).toEqual(upTo(200));
    expect(alice.peer.stats.retries).toBeGreaterThan(0);
  });

  test("a bot that restarts among yesterday's frames gets no message and no ghost", async () => {
    const world = new World({ link });
    const yesterday = await world.joinAll(['bot', ...names(8)]);
    for (const { peer } of yesterday.slice(1)) peer.send('bot', 'Wazzup!').catch(() => {});
    await world.run(link === 'lanes' ? 50 : 750);
    for (const machine of yesterday) machine.kill();
    await world.run(86_400_000);

    const { peer } = world.add('bot');
    const news: unknown[] = [];
    peer.on('message', (message) => news.push(message));
    peer.on('join', (user) => news.push(user));
    await world.settle(peer.join());
    await world.run(120_000);
    expect(peer.stats.framesRead).toBeGreaterThan(0);
    expect(news).toEqual([]);
  });

  test('while the server is down, reconnects back off with jitter, and waiting messages then arrive', async () => {
    const { world, alice, bob, inbox } = await pair({ link });
    const left = departures(alice, bob);
    world.server.stop();
    const sent = Promise.all(upTo(3).map((number) => alice.peer.send('bob', number)));
    await world.run(30_000);
    expect(alice.peer.status.state).toBe('reconnecting');
    const pauses = ({ connects }: Machine) =>
      connects.slice(2).map((atMs, index) => atMs - connects[index + 1]);
    expect(pauses(alice)[0]).toBeLessThan(500);
    expect(Math.min(...pauses(alice).slice(4))).toBeGreaterThanOrEqual(2000);
    expect(pauses(alice)).not.toEqual(pauses(bob));
    world.server.start();
    await world.settle(sent);
    expect(inbox).toEqual(upTo(3));
    expect(left).toEqual([]);
  });

  test('a server that keeps kicking everyone loses no message and removes nobody', async () => {
    const { world, alice, bob, inbox } = await pair({ link });
    const left = departures(alice, bob);
    for (const number of upTo(20)) {
      world.server.closeAll(1000);
      await world.settle(alice.peer.send('bob', number));
      await world.run(2500);
    }
    expect(inbox).toEqual(upTo(20));
    expect(left).toEqual([]);
  });

  test('when ten peers send at the same instant, each message names its true sender', async () => {
    const world = new World({ link });
    const [hub, ...senders] = await world.joinAll(['hub', ...names(10)]);
    const claims: unknown[] = [];
    hub.peer.on('message', ({ from, data }) => claims.push([from.name, from.id === data]));
    await world.settle(Promise.all(senders.map(({ peer }) => peer.send('hub', peer.id))));
    expect(claims.toSorted()).toEqual(
      names(10)
        .map((name) => [name, true])
        .toSorted(),
    );
  });

  test('awkward text arrives exactly', async () => {
    const { world, alice, inbox } = await pair({ link });
    const texts = [
      'a=b',
      '{[<\\>]}',
      'one\ntwo\r\n',
      '👩‍🚀 é',
      '007',
      '',
      '\ufeffmark',
      'half \ud83d',
      '\0',
      'null',
    ];
    for (const text of texts) await world.settle(alice.peer.send('bob', text));
    await world.settle(Promise.all(texts.map((text) => alice.peer.send('bob', text))));
    expect(inbox).toEqual([...texts, ...texts]);
  });

  test.each(['from the start', 'later'])(
    'a send names the likely causes if our writes are ignored %s',
    async (when) => {
      const world = new World({ link });
      await world.joinAll(['bob', 'carol']);
      const alice = world.add('alice');
      if (when === 'from the start') alice.cut('out');
      await world.settle(alice.peer.join());
      alice.cut('out');
      await expect(world.settle(alice.peer.send('bob', 'Wazzup!'), 90_000)).rejects.toThrow(
        /ignoring our writes.*New Scratcher/,
      );
    },
  );

  test.each([
    [4002, /username/],
    [4006, /User-Agent/],
  ])('close code %i is explained, and not retried', async (code, reason) => {
    const { world, alice } = await pair({ link });
    const sent = alice.peer.send('bob', randomBytes(1000, world.random));
    world.server.closeAll(code);
    await expect(world.settle(sent)).rejects.toMatchObject({
      code: 'refused',
      message: expect.stringMatching(reason),
    });
    await world.run(60_000);
    expect(alice.peer.status).toMatchObject({ state: 'closed', error: { code: 'refused' } });
    expect(alice.connects).toHaveLength(1);
  });

  test('50 sends in one tick all arrive, in order, within the write budget', async () => {
    const { world, alice, inbox } = await pair({ link });
    const messages = upTo(50).map(() => randomBytes(60, world.random));
    await world.settle(Promise.all(messages.map((data) => alice.peer.send('bob', data))));
    expect(inbox).toEqual(messages);
    const gaps = alice.writes.slice(1).map(({ atMs }, index) => atMs - alice.writes[index].atMs);
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(100);
    expect(
      alice.writes.every(({ name, value }) => LINK_VARIABLES[link].includes(name) && value.length <= 256),
    ).toBe(true);
  });

  test("a peer that is killed and rejoins under its name never gets the old one's traffic", async () => {
    const { world, alice, bob } = await pair({ link });
    bob.kill();
    const forOld = alice.peer.send('bob', 'for the old Bob').catch((error) => error.code);
    const newBob = world.add('bob');
    const inbox: unknown[] = [];
    newBob.peer.on('message', ({ data }) => inbox.push(data));
    await world.settle(newBob.peer.join());
    await world.settle(alice.peer.send('bob', 'for the new Bob'), 15_000);
    expect(await world.settle(forOld, 61_000)).toBe('peer-left');
    expect(listsAgree([alice, newBob])).toBe(true);
    expect(inbox).toEqual(['for the new Bob']);
  });

  test.each(upTo(5))('a send straight after join() arrives, despite loss (seed %i)', async (seed) => {
    const { world, inbox } = await pair({ link, seed, faults: { loss: 0.15 } });
    const { peer } = world.add('carol');
    await world.settle(peer.join().then(() => peer.send('bob', 'Wazzup!')));
    expect(inbox).toEqual(['Wazzup!']);
  });

  test('close() with the socket down leaves nothing running, and a new peer can join', async () => {
    const { world, alice, bob } = await pair({ link });
    world.server.stop();
    await world.run(100);
    const sent = alice.peer.send('bob', 'Wazzup!').catch((error) => error);
    await world.settle(alice.peer.close(), 6000);
    expect(await sent).toMatchObject({ code: 'closed', delivery: 'not-sent' });
    expect(alice.timerCount).toBe(0);
    world.server.start();
    const [again] = await world.joinAll(['alice']);
    await world.runUntil(() => listsAgree([again, bob]), 30_000);
    expect(alice.connects.at(-1)).toBeLessThan(again.connects[0]);
  });

  test('1,000 operations use one socket', async () => {
    const { world, alice, bob, inbox } = await pair({ link });
    bob.peer.handle('double', (number) => 2 * Number(number));
    for (const batch of upTo(20)) {
      const operations = upTo(25).flatMap((n) => [
        alice.peer.send('bob', batch),
        alice.peer.request('bob', 'double', n),
      ]);
      await world.settle(Promise.all(operations));
    }
    expect(inbox).toHaveLength(500);
    expect([alice.connects.length, bob.connects.length]).toEqual([1, 1]);
  });
});
