import { expect, test, vi } from 'vitest';
import { routerOf } from '../../peer/games/table/router.ts';
import { agree, seatNamesOf, stateOf, tableOf } from './support/list-game.ts';

/** The keeper has numbered its move 1, and has given the other players up. They have played 2 without it. */
async function splitTable(seats: number) {
  const { world, people } = await tableOf(seats, 3);
  const [isolated, successor] = people;
  const resolved = [2];
  isolated.machine.cut();
  isolated.table.move(1).then(
    () => resolved.push(1),
    () => {},
  );
  await world.settle(successor.table.move(2), 100_000);
  await world.runUntil(() => seatNamesOf(isolated).filter(Boolean).length === 1, 150_000);
  const healAndListLost = async () => {
    isolated.machine.heal();
    await world.run(40_000);
    await world.runUntil(() => agree(people), 30_000);
    return resolved.filter((move) => !stateOf(successor).includes(move));
  };
  const [own, theirs] = [isolated, successor].map(({ machine }) => routerOf(machine.peer));
  return { world, isolated, own, theirs, healAndListLost };
}

function loseAnnouncements(router, isLost: () => boolean) {
  const announce = router.announce.bind(router);
  vi.spyOn(router, 'announce').mockImplementation((...all) => isLost() || announce(...all));
}

test('a keeper who returns, and hears of its successor only once, is no quorum by itself', async () => {
  const { world, isolated, theirs, healAndListLost } = await splitTable(3);
  let heardAtMs = Infinity;
  isolated.machine.peer.on('beacon', ({ topic, data }) => {
    if (topic === 'g/list' && data) heardAtMs = Math.min(heardAtMs, world.nowMs);
  });
  loseAnnouncements(theirs, () => world.nowMs > heardAtMs && world.nowMs < heardAtMs + 7000);
  expect(await healAndListLost()).toEqual([]);
});

test('its move does not resolve while it waits for the snapshot of a better branch', async () => {
  const { world, own, healAndListLost } = await splitTable(2);
  const send = own.send.bind(own);
  vi.spyOn(own, 'send').mockImplementation(async (id, name, message) => {
    if (message[0] === 'enter') await new Promise<void>((resolve) => world.clock.after(6500, resolve));
    return send(id, name, message);
  });
  expect(await healAndListLost()).toEqual([]);
});

test('it hears of the better branch in time, though three announcements in a row are lost', async () => {
  const { isolated, theirs, healAndListLost } = await splitTable(3);
  let lost = 0;
  loseAnnouncements(theirs, () => isolated.machine.peer.users.length > 0 && lost++ < 3);
  expect(await healAndListLost()).toEqual([]);
});
