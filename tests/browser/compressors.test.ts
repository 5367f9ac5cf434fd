import { deflateRawSync } from 'node:zlib';
import { Inflate } from 'fflate';
import { afterEach, expect, test, vi } from 'vitest';
import { browserCompressors as browser } from '../../peer/runtimes/browser/compressors.ts';
import { nodeRuntime } from '../../peer/runtimes/node/runtime.ts';
import { seededRandom } from '../sim/random.ts';

const node = nodeRuntime.compressors;
const NOTHING = new Uint8Array();
const random = seededRandom(3);
const below = (limit) => Math.floor(random() * limit);
const bytesOf = (length, alphabet) => Buffer.from(Uint8Array.from({ length }, () => below(alphabet)));

afterEach(() => vi.restoreAllMocks());

test("each reads the other's deflate, whatever the dictionary", () => {
  for (let round = 0; round < 150; round++) {
    const alphabet = [2, 26, 256][round % 3];
    const dictionary = bytesOf([0, 5, 300, 4096][round % 4], alphabet);
    const message = Buffer.concat([dictionary.subarray(-below(200)), bytesOf(8 + below(500), alphabet)]);
    for (const [writer, reader] of [
      [browser, node],
      [node, browser],
    ]) {
      const read = reader.inflate(writer.deflate(message, dictionary), dictionary, message.length);
      expect(message.equals(read)).toBe(true);
    }
  }
});

test('the largest message is read, but not a byte more, nor one cut short', () => {
  const message = bytesOf(2 ** 20, 26);
  const deflated = deflateRawSync(message, { level: 1 });
  expect(message.equals(browser.inflate(deflated, bytesOf(4096, 26), 2 ** 20))).toBe(true);
  expect(() => browser.inflate(deflated, NOTHING, 2 ** 20 - 1)).toThrow('too large');
  expect(() => browser.inflate(deflated.subarray(0, 5000), NOTHING, 2 ** 20)).toThrow('EOF');
});

test('a bomb is dropped after its first piece', () => {
  const bomb = deflateRawSync(Buffer.alloc(2 ** 24));
  const push = vi.spyOn(Inflate.prototype, 'push');
  expect(() => browser.inflate(bomb, NOTHING, 2 ** 20)).toThrow('too large');
  expect(push).toHaveBeenCalledOnce();
  expect(push.mock.calls[0][0].length).toBeLessThan(bomb.length / 4);
});

test('endless blocks that yield nothing are given up when time runs out', () => {
  const emptyBlocks = Buffer.alloc(500_000, Buffer.from([0, 0, 0, 0xff, 0xff]));
  let nowMs = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (nowMs += 100));
  expect(() => browser.inflate(emptyBlocks, NOTHING, 2 ** 20)).toThrow('too slow');
});
