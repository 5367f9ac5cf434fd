import { expect, test, vi } from 'vitest';
import { sharedClock, sharedMotion } from '../../peer/games/index.ts';
import { names, World } from '../sim/world.ts';
import { Clocks } from './actors/clocks.ts';
import { Motion } from './actors/motion.ts';
import { Tables } from './actors/tables.ts';
import { Variables } from './actors/variables.ts';
import { findFaults, waitForCalm } from './checkers/index.ts';
import { History } from './history.ts';

async function calmRoom() {
  const history = new History(new World(), [Clocks, Tables]);
  const peers = names(2).map((name) => history.startPeer(name));
  await waitForCalm(history);
  history.actor(Tables).actAfterHealing();
  await waitForCalm(history);
  expect(findFaults(history)).toEqual([]);
  return { history, world: history.world, peers, faults: () => findFaults(history).join('\n') };
}

test('the checkers notice a room that stays split', async () => {
  const { world, history, peers, faults } = await calmRoom();
  world.split(peers.map(({ peer }) => peer));
  history.startPeer('stray');
  await world.run(20_000);
  expect(faults()).toMatch(/follows the clock of stray.*tables disagree/s);
});

test('the checkers notice a clock that is set back', async () => {
  const { world, peers, faults } = await calmRoom();
  vi.spyOn(sharedClock(peers[1].peer), 'now').mockReturnValue(1);
  await world.run(5000);
  expect(faults()).toMatch(/went back by.*ms from the reference/s);
});

test('the checkers notice a move that is played twice, and one that nobody made', async () => {
  const { world, history, peers, faults } = await calmRoom();
  const table = history.actor(Tables).tables.get(peers[0]);
  await world.settle(Promise.all([table.move(0), table.move(99)]));
  expect(faults()).toMatch(/move 0 twice.*move 99, which nobody made/s);
});

test('the checkers excuse a move that is lost to a rival table only once two have sat at that', async () => {
  const { world, history, peers, faults } = await calmRoom();
  world.split(peers.map(({ peer }) => peer));
  history.startPeer('stray');
  await world.run(10_000);
  expect(faults()).toMatch(/resolved, but stray/);
  history.startPeer('friend');
  await world.run(10_000);
  expect(faults()).not.toMatch(/resolved, but/);
});

test('the checkers notice two winners, a variable that comes back, and copies that differ', async () => {
  const history = new History(new World(), [Variables]);
  const [ada, bob] = names(2).map((name) => history.startPeer(name));
  const actor = history.actor(Variables);
  const steps = [
    [ada, 'claim', 'coin 1', 1],
    [ada, 'set', 'note 1', 1],
    [ada, 'delete', 'note 1'],
    [ada, 'delete', 'coin 1'],
  ];
  const play = async (...calls) => {
    for (const call of calls) {
      actor.call(...call);
      await waitForCalm(history);
    }
    return findFaults(history).join('\n');
  };
  expect(await play(...steps)).toBe('');
  expect(await play([bob, 'claim', 'coin 1', 2], steps[1])).toMatch(/both won coin 1.*note 1 came back/s);
  actor.call(ada, 'set', 'door 1', 1);
  expect(findFaults(history).join('\n')).toMatch(/variables differ.*did not resolve/s);
});

test('the checkers notice a pose that is false, old or not the last', async () => {
  const history = new History(new World(), [Motion]);
  const [ada, bob] = names(2).map((name) => history.startPeer(name));
  const show = async (pose) => {
    sharedMotion(ada.peer).set({ x: 0, y: 0, ...pose });
    await history.world.run(3000);
    history.actor(Motion).look(bob);
    return findFaults(history).join('\n');
  };
  expect(await show({})).toBe('');
  expect(await show({ x: 1 })).toMatch(/in the wrong place/);
  expect(await show({ numbers: [0, 0] })).toMatch(/an older pose/);
  expect(await show({ y: 500 })).toMatch(/a false pose/);
});
