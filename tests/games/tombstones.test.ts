import { expect, test } from 'vitest';
import { attach } from '../../peer/client/attach.ts';
import { DELETED, makeEntry } from '../../protocol/variables/entry.ts';
import { KEPT_TOMBSTONES, MAX_TOMBSTONES, TOMBSTONE_LIFE_MS } from '../../protocol/variables/horizon.ts';
import { MAX_HELD_BYTES, MAX_VALUE_BYTES } from '../../protocol/variables/limits.ts';
import { Replica } from '../../protocol/variables/replica.ts';
import { SharingRoom } from './support/variable-trials.ts';

const tombstonesOf = ({ peer }) => attach(peer, Replica).part.tombstoneCount;
const namesOf = ({ shared }) => shared.names().sort();

function spendCoins(room, { shared, peer }, count, first = 0) {
  const coins = Array.from({ length: count }, (_, at) => `${peer.name} ${first + at}`);
  return room.all(coins.flatMap((coin) => [shared.set(coin, 1), shared.delete(coin)]));
}

async function forgetDeletions(room, ...players) {
  for (const player of players) await spendCoins(room, player, 2.2 * KEPT_TOMBSTONES);
  await room.world.run(TOMBSTONE_LIFE_MS + 120_000);
  for (const player of players) expect(tombstonesOf(player)).toBe(KEPT_TOMBSTONES);
}

async function roomWith(count, ...variables) {
  const room = await SharingRoom.of(count);
  await room.all(variables.map((name) => room.players[0].shared.set(name, 1)));
  await room.agree();
  return room;
}

test('those who are present forget old deletions together, and fetch nothing', async () => {
  const room = await roomWith(3, 'kept');
  await forgetDeletions(room, room.players[0]);
  expect(room.players.map(tombstonesOf)).toEqual(Array(3).fill(KEPT_TOMBSTONES));
  expect(room.players.slice(1).map(({ changes }) => changes.length)).toEqual([1, 1]);
  const [late] = await room.join('late');
  expect(namesOf(late)).toEqual(['kept']);
  expect((await room.race('peer1 0', 4)).winners).toHaveLength(1);
});

test('a peer that was offline while a deletion was forgotten drops the variable, and keeps its own changes', async () => {
  const room = await roomWith(3, 'kept', 'coin', 'mine to delete', 'claimed again');
  const [ada, bob, cy] = room.players;
  room.world.disconnect(cy.peer);
  const changes = [cy.shared.set('mine', 1), cy.shared.delete('mine to delete')];
  await room.all([ada.shared.delete('coin'), ada.shared.delete('claimed again')]);
  await forgetDeletions(room, ada);
  await room.all([bob.shared.claim('claimed again', 2)]);
  room.world.heal();
  await room.all(changes);
  await room.agree();
  expect([namesOf(cy), cy.shared.get('claimed again')]).toEqual([['claimed again', 'kept', 'mine'], 2]);
  const history = ({ changes }, of) => changes.filter(({ name }) => name === of).map(({ value }) => value);
  for (const player of room.players) {
    expect(history(player, 'coin')).toEqual([1, undefined]);
    expect([history(player, 'kept'), history(player, 'mine')]).toEqual([[1], [1]]);
  }
});

test('two halves that each forgot deletions lose no new variable, and get back no old one', async () => {
  const room = await roomWith(4, 'kept', 'left coin', 'right coin');
  const [ada, , cy, dee] = room.players;
  room.world.split([cy.peer, dee.peer]);
  await room.world.run(60_000);
  await room.all([ada.shared.delete('left coin'), cy.shared.delete('right coin')]);
  await spendCoins(room, ada, 5, 9000);
  await room.all([ada.shared.set('left', 1), cy.shared.set('right', 1)]);
  await forgetDeletions(room, ada, cy);
  room.world.heal();
  await room.agree();
  await room.world.run(30_000);
  for (const player of room.players) expect(namesOf(player)).toEqual(['kept', 'left', 'right']);
});

test('a bot that forgot deletions takes nothing from a room that began afresh without it', async () => {
  const room = await roomWith(1, 'old');
  const [bot] = room.players;
  await forgetDeletions(room, bot);
  room.world.disconnect(bot.peer);
  const [ada] = await room.join('ada', 'bob');
  await room.all([ada.shared.set('new', 1), ada.shared.claim('coin', 1)]);
  await room.world.run(5000);
  room.world.heal();
  await room.world.run(90_000);
  for (const player of room.players) expect(namesOf(player)).toEqual(['coin', 'new', 'old']);
  expect(ada.changes).toHaveLength(3);
});

test('two rooms with no past in common keep all they have, though both forgot deletions', async () => {
  const room = await roomWith(2, 'old');
  const [bot, friend] = room.players;
  await spendCoins(room, bot, 100, 9000);
  await forgetDeletions(room, bot);
  room.world.disconnect(bot.peer);
  await room.all([friend.peer.close()]);
  const [ada] = await room.join('ada');
  await room.all([ada.shared.set('new', 1)]);
  await spendCoins(room, ada, 300, 9000);
  await forgetDeletions(room, ada);
  room.world.heal();
  await room.world.run(90_000);
  expect([bot, ada].map(namesOf)).toEqual(Array(2).fill(['new', 'old']));
  expect(bot.changes.at(-1)).toMatchObject({ name: 'new', value: 1 });
});

test('a frozen peer drops its own old variable when it wakes among strangers', async () => {
  const room = await SharingRoom.of(2);
  const [ada, bob] = room.players;
  await room.all([bob.shared.set('coin', 1)]);
  bob.machine.cut();
  bob.machine.pause(TOMBSTONE_LIFE_MS + 200_000);
  await room.all([ada.shared.delete('coin')]);
  await forgetDeletions(room, ada);
  const [late] = await room.join('late');
  await room.all([ada.peer.close()]);
  room.world.heal();
  await room.world.run(300_000);
  expect([bob, late].map(namesOf)).toEqual([[], []]);
});

test('a peer that is still checking its old variables backs no claim to one of them', async () => {
  const room = await roomWith(2);
  const [ada, bob] = room.players;
  room.world.split([bob.peer]);
  await forgetDeletions(room, ada);
  expect(await room.all([bob.shared.claim('coin', 'bob')])).toEqual([true]);
  room.world.heal();
  await room.world.runUntil(() => ada.peer.users.length === 1);
  expect(await room.all([ada.shared.claim('coin', 'ada')])).toEqual([false]);
});

test('a flood of deletions stays within the bound, however young they are', async () => {
  const room = await SharingRoom.of(1, { isLong: true });
  const [ada] = room.players;
  for (let round = 0; round < 3; round++) await spendCoins(room, ada, 0.4 * MAX_TOMBSTONES, 1e5 * round);
  expect(tombstonesOf(ada)).toBeLessThan(MAX_TOMBSTONES);
});

test.each([
  ['deletions', { name: 'x'.repeat(90), kind: DELETED, text: '1' }, 2, 100_000],
  ['variables', { name: 'x', kind: 1, text: 'x'.repeat(MAX_VALUE_BYTES) }, 20, 100],
])('a cheat who keeps us catching up cannot fill our memory with %s', async (_, fields, rounds, count) => {
  const room = await SharingRoom.of(2, { isLong: true });
  const [{ peer }, cheat] = room.players;
  const { part } = attach(peer, Replica);
  const from = { user: cheat.peer, capabilities: {} };
  let heldBytes = 0;
  for (let horizon = 10; horizon <= 10 * rounds; horizon += 10) {
    const summary = { type: 'variable-summary', horizon, mark: 0, cut: 0, sums: Array(10).fill(1) };
    part.handleRecords([summary], from, peer.clock.now());
    const model = makeEntry({ ...fields, author: 1, version: horizon + 2 });
    for (let at = 0; at < count; at++) {
      const name = `${horizon} ${at}`;
      part.copy.merge({ ...model, name }, horizon, peer.clock.now());
      if (part.copy.get(name)) heldBytes += model.byteCount;
    }
  }
  expect(heldBytes).toBeGreaterThan(0);
  expect(heldBytes).toBeLessThan(MAX_HELD_BYTES);
});
