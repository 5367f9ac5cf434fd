import { expect, test, vi } from 'vitest';
import { ItemReader } from '../../protocol/variables/item-reader.ts';
import { SharingRoom } from './support/variable-trials.ts';

test.each([
  ['lanes', {}, 40],
  ['classic', { link: 'classic' }, 6],
  ['a private room', { secret: 'open sesame' }, 6],
])(
  'races at 20% loss with peers dying have one winner, whom all learn of, on %s',
  async (_, options, count) => {
    const room = await SharingRoom.of(6, { ...options, faults: { loss: 0.2 } });
    const races = [];
    for (let at = 0; at < count; at++) {
      races.push(await room.race(`coin ${at}`, 2 + (at % 4), at % 2));
      while (room.living.length < 6) await room.join(`new${room.players.length}`);
    }
    await room.world.run(10_000);
    await room.agree();
    for (const [at, { winners, claimants }] of races.entries()) {
      const owner = claimants.find(({ peer }) => peer.id === room.living[0].shared.get(`coin ${at}`));
      expect(winners.map(({ peer }) => peer.id)).toEqual(
        owner.machine.isDead && winners.length === 0 ? [] : [owner.peer.id],
      );
    }
  },
);

test.each([1, 2, 3, 4, 5, 6])('two users join at once, and agree who came first (seed %i)', async (seed) => {
  const room = new SharingRoom({ seed, faults: { loss: 0.2 } });
  const players = [room.add('ada'), room.add('bob')];
  const results = await room.all(players.map(({ shared, peer }) => shared.claim('first', peer.name)));
  expect(results.toSorted()).toEqual([false, true]);
  const first = players[results.indexOf(true)].peer.name;
  expect(players.map(({ shared }) => shared.get('first'))).toEqual([first, first]);
});

test.each([
  ['a rival', true],
  ['nobody', false],
])('a winner that dies before telling anyone has still won, when %s claims next', async (_, isWanted) => {
  const room = await SharingRoom.of(2);
  const [ada, bob] = room.players;
  ada.machine.filterWrite = () => ada.shared.get('coin') === undefined;
  expect(await room.all([ada.shared.claim('coin', 'ada')])).toEqual([true]);
  ada.machine.kill();
  expect(bob.shared.get('coin')).toBeUndefined();
  if (isWanted) expect(await room.all([bob.shared.claim('coin', 'bob')])).toEqual([false]);
  await room.world.runUntil(() => bob.shared.get('coin'), 30_000);
  expect(bob.changes).toMatchObject([{ value: 'ada', by: { name: 'peer1' } }]);
});

test('a set that races with a claim has the last word, whenever it comes', async () => {
  const room = await SharingRoom.of(3);
  const [ada, bob] = room.players;
  for (let delayMs = 0; delayMs < 700; delayMs += 50) {
    const name = `coin ${delayMs}`;
    const claim = ada.shared.claim(name, 'claimed');
    await room.world.run(delayMs);
    await room.all([claim, bob.shared.set(name, 'set')]);
    await room.agree();
    expect(ada.shared.get(name)).toBe('set');
  }
});

test('a name is claimed anew after each delete, even when everyone deletes it', async () => {
  const room = await SharingRoom.of(4, { faults: { loss: 0.2 } });
  for (let round = 0; round < 10; round++) {
    const results = await room.all(
      room.players.map(({ shared, peer }) => {
        shared.delete('starter');
        return shared.claim('starter', peer.name);
      }),
    );
    expect(results.filter(Boolean)).toHaveLength(1);
    await room.agree();
  }
});

test("a delete that no receipt has answered resolves when a rival's claim follows it", async () => {
  const room = await SharingRoom.of(4);
  const [ada, bob] = room.players;
  await room.all([ada.shared.set('coin', 'old')]);
  await room.world.run(2000);
  const receipts = vi.spyOn(ItemReader.prototype, 'oweReceipt').mockReturnValue();
  const deleted = ada.shared.delete('coin');
  await room.world.runUntil(() => bob.shared.get('coin') === undefined);
  const claimed = bob.shared.claim('coin', 'bob');
  await room.world.runUntil(() => ada.shared.get('coin') === 'bob');
  await room.world.run(500);
  receipts.mockRestore();
  expect(await room.all([deleted, claimed], 10_000)).toEqual([undefined, true]);
});

test('rivals lose to a winner who deletes the coin at once', async () => {
  const room = await SharingRoom.of(4);
  const take = async ({ shared }) => {
    const won = await shared.claim('coin', 1);
    if (won) await shared.delete('coin');
    return won;
  };
  expect((await room.all(room.players.map(take))).filter(Boolean)).toHaveLength(1);
});

test("of one peer's claims to a name only the first can win, and many names are claimed at once", async () => {
  const room = await SharingRoom.of(3, { secret: 'open sesame' });
  const coins = Array.from({ length: 20 }, (_, at) => `coin ${at}`).concat('é'.repeat(50));
  const claimAll = ({ shared }) => Promise.all(coins.map((coin) => shared.claim(coin, 'x'.repeat(40))));
  const [first, again, rival] = await room.all([0, 0, 1].map((at) => claimAll(room.players[at])));
  expect(again).not.toContain(true);
  expect(first).toEqual(rival.map((won) => !won));
});

test('a peer that is offline decides nothing, even once its list is empty', async () => {
  const room = await SharingRoom.of(2);
  const [ada, bob] = room.players;
  room.world.disconnect(ada.peer);
  await room.world.runUntil(() => ada.peer.status.state === 'reconnecting');
  const claim = ada.shared.claim('coin', 'ada');
  expect(await room.all([bob.shared.claim('coin', 'bob')])).toEqual([true]);
  await room.world.run(200_000);
  expect([ada.peer.users, ada.shared.get('coin')]).toEqual([[], undefined]);
  room.world.heal();
  expect(await room.all([claim])).toEqual([false]);
});

test.each([
  ['a newcomer', async (room) => room.add('bob')],
  [
    'a peer that was offline past its grace',
    async (room) => {
      const [, bob] = room.players;
      room.world.heal();
      await room.world.runUntil(() => bob.peer.status.state === 'online');
      return bob;
    },
  ],
])('%s does not go on alone while the only winner is slow to answer', async (_, arrive) => {
  const room = await SharingRoom.of(2);
  const [ada, offline] = room.players;
  room.world.disconnect(offline.peer);
  await room.all([ada.shared.claim('coin', 'ada')]);
  await room.world.run(200_000);
  const bob = await arrive(room);
  ada.machine.pause(2000);
  expect(await room.all([bob.shared.claim('coin', 'bob')])).toEqual([false]);
});

test('a true split gives two winners, and then the loser hears the change', async () => {
  const room = await SharingRoom.of(4);
  const [ada, , cy, dee] = room.players;
  room.world.split([cy.peer, dee.peer]);
  expect(await room.all([ada, cy].map(({ shared }) => shared.claim('coin', true)))).toEqual([true, true]);
  room.world.heal();
  await room.world.run(200_000);
  expect(new Set(room.players.map(({ changes }) => changes.at(-1).by.name)).size).toBe(1);
  expect([ada, cy].map(({ changes }) => changes.length).sort()).toEqual([1, 2]);
});

test('a latecomer that deletes a name and claims it, before it is ready, wins it', async () => {
  const room = await SharingRoom.of(1);
  await room.all([room.players[0].shared.set('round', 'old')]);
  const { shared } = room.add('late');
  const [, hasWon] = await room.all([shared.delete('round'), shared.claim('round', 'new')]);
  expect([hasWon, shared.get('round')]).toEqual([true, 'new']);
});

test("a claim too long for one frame is not crowded out by its claimant's own votes", async () => {
  const room = await SharingRoom.of(2);
  await room.world.run(2000);
  const { peer, shared } = room.players[0];
  expect(await room.all([shared.claim('door', peer.id.repeat(10))], 1200)).toEqual([true]);
});
