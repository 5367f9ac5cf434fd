import { describe, expect, test } from 'vitest';
import {
  autoplayCheckers,
  checkersBot,
  checkersLobby,
  joinBuzzer,
  joinTable,
  notation,
} from '../../peer/games/index.ts';
import { World } from '../sim/world.ts';
import { matchesRules } from './support/documented-game.ts';
import { agree, listRules, seatNamesOf, stateOf, tableOf } from './support/list-game.ts';
import { addSkewed, joinSkewed, reload, startMatch } from './support/room.ts';
import { reloadTrial } from './support/table-trials.ts';

describe.each([0, 1])('seat %i reloads', (seat) => {
  test.each([2, 4])('at a table of %i, and moves again within 5 s', async (seats) => {
    expect(await reloadTrial(seats, seat)).toBeLessThan(5000);
  });

  test('in an invited match of checkers, finds it in the lobby, and plays the same side', async () => {
    const world = new World();
    const machines = await joinSkewed(world, ['alice', 'bob']);
    const matches = await startMatch(world, machines[0], machines[1]);
    await world.settle(matches[0].move('11-15'));
    await world.runUntil(() => matches[1].getSnapshot().moves.length === 1);
    if (seat === 0) await world.settle(matches[1].move('24-20'));
    expect(checkersLobby(machines[seat].peer).getSnapshot().resumable).toEqual([]);

    const { peer } = reload(world, machines[seat]);
    const lobby = checkersLobby(peer);
    const foundMs = await world.runUntil(() => lobby.getSnapshot().resumable.length > 0, 5000);
    const match = lobby.resume(lobby.getSnapshot().resumable[0]);
    const openedMs = await world.runUntil(() => match.getSnapshot().legalMoves.length > 0, 5000);
    await world.settle(match.move(seat === 0 ? '8-11' : '24-20'), 5000 - foundMs - openedMs);
    await world.run(500);
    const side = seat === 0 ? 'black' : 'white';
    const { players, moves } = matches[1 - seat].getSnapshot();
    expect(players?.[side]).toMatchObject({ user: { id: peer.id }, presence: 'here' });
    expect(moves.map(notation)).toEqual(['11-15', '24-20', '8-11'].slice(0, 3 - seat));
    expect(lobby.getSnapshot().resumable).toEqual([]);
  });

  test('in a buzzer game, and keeps the score', async () => {
    const world = new World();
    const machines = await joinSkewed(world, ['alice', 'bob', 'carol']);
    const games = [];
    for (const { peer } of machines) {
      games.push(joinBuzzer(peer));
      await world.settle(games.at(-1).ready);
    }
    await world.settle(games[0].pick(0));
    await world.runUntil(() => games[seat].getSnapshot().phase === 'open');
    await world.settle(games[seat].press());
    await world.runUntil(() => games[seat].getSnapshot().phase === 'answering');
    await world.settle(games[seat].answer(0));
    const { score } = games[seat].getSnapshot().me;

    const game = joinBuzzer(reload(world, machines[seat]).peer);
    await world.settle(game.ready, 5000);
    expect(Math.abs(score)).toBe(100);
    expect(game.getSnapshot()).toMatchObject({ me: { seat, score, away: false }, players: [{}, {}, {}] });
  });
});

test('a player who reloads while waiting starts no game against their own old seat', async () => {
  const { world, people } = await tableOf(2, 1, {}, matchesRules);
  const [watcher] = await joinSkewed(world, ['watcher']);
  await world.settle(joinTable(watcher.peer, 'list', matchesRules, { spectate: true }).ready);
  const machine = reload(world, people[0].machine);
  const again = { machine, table: joinTable(machine.peer, 'list', matchesRules) };
  await world.settle(again.table.ready, 5000);
  await world.run(5000);
  expect([seatNamesOf(again), stateOf(again).turn]).toEqual([['peer1', undefined], null]);
});

test('a duplicated tab takes a seat of its own', async () => {
  const { world, people } = await tableOf(3, 2);
  const machine = addSkewed(world, 'peer2');
  const twin = { machine, table: joinTable(machine.peer, 'list', listRules(3)) };
  void machine.peer.join();
  await world.runUntil(() => agree([...people, twin]), 10_000);
  expect([people[1], twin].map(({ table }) => table.getSnapshot().mySeat)).toEqual([1, 2]);
});

test('a seat is kept through two reloads in a row, and given up if the new page never comes to the table', async () => {
  const { world, people } = await tableOf(2, 2);
  const first = reload(world, people[1].machine);
  await world.run(4000);
  const second = reload(world, first);
  const table = joinTable(second.peer, 'list', listRules(2));
  await world.settle(table.ready, 5000);
  expect(table.getSnapshot().mySeat).toBe(1);
  reload(world, second);
  expect(await world.runUntil(() => !seatNamesOf(people[0])[1], 65_000)).toBeGreaterThan(60_000);
});

test('a checkers bot that is restarted plays on', async () => {
  const world = new World();
  const [alice, bot] = await joinSkewed(world, ['alice', 'bot']);
  checkersBot(bot.peer, { depth: 0 });
  const match = await world.settle(checkersLobby(alice.peer).invite('bot'));
  autoplayCheckers(match, { depth: 0 });
  await world.runUntil(() => match.getSnapshot().moves.length >= 4);
  checkersBot(reload(world, bot).peer, { depth: 0 });
  await world.runUntil(() => match.getSnapshot().moves.length >= 10, 15_000);
});
