import { expect, test } from 'vitest';
import type { Faults } from '../../cloud-server/index.ts';
import { joinRoom } from './support/player.ts';
import { startHost } from './support/servers.ts';
import { range, simulate } from './support/simulated.ts';

const WRITTEN = range(1000).map((index) => `${1_000_000 + index * 1111}`);

function relayWith(faults: Faults) {
  const { join, wait, snapshot } = simulate({ faults });
  const [writer, reader] = [join(), join()];
  for (const value of WRITTEN) {
    writer.set(value);
    wait(100);
  }
  wait(2000);
  return { heard: reader.heard, values: reader.values(), stored: snapshot() };
}

test('loss and repeats strike at about their rate', () => {
  expect(relayWith({ loss: 0.2 }).values.length / 1000).toBeCloseTo(0.8, 1);
  expect(relayWith({ repeat: 0.2 }).values.length / 1000).toBeCloseTo(1.2, 1);
});

test('damage changes a value and leaves it numeric', () => {
  const { values } = relayWith({ damage: 1 });
  expect(
    values.filter((value, index) => value !== WRITTEN[index] && /^\d{7}$/.test(`${value}`)),
  ).toHaveLength(1000);
});

test('reordering changes the order and nothing else', () => {
  const { values } = relayWith({ reorder: 0.2 });
  expect(values).not.toEqual(WRITTEN);
  expect(values.toSorted()).toEqual(WRITTEN);
});

test('faults never touch what is stored', () => {
  expect(relayWith({ loss: 0.9, damage: 1, reorder: 1 }).stored).toEqual({ '☁ x': WRITTEN.at(-1) });
});

test('the seed decides everything', () => {
  const faults = { loss: 0.1, repeat: 0.1, damage: 0.1, reorder: 0.1 };
  expect(relayWith({ ...faults, seed: 7 })).toEqual(relayWith({ ...faults, seed: 7 }));
  expect(relayWith({ ...faults, seed: 7 })).not.toEqual(relayWith({ ...faults, seed: 8 }));
});

test("a delay of 0 takes the profile's jitter with it", () => {
  expect(relayWith({ delayMs: 0 }).heard.map(({ atMs }) => atMs)).toEqual(
    range(1000).map((index) => index * 100),
  );
});

test('shortening the delay does not let new writes overtake those on their way', () => {
  const { setFaults, join, wait } = simulate({ profile: 'host', faults: { delayMs: 500 } });
  const [writer, reader] = [join(), join()];
  writer.set(1);
  setFaults({ delayMs: 0 });
  writer.set(2);
  wait(500);
  expect(reader.values()).toEqual([1, 2]);
});

test.each([{ delayMs: 100 }, { delayMs: 0 }, { delayMs: 6000 }])(
  'after a change to %o, nothing waits out the old delay, and all stays in order',
  (shorter) => {
    const { setFaults, join, wait } = simulate({ faults: { delayMs: 20_000 } });
    const [writer, reader] = [join(), join()];
    for (const value of range(50)) {
      writer.set(value);
      wait(100);
    }
    setFaults(shorter);
    writer.set(50);
    wait(shorter.delayMs + 40);
    expect(reader.values()).toEqual(range(51));
    const firstAtMs = Math.max(5000, shorter.delayMs + 40);
    expect(reader.heard[0].atMs).toBe(firstAtMs);
  },
);

test('a shorter jitter frees what it held, snapshots and reordered deliveries too', () => {
  const { setFaults, join, wait } = simulate({ faults: { jitterMs: 600_000, reorder: 0.5 } });
  const [writer, reader] = [join(), join()];
  for (const value of range(20)) writer.set(value);
  const newcomers = range(10).map(() => join());
  setFaults({ jitterMs: 0 });
  wait(100);
  expect(new Set(reader.values())).toEqual(new Set(range(20)));
  expect(newcomers.flatMap((newcomer) => newcomer.values())).toEqual(Array(10).fill(19));
});

test("clearing the faults brings back the profile's delay, with its jitter tied to it", () => {
  const { cloud, setFaults, join, wait } = simulate({ faults: { delayMs: 20_000, jitterMs: 5, repeat: 1 } });
  const [writer, reader] = [join(), join()];
  writer.set(1);
  cloud.clearFaults(0);
  writer.set(2);
  wait(140);
  expect([reader.values(), cloud.faults]).toEqual([[1, 1, 2], simulate().cloud.faults]);
  setFaults({ delayMs: 0 });
  expect(cloud.faults.jitterMs).toBe(0);
});

test('a running server delivers what a shortened delay has freed, with no further write', async () => {
  const { url, setFaults } = await startHost({ faults: { delayMs: 600_000 } });
  const [writer, reader] = [await joinRoom(url), await joinRoom(url)];
  writer.set('☁ x', 1);
  await writer.sync();
  setFaults({ delayMs: 0 });
  expect(await reader.hears(1)).toEqual([{ name: '☁ x', value: 1 }]);
});

test('a dropped socket is closed, and a stalled one is dead both ways but open', () => {
  const { setFaults, join, wait } = simulate();
  const [dropped, stalled, healthy] = [join(), join(), join()];
  setFaults({ drop: 1 });
  dropped.set(1);
  setFaults({ drop: 0, stall: 1 });
  stalled.set(2);
  setFaults({ stall: 0 });
  stalled.set(3);
  healthy.set(4);
  wait(1000);
  expect([dropped.closeCode, stalled.closeCode]).toEqual([1006, undefined]);
  expect([stalled.values(), healthy.values()]).toEqual([[], []]);
});

test('a missing snapshot spares live updates', () => {
  const { join, wait } = simulate({ faults: { missingSnapshot: 1 } });
  const writer = join();
  writer.set(1);
  const reader = join();
  writer.set(2);
  wait(1000);
  expect(reader.values()).toEqual([2]);
});

test.each([{ loss: 10 }, { loss: Number.NaN }, { delayMs: -1 }, { lose: 0.1 }])(
  '%o is refused, and changes nothing',
  (bad) => {
    const { cloud, setFaults } = simulate();
    expect(() => setFaults({ repeat: 1, ...bad })).toThrow(Object.keys(bad)[0]);
    expect(cloud.faults.repeat).toBe(0);
  },
);
