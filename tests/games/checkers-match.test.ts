import { describe, expect, test } from 'vitest';
import {
  autoplayCheckers,
  checkersBot,
  checkersLobby,
  notation,
  sharedClock,
} from '../../peer/games/index.ts';
import { LINKS, World, type WorldOptions } from '../sim/world.ts';
import { chaoticGame } from './support/checkers-trials.ts';
import { joinSkewed, startMatch } from './support/room.ts';

async function room(options: WorldOptions = {}) {
  const world = new World(options);
  const [alice, bob, carol] = await joinSkewed(world, ['alice', 'bob', 'carol']);
  return { world, alice, bob, carol };
}

async function game(inviteOptions = {}) {
  const parts = await room();
  const [black, white] = await startMatch(parts.world, parts.alice, parts.bob, inviteOptions);
  return { ...parts, black, white };
}

describe.each(LINKS)('on the %s link', (link) => {
  test('a bot plays two games at once, and one is watched from the list', async () => {
    const { world, alice, bob, carol } = await room({ link });
    const options = { depth: 1, thinkMs: 100, random: world.random };
    checkersBot(bob.peer, options);
    const lobbies = [alice, carol].map(({ peer }) => checkersLobby(peer));
    const matches = await world.settle(Promise.all(lobbies.map((lobby) => lobby.invite(' @Bob '))));
    for (const match of matches) autoplayCheckers(match, options);
    await world.runUntil(() => lobbies[1].getSnapshot().games.length === 2, 10_000);
    const [listed] = lobbies[1].getSnapshot().games.filter(({ id }) => id === matches[0].id);
    expect(listed.players.map(({ name }) => name)).toEqual(['alice', 'bob']);
    const watching = lobbies[1].watch(listed);
    await world.runUntil(() =>
      [...matches, watching].every((match) => match.getSnapshot().moves.length >= 8),
    );
    await world.settle(matches[0].resign());
    await world.runUntil(() => watching.getSnapshot().result);
    const { position, moves, result } = matches[0].getSnapshot();
    expect(result).toEqual({ kind: 'won', winner: 'white', reason: 'resigned' });
    expect(watching.getSnapshot()).toMatchObject({ position, moves, result, mySide: undefined });
    await expect(watching.resign()).rejects.toThrow('A spectator cannot move.');
  });

  test('survivors agree after a game with loss and deaths', async () => {
    const { agreed, views, moves } = await chaoticGame({ link, seed: 1 });
    expect(views).toHaveLength(1);
    expect(agreed).toBe(true);
    expect(moves).toBeGreaterThan(10);
  });
});

test('an invitation can be declined, withdrawn or left to lapse', async () => {
  const { world, alice, bob } = await room();
  const [host, guest] = [checkersLobby(alice.peer), checkersLobby(bob.peer)];
  const invite = async (options = {}) => {
    const failure = host.invite('bob', options).catch((error) => error.code);
    await world.runUntil(() => guest.getSnapshot().invitations.length === 1, 5000);
    expect(host.getSnapshot().invited).toMatchObject([{ name: 'bob' }]);
    return { failure, invitation: guest.getSnapshot().invitations[0] };
  };

  const declined = await invite();
  declined.invitation.decline();
  expect(await world.settle(declined.failure, 2000)).toBe('declined');

  const controller = new AbortController();
  const withdrawn = await invite({ signal: controller.signal });
  controller.abort();
  await expect(world.settle(withdrawn.invitation.accept(), 2000)).rejects.toThrow('alice withdrew');
  expect(await withdrawn.failure).toBe('withdrawn');

  expect(await world.settle((await invite()).failure)).toBe('timeout');
  await world.runUntil(() => guest.getSnapshot().invitations.length === 0, 2000);
  await expect(world.settle(host.invite('carol'), 2000)).rejects.toThrow('carol is not playing checkers.');
  await expect(world.settle(host.invite('nobody'))).rejects.toMatchObject({ code: 'unknown-user' });
  await expect(host.invite('bob', { turnMs: 5 })).rejects.toThrow('turnMs');
});

test('an invitation outlasts an outage, but not a goodbye', async () => {
  const { world, alice, bob, carol } = await room();
  const [host, guest] = [checkersLobby(alice.peer), checkersLobby(bob.peer)];
  checkersLobby(carol.peer);
  const [toBob, toCarol] = [host.invite('bob'), host.invite('carol').catch((error) => error.code)];
  await world.runUntil(() => guest.getSnapshot().invitations.length === 1, 5000);
  void carol.peer.close();
  expect(await world.settle(toCarol, 3000)).toBe('withdrawn');
  bob.cut('both');
  world.clock.after(20_000, () => bob.heal());
  await world.settle(Promise.all([toBob, guest.getSnapshot().invitations[0].accept()]), 30_000);
});

test('an invitation withdrawn once accepted, but before the clock is ready, starts no game', async () => {
  const { world, alice, bob } = await room();
  const [host, guest] = [checkersLobby(alice.peer), checkersLobby(bob.peer)];
  const withdrawal = new AbortController();
  const inviting = host.invite('bob', { signal: withdrawal.signal });
  await world.runUntil(() => guest.getSnapshot().invitations.length === 1, 5000);
  const outcomes = Promise.allSettled([inviting, guest.getSnapshot().invitations[0].accept()]);
  await world.run(1000);
  expect(sharedClock(alice.peer).isReady).toBe(false);
  withdrawal.abort();
  const withdrawn = { reason: { code: 'withdrawn' } };
  expect(await world.settle(outcomes)).toMatchObject([withdrawn, withdrawn]);
});

test('illegal and out-of-turn moves change nothing, and our own move shows at once', async () => {
  const { world, black, white } = await game();
  await expect(white.move('22-18')).rejects.toThrow('It is not your turn.');
  await expect(black.move('11-18')).rejects.toThrow('That move is not legal.');
  await expect(black.rematch()).rejects.toThrow('not over');
  await world.settle(black.move('11-15'));
  await world.runUntil(() => white.getSnapshot().legalMoves.length > 0);
  const moved = white.move('22-18');
  expect(white.getSnapshot()).toMatchObject({ sending: true, legalMoves: [], position: { turn: 'black' } });
  await world.settle(moved);
  expect(white.getSnapshot().moves.map(notation)).toEqual(['11-15', '22-18']);
  await expect(black.move('9-13')).rejects.toThrow('You must jump: 15x22.');
});

test('a draw offer lapses or is accepted, a rematch swaps sides, and leaving resigns', async () => {
  const { world, black, white } = await game();
  await world.settle(white.offerDraw());
  await world.settle(black.move('11-15'));
  await world.settle(black.offerDraw());
  await world.runUntil(() => white.getSnapshot().players?.black.offersDraw, 2000);
  expect(white.getSnapshot()).toMatchObject({ result: undefined, players: { white: { offersDraw: false } } });
  await world.settle(white.offerDraw());
  expect(black.getSnapshot().result).toEqual({ kind: 'drawn', reason: 'agreed' });

  await world.settle(Promise.all([black.rematch(), white.rematch()]));
  expect(white.getSnapshot()).toMatchObject({ phase: 'playing', round: 2, mySide: 'black', moves: [] });
  await world.settle(black.leave());
  expect(white.getSnapshot()).toMatchObject({
    result: { kind: 'won', winner: 'black', reason: 'resigned' },
    players: { white: { presence: 'gone' } },
  });
});

test('both screens count down together, and silence abandons the game', async () => {
  const { world, black, white } = await game({ turnMs: 8000 });
  await world.run(4000);
  expect(black.remainingMs('black')).toBeLessThan(4000);
  expect(Math.abs(black.remainingMs('black') - white.remainingMs('black'))).toBeLessThan(30);
  await world.runUntil(() => white.getSnapshot().players?.black.missedInARow === 1);
  expect(white.getSnapshot()).toMatchObject({ moves: [], players: { black: { allowanceMs: 4000 } } });
  await world.runUntil(() => white.getSnapshot().result, 30_000);
  expect(white.getSnapshot().result).toEqual({ kind: 'abandoned', absent: 'black', reason: 'missed-turns' });
});

test('a move made just before the deadline is in time, although it arrives after it', async () => {
  const { world, black, white } = await game({ turnMs: 8000 });
  await world.settle(black.move('11-15'));
  await world.runUntil(() => white.getSnapshot().legalMoves.length > 0);
  await world.run((white.getSnapshot().deadlineMs ?? 0) - white.clock.now() - 5);
  await world.settle(white.move('22-18'));
  expect(black.getSnapshot().players?.white.allowanceMs).toBe(8000);
});

test.each(['alice', 'bob'])('when %s vanishes, that is reported, and nobody wins', async (name) => {
  const { world, alice, bob, black, white } = await game();
  const [match, absent] = name === 'alice' ? ([white, 'black'] as const) : ([black, 'white'] as const);
  (name === 'alice' ? alice : bob).kill();
  await world.runUntil(() => match.getSnapshot().players?.[absent].presence === 'away', 46_000);
  expect(match.getSnapshot().deadlineMs).toBeUndefined();
  await world.runUntil(() => match.getSnapshot().result, 61_000);
  expect(match.getSnapshot().result).toEqual({ kind: 'abandoned', absent, reason: 'left' });
});

test('watching a game that does not exist ends as closed', async () => {
  const { world, carol } = await room();
  const match = checkersLobby(carol.peer).watch('ck-none');
  await world.runUntil(() => match.getSnapshot().phase !== 'joining', 10_000);
  expect(match.getSnapshot().phase).toBe('closed');
});
