import { expect, test } from 'vitest';
import { FrameBuilder } from '../../protocol/frame-builder.ts';
import { encodeRecord } from '../../protocol/wire/records.ts';

const ACK = { type: 'ack', to: 1234, next: 1, crc: 0, held: '' };

test('a reader who is out of reach gets nothing but spare room, and does not choose the lane', () => {
  const frame = new FrameBuilder(
    { encode: encodeRecord, shortCapacity: 240 },
    200,
    0,
    ({ lanes }) => lanes > 8,
  );
  const [narrow, wide] = [8, 128].map((lanes) => ({ lanes, longFrames: true }));
  expect([frame.add([], narrow), frame.add([ACK], narrow), frame.add([ACK], wide)]).toEqual([
    false,
    false,
    true,
  ]);
  frame.beginSpareRoom();
  expect(frame.add([ACK], narrow)).toBe(true);
  expect(frame.readers).toEqual([wide]);
});
