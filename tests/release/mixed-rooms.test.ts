import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import * as games from '../../peer/games/index.ts';
import { listRules } from '../games/support/list-game.ts';
import { bareProject } from '../scratch/bare-project.ts';
import { addBlocks, meet, NodePlayer, outcome, randomText, textsOf } from '../scratch/players.ts';
import { randomBytes } from '../sim/random.ts';
import { listsAgree, World } from '../sim/world.ts';
import { hasRelease, openRelease } from './release.ts';

describe.runIf(hasRelease)('beside version 0.1.0', () => {
  let release;
  beforeAll(async () => {
    release = await openRelease();
  });
  afterAll(() => release.remove());

  const ROOMS = [
    ['lanes', { link: 'lanes' }],
    ['classic', { link: 'classic' }],
    ['a private room', { secret: 'open sesame' }],
  ];

  async function oldAndNew(options, faults = {}) {
    const world = new World({ link: options.link, faults });
    const [old] = await world.joinAll(['old'], { ...options, createPeer: release.createPeer });
    const [today] = await world.joinAll(['today'], options);
    await world.runUntil(() => listsAgree([old, today]));
    return { world, old, today };
  }

  test('it answers the empty segment that asks after a lost long one', async () => {
    const world = new World({ profile: 'turbowarp' });
    const [old] = await world.joinAll(['old'], { createPeer: release.createPeer });
    const [today] = await world.joinAll(['today']);
    const inbox = [];
    old.peer.on('message', ({ data }) => inbox.push(data));
    let lost = 0;
    today.filterWrite = ({ value }) => value.length < 5000 || lost++ > 0;
    const sent = [randomBytes(5000, world.random), 'Wazzup!'];
    for (const data of sent) await world.settle(today.peer.send('old', data), 5000);
    expect([inbox, today.peer.stats.retries]).toEqual([sent, 1]);
  });

  test.each(ROOMS)('messages, requests, states and goodbyes pass both ways on %s', async (_, options) => {
    const { world, old, today } = await oldAndNew(options, { loss: 0.1 });
    expect(old.peer.receive).toBeUndefined();
    for (const [{ peer: from }, { peer: to }] of [
      [old, today],
      [today, old],
    ]) {
      const sent = ['Wazzup!', { rows: Array(200).fill({ name: 'é' }) }, randomBytes(600, world.random)];
      const [messages, states] = [[], []];
      to.on('message', ({ data }) => messages.push(data));
      to.on('state', ({ data }) => states.push(data));
      to.handle('double', (number) => 2 * number);
      from.setState({ x: 1 });
      await world.settle(Promise.all(sent.map((data) => from.send(to.name, data))));
      expect(await world.settle(from.request(to.name, 'double', 21))).toBe(42);
      await world.runUntil(() => states.length > 0, 30_000);
      expect([messages, states]).toEqual([sent, [{ x: 1 }]]);
    }
    const reasons = [];
    old.peer.on('leave', ({ reason }) => reasons.push(reason));
    await world.settle(today.peer.close());
    await world.run(1000);
    expect(reasons).toEqual(['left']);
  });

  test.each(ROOMS)('a broadcast reaches it too, in order among other messages, on %s', async (_, options) => {
    const { world, old, today } = await oldAndNew(options, { loss: 0.1 });
    const readers = [old, ...(await world.joinAll(['bob', 'carol'], options))];
    await world.runUntil(() => listsAgree([today, ...readers]));
    const inboxes = readers.map(() => []);
    for (const [at, { peer }] of readers.entries()) peer.on('message', ({ data }) => inboxes[at].push(data));
    const [first, last] = [randomBytes(600, world.random), randomBytes(300, world.random)];
    await world.settle(
      Promise.all([today.peer.broadcast(first), today.peer.send('old', 'Hi'), today.peer.broadcast(last)]),
    );
    expect(inboxes).toEqual([
      [first, 'Hi', last],
      [first, last],
      [first, last],
    ]);
  });

  test.each(ROOMS)(
    'a peer that announces more is listed, and confirms no message, on %s',
    async (_, options) => {
      const { world, old } = await oldAndNew(options);
      const [deaf] = await world.joinAll(['deaf'], { ...options, listens: false });
      deaf.peer.handle('ping', () => 'pong');
      await expect(world.settle(old.peer.send('deaf', 'Wazzup!'), 20_000)).rejects.toMatchObject({
        delivery: 'unknown',
      });
      expect(await world.settle(old.peer.request('deaf', 'ping'))).toBe('pong');
    },
  );

  test('neither version enters a table or a match of the other, and each is told why', async () => {
    const { world, old, today } = await oldAndNew({});
    const sides = [
      { peer: old.peer, games: release.games, why: 'is playing by other rules' },
      { peer: today.peer, games, why: 'is kept by an older version of cloudpost' },
    ];
    for (const [host, guest] of [sides, sides.toReversed()]) {
      const table = host.games.joinTable(host.peer, host.peer.name, listRules(2));
      await world.settle(table.ready);
      const { ready } = guest.games.joinTable(guest.peer, host.peer.name, listRules(2));
      await expect(world.settle(ready, 5000)).rejects.toThrow(guest.why);
      await world.settle(table.move(1), 1000);
      expect(table.getSnapshot()).toMatchObject({ state: [1], seats: [{}, undefined], spectators: [] });
      guest.games.checkersLobby(guest.peer);
      const invited = host.games.checkersLobby(host.peer).invite(guest.peer.name);
      await expect(world.settle(invited, 5000)).rejects.toThrow('is not playing checkers');
    }
  });

  test.each(ROOMS)('a frozen peer is waited for, and its stream resumes, on %s', async (_, options) => {
    const { world, old, today } = await oldAndNew({ ...options, resumeKey: 'unknown to it' });
    const inbox = [];
    old.peer.on('message', ({ data }) => inbox.push(data));
    old.pause(40_000);
    const first = today.peer.send('old', 1);
    await world.runUntil(() => today.peer.away.length > 0);
    await world.settle(Promise.all([first, today.peer.send('old', 2)]), 45_000);
    expect(inbox).toEqual([1, 2]);
  });

  test("the sprite exchanges text with today's library and today's sprite", async () => {
    const world = new World({ faults: { loss: 0.1 } });
    const old = await addBlocks(world, 'old', { json: release.starter });
    const [machine] = await world.joinAll(['library']);
    const others = [await addBlocks(world, 'blocks'), new NodePlayer(world, machine)];
    const [deaf] = await world.joinAll(['deaf'], { listens: false });
    await meet(world, [old, ...others, new NodePlayer(world, deaf)]);
    const text = randomText(300, world.random);
    for (const other of others) {
      expect(await outcome(world, old.send(other.id, text))).toBe('delivered');
      expect(await outcome(world, other.send(old.id, text))).toBe('delivered');
    }
    expect([old, ...others].map(textsOf)).toEqual([[text, text], [text], [text]]);
    for (const other of others) await outcome(world, other.tell('to all'));
    expect(textsOf(old).slice(2)).toEqual(['to all', 'to all']);
  });

  test("today's sprite waits for it while it is frozen, and pairs afresh after being given up", async () => {
    const world = new World();
    const old = await addBlocks(world, 'old', { json: release.starter });
    const today = await addBlocks(world, 'today', { json: bareProject() });
    for (const { project } of [old, today]) project.frameMs = 100;
    await meet(world, [old, today]);
    old.project.freeze(30_000);
    expect(await outcome(world, today.send(old.id, 'x'.repeat(300)))).toBe('delivered');
    expect([old.received.length, today.gone]).toEqual([1, []]);
    today.project.freeze(30_000);
    await world.runUntil(() => today.gone.length > 0, 35_000);
    expect(await outcome(world, today.send(old.id, 'again'))).toBe('delivered');
  });
});
