import { COPY_OVERHEAD_BYTES, isWorthSharing } from '../broadcast/cost.ts';
import type { Sharing } from '../broadcast/sharing.ts';
import type { Compressors } from '../codec/compressors.ts';
import { packedLength } from '../codec/packed.ts';
import { MAX_BUNDLE_BYTES, ParcelCodec } from '../codec/parcel.ts';
import type { Delivery } from '../errors.ts';
import type { Send } from '../events.ts';
import type { Payload } from '../payload.ts';
import type { Capabilities } from '../wire/capabilities.ts';
import type { Compression } from './compression.ts';
import { bundleable, type Encoded, encodeParcel } from './parcels.ts';

/** A message this small takes one write at most, so nothing is gained by waiting for a slow compressor. */
const LARGEST_NOT_PRECOMPRESSED_BYTES = 110;
/** Enough to fill the longest frame, yet a long queue cannot hog the compressor. */
const PRECOMPRESS_AHEAD = { messages: 256, bytes: 512 * 1024 };
const LOOK_AHEAD_MESSAGES = 128;

/** One message, or a bundle of them, as digits. */
export interface Parcel {
  readonly sends: Send[];
  readonly contents: Payload;
  readonly digits: string;
  readonly isShared: boolean;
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
  readonly isShared?: boolean;
}

/** Where a stream stands, in or before a message that is written once for several. */
export interface Position {
  readonly payload: Payload;
  /** Its parcel's, once that is begun. */
  readonly digits: string | undefined;
  readonly offset: number;
}

/** The messages waiting for one recipient, and their passage into a stream of digits. */
export class Outbox {
  /** Whether the queue has changed since `compressAhead`. */
  hasChanged = false;
  readonly #reader: Capabilities;
  readonly #compressors: Compressors;
  readonly #compression: Compression;
  readonly #sharing: Sharing;
  #codec: ParcelCodec;
  #waiting: Send[] = [];
  #current: Parcel | undefined;
  #cutDigits = 0;

  constructor(reader: Capabilities, compressors: Compressors, compression: Compression, sharing: Sharing) {
    this.#sharing = sharing;
    this.#reader = reader;
    this.#compressors = compressors;
    this.#compression = compression;
    this.#codec = new ParcelCodec(compressors);
  }

  get isEmpty(): boolean {
    return !this.#current && this.#waiting.length === 0;
  }

  /** For this recipient alone. */
  get hasDigits(): boolean {
    if (this.#current) return !this.#current.isShared;
    return this.#waiting.length > 0 && !this.#isShared(0) && this.#isReady(0);
  }

  get sharedPosition(): Position | undefined {
    const current = this.#current;
    const send = current ? current.sends[0] : this.#waiting[0];
    if (!send || !(current ? current.isShared : this.#isShared(0) && this.#isReady(0))) return undefined;
    return { payload: send.payload, digits: current?.digits, offset: this.#cutDigits };
  }

  /** Those that a shared parcel could hold, if it began now. */
  get sharedPayloads(): Payload[] {
    return bundleable(this.#waiting, (index) => this.#waiting[index]?.copies === this.#waiting[0]?.copies);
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
    for (const [index, { payload }] of this.#waiting.slice(0, PRECOMPRESS_AHEAD.messages).entries()) {
      if (!this.#isReady(index)) this.#compression.request(payload);
      bytes += payload.bytes.length;
      if (bytes > PRECOMPRESS_AHEAD.bytes) return;
    }
  }

  cut(roomDigits: number): Cut {
    const starts = !this.#current;
    const spans: Span[] = [];
    let digits = '';
    while (digits.length < roomDigits && this.hasDigits) {
      if (!this.#current) {
        const payloads = bundleable(this.#waiting, (index) => this.#reader.deflate && !this.#isShared(index));
        this.#begin(encodeParcel(payloads, this.#codec, this.#reader, this.#compression), false);
      }
      const span = this.#cutSpan(roomDigits - digits.length);
      digits += span.parcel.digits.slice(span.start, span.end);
      spans.push(span);
    }
    return { digits, starts, spans };
  }

  beginShared(encoded: Encoded): void {
    this.#begin(encoded, true);
  }

  cutShared(digitCount: number): Cut {
    const span = this.#cutSpan(digitCount);
    const { parcel, start, end } = span;
    return { digits: parcel.digits.slice(start, end), starts: start === 0, spans: [span], isShared: true };
  }

  /** Whether that message begins less than about so many digits on. It may be under way, and so begin behind us. */
  reaches(payload: Payload, withinDigits: number): boolean {
    if (this.#current?.sends[0]?.payload === payload) return -this.#cutDigits < withinDigits;
    let digits = (this.#current?.digits.length ?? 0) - this.#cutDigits;
    for (const [index, send] of this.#waiting.entries()) {
      if (digits >= withinDigits || index === LOOK_AHEAD_MESSAGES) break;
      if (send.payload === payload) return true;
      digits += packedLength(COPY_OVERHEAD_BYTES + send.payload.bytes.length);
    }
    return false;
  }

  #begin({ count, contents, digits }: Encoded, isShared: boolean): void {
    this.#current = { sends: this.#waiting.splice(0, count), contents, digits, isShared, confirmedDigits: 0 };
    this.compressAhead();
  }

  #cutSpan(roomDigits: number): Span {
    const parcel = this.#current as Parcel;
    const start = this.#cutDigits;
    const end = Math.min(parcel.digits.length, start + roomDigits);
    this.#cutDigits = end % parcel.digits.length;
    if (end === parcel.digits.length) {
      this.#codec.remember(parcel.contents);
      this.#current = undefined;
    }
    return { parcel, start, end };
  }

  #abandonCurrent(): void {
    // Segments already cut still point at the parcel, and must no longer speak for these messages.
    this.#waiting.unshift(...(this.#current?.sends.splice(0) ?? []));
    this.#current = undefined;
    this.#cutDigits = 0;
  }

  #isShared(index: number): boolean {
    return this.#reader.readsPieces > 0 && this.#sharing.isPossible && isWorthSharing(this.#waiting, index);
  }

  /** All who share a message must find it ready together, whatever else they have waiting. */
  #isReady(index: number): boolean {
    const { payload, copies } = this.#waiting[index] as Send;
    if (payload.bytes.length <= LARGEST_NOT_PRECOMPRESSED_BYTES || this.#compression.resultFor(payload))
      return true;
    const isShared = this.#isShared(index);
    // In company, a message that fits a bundle does better there than on its own.
    const hasCompany = isShared ? this.#waiting[index + 1]?.copies === copies : this.#waiting.length > 1;
    return (hasCompany && payload.bytes.length <= MAX_BUNDLE_BYTES) || !(isShared || this.#reader.deflate);
  }
}
