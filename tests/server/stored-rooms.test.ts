import { expect, test } from 'vitest';
import { MemoryStore } from '../../cloud-server/core/memory-store.ts';
import { clearRoom, listStoredRooms, readRoom } from '../../cloud-server/core/stored-rooms.ts';
import { eventually } from './support/servers.ts';
import { range, simulate } from './support/simulated.ts';
import { locationFor, STORE_KINDS, simulateOn } from './support/stores.ts';

const HOUR_MS = 3_600_000;

function visit({ join }, roomId) {
  const writer = join(roomId);
  writer.set(7);
  writer.leave();
  return writer;
}

test.each(STORE_KINDS)('stored rooms are listed, searched, read and cleared in place: %s', async (kind) => {
  const simulation = await simulateOn(await locationFor(kind));
  const { rooms } = simulation.cloud;
  const ids = [...range(250).map(String), 'My "Game"\n*', '語'.repeat(999)].sort();
  for (const id of ids) visit(simulation, id);
  simulation.join('live').set(1);
  await eventually(() => rooms.byId.get('live')?.variables.size).toBe(1);
  simulation.wait(60_000);

  for (const limit of [200, 300])
    expect(await listStoredRooms(rooms, { limit })).toEqual({ ids: ids.slice(0, limit), total: 252 });
  expect((await listStoredRooms(rooms, { limit: 9, search: 'y "gA' })).ids).toEqual(['My "Game"\n*']);
  expect(await readRoom(rooms, '249')).toEqual(new Map([['☁ x', 7]]));

  await clearRoom(rooms, '249', 0);
  await clearRoom(rooms, 'live', 0);
  expect((await listStoredRooms(rooms, { limit: 9, search: '49' })).ids).toEqual(['149', '49']);
  await eventually(async () => [await readRoom(rooms, '249'), await readRoom(rooms, 'live')]).toEqual([
    new Map(),
    new Map(),
  ]);
  expect([...rooms.byId.keys()]).toEqual(['live']);
});

test('in memory, empty rooms make way for new ones and keep their variables for an hour', () => {
  const simulation = simulate({ profile: 'host' });
  const refused = range(16_400).filter((id) => visit(simulation, id).closeCode);
  expect(refused).toEqual([]);
  simulation.wait(HOUR_MS - 2000);
  expect(simulation.snapshot('0')).toEqual({ '☁ x': 7 });
  simulation.wait(1000);
  expect([simulation.snapshot('1'), simulation.cloud.rooms.store.usedBytes]).toEqual([{}, 5]);
});

test('memory is bounded however many small rooms are left in it: the longest empty go first', () => {
  const simulation = simulate({ profile: 'host', maxRooms: 1 }, new MemoryStore(1000));
  for (const id of range(5)) visit(simulation, id);
  simulation.wait(0);
  expect(simulation.cloud.rooms.store.roomIds()).toEqual([['2', '3']]);
});
