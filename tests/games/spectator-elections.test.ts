import { expect, test, vi } from 'vitest';
import { joinTable, listTables } from '../../peer/games/index.ts';
import { routerOf } from '../../peer/games/table/router.ts';
import { agree, listRules, type Seated, seatNamesOf, stateOf, tableOf } from './support/list-game.ts';
import { joinSkewed } from './support/room.ts';

const enter = (machine, options = {}): Seated => ({
  machine,
  table: joinTable(machine.peer, 'list', listRules(2), options),
});

function watchSent({ machine }: Seated, kind: string) {
  const send = vi.spyOn(routerOf(machine.peer), 'send');
  return () => send.mock.calls.filter(([, , message]) => message[0] === kind).map(([id]) => id);
}

/** The keeper seats a player, and dies when only the spectators have heard of it. */
async function tableWithoutSnapshot(spectatorNames: string[]) {
  const { world, people } = await tableOf(2, 1);
  const [keeper] = people;
  await world.settle(keeper.table.move(1));
  const [late, ...watching] = await joinSkewed(world, ['late', ...spectatorNames]);
  const spectators = watching.map((machine) => enter(machine, { spectate: true }));
  await world.settle(Promise.all(spectators.map(({ table }) => table.ready)));
  await world.runUntil(() => listTables(late.peer).getSnapshot().length > 0);
  late.cut('in');
  const player = enter(late);
  await world.runUntil(() => spectators.every((spectator) => seatNamesOf(spectator)[1] === 'late'), 10_000);
  keeper.machine.kill();
  await world.run(1000);
  late.heal();
  return { world, player, spectators };
}

test('a table goes on when its keeper dies and only a spectator has had a snapshot', async () => {
  const { world, player, spectators } = await tableWithoutSnapshot(['watching']);
  await world.settle(player.table.ready, 100_000);
  await world.settle(player.table.move(2), 30_000);
  await world.runUntil(() => agree([...spectators, player]), 10_000);
  expect(stateOf(player)).toEqual([1, 2]);
});

test('it goes on too when the player without a snapshot has promised a later term to somebody else', async () => {
  const { world, player, spectators } = await tableWithoutSnapshot(['watching']);
  const votes = watchSent(player, 'vote');
  const { epoch, term } = routerOf(spectators[0].machine.peer).lastAnnouncement('list');
  const [{ peer: quitter }] = await joinSkewed(world, ['quitter']);
  void routerOf(quitter).send(player.machine.peer.id, 'list', [
    'elect',
    epoch,
    term + 2,
    0,
    0,
    quitter.id,
    0,
  ]);
  await world.runUntil(() => votes().includes(quitter.id), 10_000);
  await world.settle(player.table.ready, 120_000);
  expect(stateOf(player)).toEqual([1]);
});

test('a table goes on when its last player leaves it, unheard by the dead keeper, and stays in the room', async () => {
  const { world, people } = await tableOf(2, 3);
  const [keeper, leaver, spectator] = people;
  keeper.machine.kill();
  void leaver.table.leave();
  const late = enter((await joinSkewed(world, ['late']))[0]);
  await world.settle(late.table.ready, 100_000);
  await world.runUntil(() => agree([spectator, late]), 10_000);
  expect(seatNamesOf(spectator)).not.toContain(leaver.machine.peer.name);
});

test('a spectator who missed a change of players does not take over while the new one has a short outage', async () => {
  const { world, people } = await tableOf(1, 3);
  const [leaver, player, stale] = people;
  let isCutOff = true;
  stale.machine.filterText = (text, deliver) => isCutOff || deliver(text);
  stale.machine.filterWrite = () => !isCutOff;
  await world.runUntil(() => leaver.table.getSnapshot().spectators.length === 1, 120_000);
  void leaver.table.leave();
  await world.runUntil(() => player.table.getSnapshot().keeper?.id === player.machine.peer.id, 60_000);
  await world.settle(player.table.sit().then(() => player.table.move(1)));
  player.machine.cut();
  isCutOff = false;
  await world.run(50_000);
  expect(stale.table.getSnapshot().keeper?.id).not.toBe(stale.machine.peer.id);
  player.machine.heal();
  await world.runUntil(() => agree([player, stale]), 30_000);
  expect(stateOf(stale)).toEqual([1]);
});

test('a deaf spectator asks for no votes', async () => {
  const { world, people } = await tableOf(2, 3);
  const bids = watchSent(people[2], 'elect');
  people[2].machine.cut('in');
  await world.run(100_000);
  expect(bids()).toEqual([]);
});

test('a player who has a keeper gives a spectator no vote', async () => {
  const { world, people } = await tableOf(2, 3);
  const [, player, { machine }] = people;
  const votes = watchSent(player, 'vote');
  const router = routerOf(machine.peer);
  const { epoch, term, keeperId, seq } = router.lastAnnouncement('list');
  const neverLateMs = 2 ** 50;
  const bid = ['elect', epoch, term + 1, neverLateMs, term, keeperId, seq];
  expect(await world.settle(router.send(player.machine.peer.id, 'list', bid))).toBe(true);
  expect(votes()).toEqual([]);
});

test('a spectator leaves the election to players who are waiting for the missing', async () => {
  const { world, people } = await tableOf(4, 5);
  const bids = watchSent(people[4], 'elect');
  people[0].machine.kill();
  people[1].machine.kill();
  await world.run(40_000);
  // This draws the election out for longer than a spectator would wait.
  people[3].machine.cut('in');
  await world.run(40_000);
  people[3].machine.heal();
  await world.settle(people[2].table.move(1), 110_000);
  expect(bids()).toEqual([]);
});
