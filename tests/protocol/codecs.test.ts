import zlib from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nodeRuntime } from '../../peer/runtimes/node/runtime.ts';
import { fromColumns, toColumns } from '../../protocol/codec/columns.ts';
import { packBytes, packedCapacity, packedLength, unpackBytes } from '../../protocol/codec/packed.ts';
import { CODEC, ParcelCodec, writeParcel } from '../../protocol/codec/parcel.ts';
import { decodeText, encodeText, textLength } from '../../protocol/codec/text.ts';
import { MAX_MESSAGE_BYTES } from '../../protocol/limits.ts';
import { fromPayload, fromUtf8, PAYLOAD_KIND, toPayload, toUtf8 } from '../../protocol/payload.ts';
import { capabilitiesOf, READS } from '../../protocol/wire/capabilities.ts';
import { bodyRoom } from '../../protocol/wire/fields.ts';
import { openWrapping } from '../../protocol/wire/frame.ts';
import { decodeRecords, encodeRecord } from '../../protocol/wire/records.ts';

fc.configureGlobal({ seed: 1, numRuns: 200 });

const newCodec = () => new ParcelCodec(nodeRuntime.compressors);
const bytes = fc.uint8Array({ maxLength: 200, size: 'max' });

test('bytes survive both plain codecs, at the length that was promised', () => {
  fc.assert(
    fc.property(bytes, (value) => {
      expect([unpackBytes(packBytes(value)), decodeText(encodeText(value))]).toEqual([value, value]);
      expect([packBytes(value).length, encodeText(value).length]).toEqual([
        packedLength(value.length),
        textLength(value),
      ]);
      expect(packedCapacity(packedLength(value.length))).toBe(value.length);
    }),
  );
});

test('any series of messages survives a stream, whatever codecs are chosen', () => {
  const json = fc.jsonValue().map((value) => JSON.parse(JSON.stringify(value)));
  const data = fc.oneof(bytes, fc.string({ unit: 'binary', size: 'large' }), json);
  fc.assert(
    fc.property(fc.array(data), (series) => {
      const [writer, reader] = [newCodec(), newCodec()];
      for (const value of [...series, ...series]) {
        const encoding = writer.choose(toPayload(value), { deflate: true, brotli: true });
        writer.remember(encoding.payload);
        expect(reader.read(writeParcel(encoding)).map(fromPayload)).toEqual([{ data: value }]);
      }
    }),
    { numRuns: 60 },
  );
});

test('any text survives being put in columns', () => {
  const pieces = fc.constantFrom('"', '":', 'key', '007', '\\', 'é', '\n', ',', 'x'.repeat(62));
  const texts = fc.oneof(
    fc.json(),
    fc.array(pieces, { size: 'large' }).map((all) => all.join('')),
  );
  fc.assert(
    fc.property(texts, (text) => {
      expect(fromUtf8(fromColumns(toColumns(toUtf8(text)) as Uint8Array))).toBe(text);
    }),
  );
  expect(toColumns(toUtf8('"a":\x01'))).toBeUndefined();
  expect(() => fromColumns(toUtf8('\x01\x01\x007\x04'))).toThrow(/ran out/);
});

test('only codecs that the recipient reads are chosen', () => {
  const message = toPayload('Wazzup! '.repeat(400));
  const precompressed = { deflate: new Uint8Array(30), brotli: new Uint8Array(20) };
  const chosen = Object.values(READS).map(
    (reads) => newCodec().choose(message, capabilitiesOf({ reads }), precompressed).codec,
  );
  expect(chosen).toEqual([CODEC.text, CODEC.deflate, CODEC.brotli]);
});

test.each([
  ['deflate', CODEC.deflate, () => zlib.deflateRawSync(new Uint8Array(2 * MAX_MESSAGE_BYTES))],
  ['brotli', CODEC.brotli, () => zlib.brotliCompressSync(new Uint8Array(100_000))],
])('a %s bomb is refused', (_, codec, compress) => {
  const body = compress();
  const message = { kind: PAYLOAD_KIND.bytes, bytes: body };
  expect(() =>
    newCodec().read(writeParcel({ payload: message, codec, body, bodyDigits: packedLength(body.length) })),
  ).toThrow(/larger/);
});

test('a frame of one data record spends 31 digits on headers and CRC', () => {
  const record = encodeRecord({ type: 'data', to: 1234, seqno: 1, starts: true, digits: '' });
  expect(openWrapping.wrap(`56780${record}`)).toHaveLength(31);
});

test('a record fits the room that it was cut for, on either side of the long length', () => {
  for (let room = 995; room < 1015; room++) {
    const record = { type: 'beacon', writtenAtMs: 1, digits: '7'.repeat(bodyRoom(room) - 12) } as const;
    expect(encodeRecord(record).length).toBeLessThanOrEqual(room);
    expect(decodeRecords(encodeRecord(record))).toEqual([record]);
  }
});

test('records of unknown kinds are skipped', () => {
  const known = { type: 'beacon', writtenAtMs: 1, digits: '' } as const;
  expect(decodeRecords(`800599123${encodeRecord(known)}8000`)).toEqual([known]);
});

test('a frame with any one digit changed is not read', () => {
  const value = openWrapping.wrap(`56780${encodeRecord({ type: 'beacon', writtenAtMs: 1, digits: '123' })}`);
  for (let at = 0; at < value.length; at++) {
    const damaged = value.slice(0, at) + ((Number(value[at]) + 1) % 10) + value.slice(at + 1);
    expect(openWrapping.unwrap(damaged)).toBe('junk');
  }
});
