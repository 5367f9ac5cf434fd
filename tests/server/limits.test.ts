import { expect, test } from 'vitest';
import { range, simulate } from './support/simulated.ts';

test('the limit on clients frees a place when one leaves', () => {
  const { join } = simulate({ maxClients: 2 });
  const [first] = [join('a'), join('b')];
  expect(join('c').closeCode).toBe(1013);
  first.leave();
  expect(join('c').closeCode).toBeUndefined();
});

test('a stored room leaves memory when idle, or to make space', () => {
  const { join, wait, cloud } = simulate({ maxRooms: 1 });
  for (const room of ['a', 'b']) {
    const writer = join(room);
    writer.set(1);
    writer.leave();
    expect([...cloud.rooms.byId.keys()]).toEqual([room]);
  }
  wait(60_000);
  expect(cloud.rooms.byId.size).toBe(0);
});

test('at the limit on stored bytes, values may still be replaced but not grow', () => {
  const { join, snapshot, reasons } = simulate({ maxStoredBytes: 10 });
  const writer = join();
  for (const value of ['111111', '222222', '3333333']) writer.set(value);
  expect([snapshot(), writer.closeCode]).toEqual([{ '☁ x': '222222' }, 1013]);
  expect(reasons).toEqual([expect.stringContaining('10 bytes at most')]);
});

test('a name past the limit is refused', () => {
  const { join, snapshot } = simulate({ profile: 'host' });
  for (const length of [1024, 1025]) join().set(length, 'n'.repeat(length));
  expect(Object.values(snapshot())).toEqual([1024]);
});

test('a long delay cannot pile up deliveries without bound', () => {
  const { join } = simulate({ profile: 'host', maxVariables: 1, faults: { delayMs: 60_000 } });
  const [writer, reader] = [join(), join()];
  for (const _write of range(50)) writer.set('1'.repeat(100_000));
  expect([writer.closeCode, reader.closeCode]).toEqual([undefined, 1006]);
});

test('allow-lists turn away other rooms and pages', () => {
  const { join, connect } = simulate({ allowedRooms: ['7'], allowedOrigins: ['https://a.example'] });
  expect([join(7).closeCode, join(8).closeCode]).toEqual([undefined, 4004]);
  const origins = ['https://a.example', undefined, 'https://a.example.b.example', 'null'];
  expect(origins.map((origin) => connect({ origin }).closeCode)).toEqual([undefined, undefined, 4004, 4004]);
});

test('a setting that makes no sense is refused', () => {
  expect(() => simulate({ maxVariables: -1 })).toThrow('maxVariables');
  expect(() => simulate({ profile: 'Scratch' as never })).toThrow('Use scratch, turbowarp, host');
});
