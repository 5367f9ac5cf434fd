import { MAX_ENVELOPE_BYTES, MAX_MESSAGE_BYTES } from '../limits.ts';
import { concatBytes, PAYLOAD_KIND, type Payload } from '../payload.ts';
import type { Capabilities } from '../wire/capabilities.ts';
import { numberAt } from '../wire/digits.ts';
import type { Compressors, Precompressed } from './compressors.ts';
import { packBytes, packedLength, unpackBytes } from './packed.ts';
import { decodeText, encodeText, textLength } from './text.ts';

export const CODEC = { text: 1, packed: 2, deflate: 3, brotli: 4, columns: 5 } as const;

/** Codec, kind, and how many digits the length has. The length and the body follow. */
const PREFIX_DIGITS = 3;
const MAX_BODY_DIGITS = packedLength(MAX_MESSAGE_BYTES + MAX_ENVELOPE_BYTES);
/** Deflate cannot pass this, and brotli may not: it keeps a reader's work in step with what it is sent. */
export const MAX_BYTES_PER_DIGIT = 500;

const HISTORY_BYTES = 4096;
export const MAX_BUNDLE_BYTES = 2048;
export const MAX_BUNDLE_MESSAGES = 128;
export const BUNDLE_ENTRY_BYTES = 3;
/** Below this, deflate cannot win back its own framing. */
const SMALLEST_WORTH_DEFLATING = 8;

const NOTHING = new Uint8Array();

/** One way to write a message, measured but not yet turned into digits. */
export interface Encoding {
  payload: Payload;
  codec: number;
  body: Uint8Array;
  bodyDigits: number;
}

export function parcelLength({ bodyDigits }: Encoding): number {
  return PREFIX_DIGITS + String(bodyDigits).length + bodyDigits;
}

export function writeParcel({ payload, codec, body, bodyDigits }: Encoding): string {
  const digits = codec === CODEC.text ? encodeText(body) : packBytes(body);
  return `${codec}${payload.kind}${String(bodyDigits).length}${bodyDigits}${digits}`;
}

/** How long the parcel at the start of `digits` is, once enough has come to tell. Throws if it is too long. */
export function measureParcel(digits: string): number | undefined {
  if (digits.length < PREFIX_DIGITS) return undefined;
  const width = numberAt(digits, 2, 1);
  if (digits.length < PREFIX_DIGITS + width) return undefined;
  const bodyDigits = numberAt(digits, PREFIX_DIGITS, width);
  if (width === 0 || bodyDigits > MAX_BODY_DIGITS) throw new RangeError('parcel too long');
  return PREFIX_DIGITS + width + bodyDigits;
}

/** The shorter of the two codecs that need no library. */
export function plainEncoding(payload: Payload): Encoding {
  const [text, packed] = [textLength(payload.bytes), packedLength(payload.bytes.length)];
  const codec = text <= packed ? CODEC.text : CODEC.packed;
  return { payload, codec, body: payload.bytes, bodyDigits: Math.min(text, packed) };
}

export function bundle(payloads: Payload[]): Payload {
  const entries = payloads.flatMap(({ kind, bytes }) => [
    Uint8Array.of(kind, bytes.length >> 8, bytes.length & 0xff),
    bytes,
  ]);
  return { kind: PAYLOAD_KIND.bundle, bytes: concatBytes(entries) };
}

function unbundle(bytes: Uint8Array): Payload[] {
  const payloads: Payload[] = [];
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0; at < bytes.length; ) {
    const start = at + BUNDLE_ENTRY_BYTES;
    const end = start + view.getUint16(at + 1);
    if (end > bytes.length || payloads.length === MAX_BUNDLE_MESSAGES) throw new RangeError('bad bundle');
    payloads.push({ kind: view.getUint8(at), bytes: bytes.subarray(start, end) });
    at = end;
  }
  return payloads;
}

/**
 * Turns messages into parcels and back, for one direction of one pairing. Both ends remember the last
 * bytes that passed and give them to deflate as its dictionary, so similar messages shrink to very little.
 */
export class ParcelCodec {
  readonly #compressors: Compressors;
  #history: Uint8Array = NOTHING;

  constructor(compressors: Compressors) {
    this.#compressors = compressors;
  }

  /** The shortest encoding that the recipient reads. */
  choose(
    payload: Payload,
    reader: Pick<Capabilities, 'deflate' | 'brotli'>,
    precompressed?: Precompressed,
  ): Encoding {
    let best = plainEncoding(payload);
    if (!reader.deflate) return best;
    const { bytes } = payload;
    const consider = (codec: number, body: Uint8Array | undefined): void => {
      const bodyDigits = body ? packedLength(body.length) : Infinity;
      if (body && bodyDigits < best.bodyDigits) best = { payload, codec, body, bodyDigits };
    };
    if (bytes.length >= SMALLEST_WORTH_DEFLATING && bytes.length <= MAX_BUNDLE_BYTES) {
      consider(CODEC.deflate, this.#compressors.deflate(bytes, this.#history));
    }
    consider(CODEC.deflate, precompressed?.deflate);
    if (!reader.brotli) return best;
    consider(CODEC.brotli, precompressed?.brotli);
    consider(CODEC.columns, precompressed?.columns);
    return best;
  }

  /** The sender calls this once a parcel is wholly committed to the stream. */
  remember({ bytes }: Payload): void {
    const kept = this.#history.subarray(Math.max(0, this.#history.length + bytes.length - HISTORY_BYTES));
    this.#history = concatBytes([kept, bytes.subarray(-HISTORY_BYTES)]);
  }

  /** Throws unless `parcel` is exactly one good parcel. One in a codec that we lack is skipped. */
  read(parcel: string): Payload[] {
    const payload = this.readAlone(parcel, MAX_MESSAGE_BYTES + MAX_ENVELOPE_BYTES);
    if (!payload) return [];
    this.remember(payload);
    return payload.kind === PAYLOAD_KIND.bundle ? unbundle(payload.bytes) : [payload];
  }

  /** The same for a parcel that is part of no stream. A bundle is left whole. */
  readAlone(parcel: string, limitBytes: number): Payload | undefined {
    if (measureParcel(parcel) !== parcel.length) throw new RangeError('not one parcel');
    const kind = numberAt(parcel, 1, 1);
    const body = parcel.slice(PREFIX_DIGITS + numberAt(parcel, 2, 1));
    const isBundle = kind === PAYLOAD_KIND.bundle;
    const maxBytes = Math.min(isBundle ? MAX_BUNDLE_BYTES : limitBytes, body.length * MAX_BYTES_PER_DIGIT);
    const bytes = this.#decode(numberAt(parcel, 0, 1), body, maxBytes);
    if (bytes && bytes.length > maxBytes) throw new RangeError('message too large');
    return bytes && { kind, bytes };
  }

  #decode(codec: number, body: string, maxBytes: number): Uint8Array | undefined {
    const compressors = this.#compressors;
    if (codec === CODEC.text) return decodeText(body);
    if (codec === CODEC.packed) return unpackBytes(body);
    if (codec === CODEC.deflate) return compressors.inflate(unpackBytes(body), this.#history, maxBytes);
    if (codec !== CODEC.brotli && codec !== CODEC.columns) return undefined;
    if (!compressors.unbrotli) throw new RangeError('we did not announce brotli');
    return compressors.unbrotli(unpackBytes(body), maxBytes, codec === CODEC.columns);
  }
}
