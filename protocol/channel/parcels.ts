import {
  BUNDLE_ENTRY_BYTES,
  bundle,
  MAX_BUNDLE_BYTES,
  MAX_BUNDLE_MESSAGES,
  type ParcelCodec,
  parcelLength,
  plainEncoding,
  writeParcel,
} from '../codec/parcel.ts';
import type { Send } from '../events.ts';
import type { Payload } from '../payload.ts';
import type { Capabilities } from '../wire/capabilities.ts';
import type { Compression } from './compression.ts';

/** The first `count` messages of a queue, as the digits of one parcel. */
export interface Encoded {
  readonly count: number;
  readonly contents: Payload;
  readonly digits: string;
}

/** The first message, and as many of those after it that `belong` as one bundle could hold. */
export function bundleable(queue: Send[], belongs: (index: number) => boolean): Payload[] {
  const payloads: Payload[] = [];
  let bytes = 0;
  for (const [index, { payload }] of queue.entries()) {
    bytes += BUNDLE_ENTRY_BYTES + payload.bytes.length;
    if (index > 0 && (bytes > MAX_BUNDLE_BYTES || index === MAX_BUNDLE_MESSAGES || !belongs(index))) break;
    payloads.push(payload);
  }
  return payloads;
}

/** All of the messages as a bundle, if that is shorter, or else the first alone. */
export function encodeParcel(
  payloads: Payload[],
  codec: ParcelCodec,
  reader: Pick<Capabilities, 'deflate' | 'brotli'>,
  compression: Compression,
): Encoded {
  const first = payloads[0] as Payload;
  const together = payloads.length > 1 && reader.deflate && codec.choose(bundle(payloads), reader);
  const apartDigits = (): number =>
    payloads.reduce((sum, each) => sum + parcelLength(plainEncoding(each)), 0);
  const isBundled = together && parcelLength(together) < apartDigits();
  const encoding = isBundled ? together : codec.choose(first, reader, compression.resultFor(first));
  return {
    count: isBundled ? payloads.length : 1,
    contents: encoding.payload,
    digits: writeParcel(encoding),
  };
}
