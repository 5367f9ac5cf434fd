import type { Compressors } from '../codec/compressors.ts';
import {
  BUNDLE_ENTRY_BYTES,
  bundle,
  type Encoding,
  MAX_BUNDLE_BYTES,
  MAX_BUNDLE_MESSAGES,
  ParcelCodec,
  parcelLength,
  plainEncoding,
  writeParcel,
} from '../codec/parcel.ts';
import type { Delivery } from '../errors.ts';
import type { Send } from '../events.ts';
import type { Payload } from '../payload.ts';
import type { Capabilities } from '../wire/capabilities.ts';
import type { Compression } from './compression.ts';

/** A message this small takes one write at most, so nothing is gained by waiting for a slow compressor. */
const LARGEST_NOT_PRECOMPRESSED_BYTES = 110;
/** Enough to fill the longest frame, yet a long queue cannot hog the compressor. */
const PRECOMPRESS_AHEAD = { messages: 256, bytes: 512 * 1024 };

/** One message, or a bundle of them, as digits. */
export interface Parcel {
  readonly sends: Send[];
  readonly contents: Payload;
  readonly digits: string;
  confirmedDigits: number;
}

/** The part of a parcel that lies in one segment. */
export interface Span {
  readonly parcel: Parcel;
  readonly start: number;
  readonly end: number;
}

export interface Cut {
  readonly digits: string;
  readonly starts: boolean;
  readonly spans: Span[];
}

/** The messages waiting for one recipient, and their passage into a stream of digits. */
export class Outbox {
  /** Whether the queue has changed since `compressAhead`. */
  hasChanged = false;
  readonly #reader: Capabilities;
  readonly #compressors: Compressors;
  readonly #compression: Compression;
  #codec: ParcelCodec;
  #waiting: Send[] = [];
  #current: Parcel | undefined;
  #cutDigits = 0;

  constructor(reader: Capabilities, compressors: Compressors, compression: Compression) {
    this.#reader = reader;
    this.#compressors = compressors;
    this.#compression = compression;
    this.#codec = new ParcelCodec(compressors);
  }

  get isEmpty(): boolean {
    return !this.#current && this.#waiting.length === 0;
  }

  get hasDigits(): boolean {
    const next = this.#waiting[0];
    return this.#current !== undefined || (next !== undefined && this.#isReady(next.payload));
  }

  push(send: Send): void {
    this.#waiting.push(send);
    this.hasChanged = true;
  }

  /** Takes a message back. It cannot have arrived unless its last digit has been cut. */
  withdraw(send: Send): Delivery {
    if (this.#current?.sends.includes(send)) this.#abandonCurrent();
    const index = this.#waiting.indexOf(send);
    if (index < 0) return 'unknown';
    this.#waiting.splice(index, 1);
    this.hasChanged = true;
    return 'not-sent';
  }

  /** Takes back all that cannot have arrived. */
  withdrawAll(): Send[] {
    this.#abandonCurrent();
    return this.#waiting.splice(0);
  }

  /** For a new pairing, which remembers nothing of the old stream. */
  restart(): void {
    this.#abandonCurrent();
    this.#codec = new ParcelCodec(this.#compressors);
    this.hasChanged = true;
  }

  /** Not at each change, or aborting a long queue would have all of it compressed. */
  compressAhead(): void {
    this.hasChanged = false;
    let bytes = 0;
    for (const { payload } of this.#waiting.slice(0, PRECOMPRESS_AHEAD.messages)) {
      if (!this.#isReady(payload)) this.#compression.request(payload);
      bytes += payload.bytes.length;
      if (bytes > PRECOMPRESS_AHEAD.bytes) return;
    }
  }

  cut(roomDigits: number): Cut {
    const starts = !this.#current;
    const spans: Span[] = [];
    let digits = '';
    while (digits.length < roomDigits && this.hasDigits) {
      this.#current ??= this.#nextParcel();
      const parcel = this.#current;
      const start = this.#cutDigits;
      const end = Math.min(parcel.digits.length, start + roomDigits - digits.length);
      digits += parcel.digits.slice(start, end);
      spans.push({ parcel, start, end });
      this.#cutDigits = end % parcel.digits.length;
      if (end === parcel.digits.length) {
        this.#codec.remember(parcel.contents);
        this.#current = undefined;
      }
    }
    return { digits, starts, spans };
  }

  #abandonCurrent(): void {
    // Segments already cut still point at the parcel, and must no longer speak for these messages.
    this.#waiting.unshift(...(this.#current?.sends.splice(0) ?? []));
    this.#current = undefined;
    this.#cutDigits = 0;
  }

  #nextParcel(): Parcel {
    const run = this.#smallRun();
    const bundled = run.length > 1 ? this.#bundleIfShorter(run) : undefined;
    const { payload } = this.#waiting[0] as Send;
    const encoding =
      bundled ?? this.#codec.choose(payload, this.#reader, this.#compression.resultFor(payload));
    const sends = this.#waiting.splice(0, bundled ? run.length : 1);
    this.compressAhead();
    return { sends, contents: encoding.payload, digits: writeParcel(encoding), confirmedDigits: 0 };
  }

  /** As many messages from the front of the queue as one bundle could hold. */
  #smallRun(): Payload[] {
    const run: Payload[] = [];
    if (!this.#reader.deflate) return run;
    let bytes = 0;
    for (const { payload } of this.#waiting) {
      bytes += BUNDLE_ENTRY_BYTES + payload.bytes.length;
      if (bytes > MAX_BUNDLE_BYTES || run.length === MAX_BUNDLE_MESSAGES) break;
      run.push(payload);
    }
    return run;
  }

  #bundleIfShorter(run: Payload[]): Encoding | undefined {
    const together = this.#codec.choose(bundle(run), this.#reader);
    const apartDigits = run.reduce((sum, payload) => sum + parcelLength(plainEncoding(payload)), 0);
    return parcelLength(together) < apartDigits ? together : undefined;
  }

  #isReady(payload: Payload): boolean {
    // In company, a message that fits a bundle does better there than on its own.
    const largestBytes = this.#waiting.length > 1 ? MAX_BUNDLE_BYTES : LARGEST_NOT_PRECOMPRESSED_BYTES;
    return (
      payload.bytes.length <= largestBytes || !this.#reader.deflate || !!this.#compression.resultFor(payload)
    );
  }
}
