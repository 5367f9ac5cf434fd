import { EventEmitter } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { RefusalHistory } from '../../cloud-server/console/refusal-history.ts';
import { Watcher } from '../../cloud-server/console/watcher.ts';
import { MemoryStore } from '../../cloud-server/core/memory-store.ts';
import { range, simulate } from './support/simulated.ts';
import { startSite, TOKEN } from './support/site.ts';

/** The pure cloud with one console open on it, and no real time or sockets. */
function watchCloud(options = {}, store = new MemoryStore()) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const simulation = simulate(options, store);
  const { cloud, now } = simulation;
  const refusals = new RefusalHistory();
  cloud.observers.add(refusals);
  const seen = { reports: 0, latest: {}, isCut: false, isReachable: true };
  const socket = Object.assign(new EventEmitter(), {
    send: (json) =>
      Object.assign(seen, {
        reports: seen.reports + 1,
        latest: { refusals: seen.latest.refusals, ...JSON.parse(json) },
      }),
    ping: () => seen.isReachable && socket.emit('pong'),
    terminate: () => Object.assign(seen, { isCut: socket.emit('close') }),
  });
  new Watcher(socket, { gateway: { cloud, act: (action) => action(cloud, now()) }, refusals });

  /** Sends the commands, and gives the report once it has settled. */
  async function ask(...commands) {
    for (const command of commands) socket.emit('message', JSON.stringify(command));
    await vi.advanceTimersByTimeAsync(1400);
    return seen.latest;
  }

  function storeRooms(ids) {
    for (const id of ids) {
      const player = simulation.join(id);
      player.set(7);
      player.leave();
    }
    simulation.wait(60_000);
  }
  return { ...simulation, seen, ask, storeRooms };
}

const reasonsOf = ({ kept }) => kept.map(({ reason, count }) => [reason.split(' was')[0], count]);

test('a stored room is found, viewed and cleared without coming into memory', async () => {
  const { cloud, ask, storeRooms, snapshot } = watchCloud();
  storeRooms(['Maze', 'other']);
  const found = await ask({ type: 'search', text: ' MAZ', page: 0 }, { type: 'watch', room: 'Maze' });
  expect(found.rooms.listed).toEqual([{ id: 'Maze', clients: 0 }]);
  expect(found.room.variables).toEqual([{ name: '☁ x', value: { text: '7', length: 1 } }]);
  const cleared = await ask({ type: 'clear', room: 'Maze' });
  expect([cleared.rooms.total, cleared.room.variables, cloud.rooms.byId.size]).toEqual([0, [], 0]);
  expect([snapshot('Maze'), snapshot('other')]).toEqual([{}, { '☁ x': 7 }]);
});

test('a failing store is named, and never passed off as an empty one', async () => {
  const fail = () => {
    throw new Error('The disk is gone.');
  };
  const { ask } = watchCloud(
    {},
    Object.assign(new MemoryStore(), { roomIds: fail, read: fail, clear: fail }),
  );
  const { rooms, room, complaint } = await ask({ type: 'watch', room: '1' }, { type: 'clear', room: '1' });
  expect([rooms.isComplete, room.variables]).toEqual([false, undefined]);
  for (const text of [rooms.trouble, room.trouble, complaint]) expect(text).toContain('The disk is gone.');
});

test('the pages list every room once, those in use first, and say how many there are', async () => {
  const { ask, join, storeRooms } = watchCloud();
  const ids = range(330).map((index) => `${1000 + index}`);
  storeRooms(ids.slice(0, 220));
  for (const id of ids.slice(0, 30)) join(id).leave();
  for (const id of ids.slice(220)) join(id);
  const listed = [];
  for (const page of [0, 1, 2, 99]) {
    const { rooms } = await ask({ type: 'search', text: '', page });
    expect(rooms).toMatchObject({ total: 330, lastPage: 3, skipped: listed.length, isComplete: true });
    listed.push(...rooms.listed.map(({ id }) => id));
  }
  expect(listed).toEqual([...ids.slice(220), ...ids.slice(0, 220)]);
});

test("each variable's refusal has its own entry, which keeps its place when repeated", async () => {
  const { ask, join } = watchCloud();
  const player = join();
  player.set('one', '☁ a');
  player.set('two', '☁ b');
  player.set('three', '☁ a');
  expect(reasonsOf((await ask()).refusals.real)).toEqual([
    ['"☁ b"', 1],
    ['"☁ a"', 2],
  ]);
});

test("neither deliberate drops, nor a client that keeps coming back, nor one player's flood pushes out another's refusal", async () => {
  const { ask, join, setFaults } = watchCloud({ profile: 'host' });
  join('1', 'carol').set('text', '☁ name');
  const flooder = join('1', 'flooder');
  for (const index of range(300)) flooder.set('text', `☁ ${index}`);
  for (const _ of range(300)) join('1', 'bad name');
  setFaults({ drop: 1 });
  for (const index of range(300)) join('1', `player${index}`).set(1);
  const { real, deliberate } = (await ask()).refusals;
  expect([real.kept[0].count, real.kept.at(-1).user]).toEqual([300, 'carol']);
  expect([real.kept.length, real.forgotten, deliberate.kept[0].user]).toEqual([150, 152, 'player299']);
});

test('turning faults off ends Delay and Jitter too', async () => {
  const { ask } = watchCloud();
  const on = await ask({ type: 'faults', faults: { delayMs: 20_000, jitterMs: 0, loss: 0.5 } });
  expect(on.faultsOn).toEqual(['delayMs', 'jitterMs', 'loss']);
  const off = await ask({ type: 'clear-faults' });
  expect(off).toMatchObject({ faultsOn: [], faults: { delayMs: 100, jitterMs: 40, loss: 0 } });
});

test('dropping someone who has left says so', async () => {
  const { ask, join } = watchCloud();
  join().leave();
  expect((await ask({ type: 'drop', clientId: 1 })).complaint).toContain('already left');
});

test('a console that has gone silent is sent no queue of reports, and gives up its place', async () => {
  const { seen } = watchCloud();
  await vi.advanceTimersByTimeAsync(20_000);
  Object.assign(seen, { isReachable: false, reports: 0 });
  await vi.advanceTimersByTimeAsync(14_000);
  expect(seen).toMatchObject({ reports: 1, isCut: false });
  await vi.advanceTimersByTimeAsync(2000);
  expect(seen.isCut).toBe(true);
});

test("the console's feed needs the token, and its own origin", async () => {
  const { url, site } = await startSite();
  const outcome = (protocols: string[], origin?: string) =>
    new Promise((resolve) => {
      const socket = new WebSocket(`${url}/console/feed`, protocols, { origin });
      socket.on('error', ({ message }) => resolve(message.slice(-3))).on('message', () => resolve('report'));
    });
  expect(await outcome([])).toBe('401');
  expect(await outcome(['console', '0'.repeat(32)], site)).toBe('401');
  expect(await outcome(['console', TOKEN], 'http://127.0.0.1:1')).toBe('403');
  expect(await outcome(['console', TOKEN], site)).toBe('report');
});
