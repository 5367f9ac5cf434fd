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
import type { Outgoing, Reporter } from '../events.ts';
import type { Message } from '../message.ts';
import { READS } from '../wire/records.ts';

/** A message this small takes one write at most, so nothing is gained by waiting for a slow compressor. */
const LARGEST_NOT_PRECOMPRESSED_BYTES = 110;
/** Enough to fill the longest frame, yet a long queue cannot hog the compressor. */
const PRECOMPRESS_AHEAD = { messages: 256, bytes: 512 * 1024 };

/** One message, or a bundle of them, as digits. */
export interface Parcel {
  readonly outgoings: Outgoing[];
  readonly contents: Message;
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
  /** It begins a parcel, which tells the reader to drop any that is unfinished. */
  readonly starts: boolean;
  readonly spans: Span[];
}

/** The messages waiting for one recipient, and their passage into a stream of digits. */
export class Outbox {
  readonly #reads: number;
  readonly #compressors: Compressors;
  readonly #reporter: Reporter;
  #codec: ParcelCodec;
  #waiting: Outgoing[] = [];
  #current: Parcel | undefined;
  #cutDigits = 0;
  readonly #precompressing = new WeakSet<Message>();

  constructor(reads: number, compressors: Compressors, reporter: Reporter) {
    this.#reads = reads;
    this.#compressors = compressors;
    this.#reporter = reporter;
    this.#codec = new ParcelCodec(compressors);
  }

  get isEmpty(): boolean {
    return !this.#current && this.#waiting.length === 0;
  }

  get hasDigits(): boolean {
    const next = this.#waiting[0];
    return this.#current !== undefined || (next !== undefined && this.#isReady(next.message));
  }

  push(outgoing: Outgoing): void {
    this.#waiting.push(outgoing);
    this.#prepareNext();
  }

  /** Takes a message back. It cannot have arrived unless its last digit has been cut. */
  withdraw(outgoing: Outgoing): Delivery {
    if (this.#current?.outgoings.includes(outgoing)) this.#abandonCurrent();
    const index = this.#waiting.indexOf(outgoing);
    if (index < 0) return 'unknown';
    this.#waiting.splice(index, 1);
    this.#prepareNext();
    return 'not-sent';
  }

  /** Takes back all that cannot have arrived. */
  withdrawAll(): Outgoing[] {
    this.#abandonCurrent();
    return this.#waiting.splice(0);
  }

  /** For a new pairing, which remembers nothing of the old stream. */
  restart(): void {
    this.#abandonCurrent();
    this.#codec = new ParcelCodec(this.#compressors);
    this.#prepareNext();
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
    this.#waiting.unshift(...(this.#current?.outgoings.splice(0) ?? []));
    this.#current = undefined;
    this.#cutDigits = 0;
  }

  #nextParcel(): Parcel {
    const run = this.#smallRun();
    const bundled = run.length > 1 ? this.#bundleIfShorter(run) : undefined;
    const encoding = bundled ?? this.#codec.choose((this.#waiting[0] as Outgoing).message, this.#reads);
    const outgoings = this.#waiting.splice(0, bundled ? run.length : 1);
    this.#prepareNext();
    return { outgoings, contents: encoding.message, digits: writeParcel(encoding), confirmedDigits: 0 };
  }

  /** As many messages from the front of the queue as one bundle could hold. */
  #smallRun(): Message[] {
    const run: Message[] = [];
    if (this.#reads < READS.deflate) return run;
    let bytes = 0;
    for (const { message } of this.#waiting) {
      bytes += BUNDLE_ENTRY_BYTES + message.bytes.length;
      if (bytes > MAX_BUNDLE_BYTES || run.length === MAX_BUNDLE_MESSAGES) break;
      run.push(message);
    }
    return run;
  }

  #bundleIfShorter(run: Message[]): Encoding | undefined {
    const together = this.#codec.choose(bundle(run), this.#reads);
    const apartDigits = run.reduce((sum, message) => sum + parcelLength(plainEncoding(message)), 0);
    return parcelLength(together) < apartDigits ? together : undefined;
  }

  #isReady({ bytes, precompressed }: Message): boolean {
    // In company, a message that fits a bundle does better there than on its own.
    const largestBytes = this.#waiting.length > 1 ? MAX_BUNDLE_BYTES : LARGEST_NOT_PRECOMPRESSED_BYTES;
    return bytes.length <= largestBytes || this.#reads < READS.deflate || precompressed !== undefined;
  }

  #prepareNext(): void {
    let bytes = 0;
    for (const outgoing of this.#waiting.slice(0, PRECOMPRESS_AHEAD.messages)) {
      const { message } = outgoing;
      if (!this.#isReady(message) && !this.#precompressing.has(message)) {
        this.#precompressing.add(message);
        this.#reporter.emit({ type: 'precompress', outgoing });
      }
      bytes += message.bytes.length;
      if (bytes > PRECOMPRESS_AHEAD.bytes) return;
    }
  }
}
