import { expect, test } from 'vitest';
import { nodeRuntime } from '../../peer/runtimes/node/runtime.ts';
import { plainEncoding, writeParcel } from '../../protocol/codec/parcel.ts';
import { Observer } from '../../protocol/observer/observer.ts';
import { MAX_PARTIES } from '../../protocol/observer/room.ts';
import { MAX_BUFFERED_DIGITS } from '../../protocol/observer/streams.ts';
import { toUtf8 } from '../../protocol/payload.ts';
import { openWrapping } from '../../protocol/wire/frame.ts';
import { encodeRecord } from '../../protocol/wire/records.ts';
import { hostileMotionDigits } from '../games/support/hostile-motion.ts';
import { hostileVariableRecord } from '../games/support/hostile-variables.ts';
import { seededRandom } from '../sim/random.ts';

function observe() {
  const observer = new Observer(nodeRuntime.compressors);
  let nowMs = 0;
  return (from, ...records) => {
    nowMs += 100;
    const value = openWrapping.wrap(
      `${from}${(nowMs / 100) % 10}${records.map((record) => (typeof record === 'string' ? record : encodeRecord(record))).join('')}`,
    );
    observer.handleVariable('☁ lane 1', value, nowMs);
    observer.handleTime(nowMs);
    return observer.pollSightings();
  };
}

const data = (seqno, starts, digits) => ({ type: 'data', to: 2000, seqno, starts, digits });
const parcelOf = (kind, text) => writeParcel(plainEncoding({ kind, bytes: toUtf8(text) }));
const typesOf = (sightings) => sightings.map(({ type }) => type);

test('well-formed frames of nonsense never throw', () => {
  const write = observe();
  const random = seededRandom(5);
  const below = (limit) => Math.floor(random() * limit);
  const digits = () => Array.from({ length: below(12) }, () => below(5)).join('');
  const seen = new Set();
  for (let count = 0; count < 2000; count++) {
    const record = [
      data(below(300), random() < 0.5, random() < 0.3 ? parcelOf(1, 'hi') : digits()),
      { type: 'ack', to: 2000, next: below(300), crc: 0, held: digits() },
      { type: 'state', version: below(9), part: below(3), parts: below(3), digits: digits() },
      { type: 'missed', to: 1000 + below(9000) },
      { type: 'beacon', writtenAtMs: count, digits: digits() },
      { type: 'places', run: below(6), entries: [{ to: 2000 + below(3), seqno: below(300) }] },
      {
        type: 'piece',
        run: below(6),
        index: below(200),
        starts: random() < 0.5,
        digits: random() < 0.3 ? parcelOf(1, 'hi') : digits(),
      },
      { type: 'parity', run: below(6), indexes: [below(3), 3 + below(20)], digits: digits() },
      { type: 'receipts', entries: [{ to: 2000, seqno: below(300) }] },
    ][below(9)];
    for (const { type } of write(2000, record)) seen.add(type);
  }
  expect([...seen]).toEqual(expect.arrayContaining(['message', 'retry', 'undecoded']));
});

test('hostile records of shared variables never throw, and cannot command a terminal', () => {
  const [write, random] = [observe(), seededRandom(5)];
  const seen = Array.from({ length: 1000 }, () => write(2000, hostileVariableRecord(random, 1000))).flat();
  expect(typesOf(seen)).toEqual(expect.arrayContaining(['shared-variable', 'shared-claim', 'undecoded']));
  expect(seen.map(({ text }) => text).join('')).not.toMatch(/\p{Cc}/u);
});

test('hostile motion never throws', () => {
  const [write, random] = [observe(), seededRandom(5)];
  const seen = Array.from({ length: 1000 }, () => write(2000, hostileMotionDigits(random))).flat();
  expect(typesOf(seen)).toEqual(expect.arrayContaining(['motion', 'motion-query']));
});

test('JSON too deep to print again is not passed on', () => {
  const deep = parcelOf(2, '['.repeat(20_000) + ']'.repeat(20_000));
  expect(typesOf(observe()(1000, data(0, true, deep)))).toContain('undecoded');
});

test('a flood of unfinished messages pushes out the oldest', () => {
  const write = observe();
  const parcel = parcelOf(1, 'x'.repeat(45_000));
  const senders = Math.ceil(MAX_BUFFERED_DIGITS / parcel.length) + 2;
  for (let n = 0; n < senders; n++) write(1000 + n, data(0, true, parcel.slice(0, -2)));
  const finish = (from) => typesOf(write(from, data(1, false, parcel.slice(-2))));
  expect(finish(1000)).toContain('undecoded');
  expect(finish(1000 + senders - 1)).toContain('message');
});

test('the streams of a full room push out none of each other', () => {
  const write = observe();
  const parcel = parcelOf(1, 'hello');
  write(1000, data(0, true, parcel.slice(0, -2)));
  const entries = Array.from({ length: 126 }, (_, n) => ({ to: 3000 + n, seqno: 5 }));
  for (let n = 0; n < 126; n++) write(3000 + n, { type: 'receipts', entries });
  expect(typesOf(write(1000, data(1, false, parcel.slice(-2))))).toContain('message');
});

test('a flood of names pushes out the oldest', () => {
  const write = observe();
  const hello = { type: 'hello', purpose: 0, id: '1'.repeat(19), epoch: 10_000, reads: 0, limitBytes: 2048 };
  for (let n = 0; n <= MAX_PARTIES; n++) write(1000 + n, { ...hello, name: `user${n}` });
  expect(write(1001).at(-1).text).toBe('user1 sends a heartbeat');
  expect(write(1000).at(-1).text).toBe('#1000 sends a heartbeat');
});
