import { expect, test } from 'vitest';
import { nodeRuntime } from '../../peer/runtimes/node/runtime.ts';
import { firstSeqno } from '../../protocol/channel/window.ts';
import { packBytes, unpackBytes } from '../../protocol/codec/packed.ts';
import { ParcelCodec, plainEncoding, writeParcel } from '../../protocol/codec/parcel.ts';
import { decodeText, encodeText } from '../../protocol/codec/text.ts';
import { encodeFields } from '../../protocol/link/classic-fields.ts';
import { decodeClaim, encodeClaim } from '../../protocol/link/classic-lock.ts';
import { fromPayload, fromUtf8, toPayload, toUtf8 } from '../../protocol/payload.ts';
import { capabilitiesOf } from '../../protocol/wire/capabilities.ts';
import { crcOf } from '../../protocol/wire/digits.ts';
import { decodeContents, type Frame, openWrapping } from '../../protocol/wire/frame.ts';
import { decodeRecords, encodeRecord } from '../../protocol/wire/records.ts';
import { vectors } from './vectors.ts';

test.each(vectors.crc)('the CRC of $digits', ({ digits, crc }) => {
  expect(crcOf(digits)).toBe(Number(crc));
});

test.each(vectors.text)('the text $digits', ({ text, digits }) => {
  expect([encodeText(toUtf8(text)), fromUtf8(decodeText(digits))]).toEqual([digits, text]);
});

test.each(vectors.packed)('the bytes $hex', ({ hex, digits }) => {
  expect([packBytes(Buffer.from(hex, 'hex')), Buffer.from(unpackBytes(digits)).toString('hex')]).toEqual([
    digits,
    hex,
  ]);
});

test.each(vectors.parcels)('the parcel $digits', ({ data, digits }) => {
  expect(writeParcel(plainEncoding(toPayload(data)))).toBe(digits);
  expect(new ParcelCodec(nodeRuntime.compressors).read(digits).map(fromPayload)).toEqual([{ data }]);
});

test.each(vectors.firstSeqno)('the first seqno for $epochs', ({ epochs, seqno }) => {
  expect(firstSeqno(epochs[0], epochs[1])).toBe(seqno);
});

test.each(vectors.frames)('$about', ({ from, count, records, value }) => {
  expect(openWrapping.wrap(`${from}${count}${records.map(encodeRecord).join('')}`)).toBe(value);
  expect(openWrapping.unwrap(value)).toEqual({ from, count, records });
});

test.each(vectors.lanes)('$record announces $lanes lanes', ({ record, lanes }) => {
  const [announced] = decodeRecords(record);
  expect(capabilitiesOf({ reads: 0, limitBytes: 2048 }, announced).lanes).toBe(lanes);
});

test.each(vectors.claims)('a claim', ({ alias, waitedMs, nowMs, value }) => {
  expect(encodeClaim(alias, waitedMs, nowMs)).toBe(value);
  expect(decodeClaim(value)).toMatchObject({ alias, waited: waitedMs / 100 });
});

test.each(vectors.classic)('the classic fields', ({ contents, seqno, values }) => {
  const { records } = decodeContents(contents) as Frame;
  expect(encodeFields({ contents, records }, seqno).writes.map(({ value }) => value)).toEqual(values);
});

test.each(vectors.sealed)('a sealed frame', async ({ secret, room, id, contents, value }) => {
  const [writer, reader] = await Promise.all([id, '1'].map((own) => nodeRuntime.seal(own, secret, room)));
  expect(writer.wrap(contents, 0)).toBe(value);
  expect(reader.unwrap(value)).toEqual({
    ...(decodeContents(contents) as Frame),
    seal: { id, writtenAtMs: 0 },
  });
});
