import { pino } from 'pino';
import { expect, onTestFinished, test, vi } from 'vitest';
import { logCloud } from '../../cloud-server/serve/log.ts';
import { joinRoom } from './support/player.ts';
import { startHost } from './support/servers.ts';
import { range, simulate } from './support/simulated.ts';

const FRAME_MS = 1000 / 30;

/** A game on the default profile that sets each variable to the frame's number, in every frame. */
function playGame(names: string[], frames: number, world = simulate()) {
  const [writer, reader] = [world.join(), world.join()];
  for (const frame of range(frames)) {
    world.wait(FRAME_MS);
    for (const name of names) writer.set(frame, name);
  }
  return { ...world, writer, reader };
}

test('a game that sets a variable in every frame keeps running, at the rate, and its last value arrives', () => {
  const { writer, reader, wait, cloud } = playGame(['☁ x'], 1800);
  wait(250);
  const values = reader.values() as number[];
  expect([writer.closeCode, values.at(-1), cloud.nextDeadlineMs()]).toEqual([undefined, 1799, Infinity]);
  expect(values).toEqual([...new Set(values)].sort((a, b) => a - b));
  expect(Math.abs(values.length - (60 + 12 * 60))).toBeLessThanOrEqual(1);
});

test('no variable is starved or overtaken, and those past the limit on variables do not end the game', () => {
  const names = range(12).map((index) => `☁ ${index}`);
  const { writer, reader, wait } = playGame(names, 600);
  wait(1000);
  const turn = names.slice(0, 10);
  expect(writer.closeCode).toBeUndefined();
  expect(reader.heard.slice(-20).map(({ name }) => name)).toEqual([...turn, ...turn]);
  expect(reader.values().slice(-10)).toEqual(turn.map(() => 599));
  expect(reader.heard.length).toBeLessThanOrEqual(60 + 12 * 20 + 20);
});

test('held values leave in the order of their last writes, and a bad value does not replace one', () => {
  const { writer, reader, wait } = playGame(['☁ flag', '☁ data'], 100);
  writer.set(-1, '☁ data');
  writer.set(-2, '☁ flag');
  writer.set('text', '☁ data');
  wait(1000);
  expect(reader.values().slice(-2)).toEqual([-1, -2]);
});

test('a writer that slows down is no longer held', () => {
  const { writer, reader, wait, reasons } = playGame(['☁ x'], 300);
  wait(5000);
  reasons.length = 0;
  for (const value of range(50)) writer.set(value);
  wait(140);
  expect([reader.values().slice(-50), reasons]).toEqual([range(50), []]);
});

test('a deletion past the rate is not undone by a held value: its client is told to try again', () => {
  const { writer, snapshot } = playGame(['☁ x'], 300);
  for (const value of [1, 2]) writer.set(value);
  writer.send({ method: 'delete', name: '☁ x' });
  expect([writer.closeCode, snapshot()]).toEqual([1013, { '☁ x': 2 }]);
});

test('the last value arrives even if its writer leaves at once', async () => {
  const { url } = await startHost({ profile: 'scratch', writesPerSecond: 0.001, writeBurst: 1 });
  const [writer, reader] = [await joinRoom(url), await joinRoom(url)];
  for (const value of range(100)) writer.set('☁ x', value);
  await reader.hears(1);
  writer.socket.close();
  expect((await reader.hears(2)).map(({ value }) => value)).toEqual([0, 99]);
});

test('the log says once for each variable what Scratch would drop, however long the game runs', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const lines: string[] = [];
  const world = simulate();
  const log = pino({ level: 'warn' }, { write: (line) => void lines.push(JSON.parse(line).msg) });
  world.cloud.observers.add(logCloud(log));
  const wait = (ms: number) => {
    world.wait(ms);
    vi.advanceTimersByTime(ms);
  };
  playGame(['☁ x', '☁ y'], 30 * 120, { ...world, wait });
  expect(lines.sort()).toEqual([
    expect.stringMatching(/^"☁ x" is set too fast.*Scratch.*drops/),
    expect.stringMatching(/^"☁ y" is set too fast/),
  ]);
});
