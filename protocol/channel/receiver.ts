import type { Compressors } from '../codec/compressors.ts';
import { measureParcel, ParcelCodec } from '../codec/parcel.ts';
import type { Payload } from '../payload.ts';
import { ReceiveWindow, type Segment } from './window.ts';

/** We read this far past a message that the application has not confirmed, so that it holds up no request. */
const READ_AHEAD_BYTES = 4 * 2 ** 20;
/** What it costs to keep even an empty message. */
const OVERHEAD_BYTES = 400;

/** The receiving half of one stream: cuts out the messages, and confirms a segment once all of its own are. */
export class Receiver {
  readonly window: ReceiveWindow;
  readonly #codec: ParcelCodec;
  /** For each segment that has been read and is still in the window, the unconfirmed messages that end in it. */
  readonly #read: Set<Payload>[] = [];
  #unconfirmedBytes = 0;
  #stream = '';
  #parcelDigits: number | undefined;

  constructor(firstSeqno: number, compressors: Compressors) {
    this.window = new ReceiveWindow(firstSeqno);
    this.#codec = new ParcelCodec(compressors);
  }

  get bufferedDigits(): number {
    return this.#stream.length + this.window.digitCount + this.#unconfirmedBytes;
  }

  /** The segment in which the latest parcel ended. */
  get lastRead(): Segment | undefined {
    return this.window.at(this.#read.length - 1);
  }

  /** The messages of the next whole parcel. Call it until there are none. Throws if the stream makes no sense. */
  takeParcel(): Payload[] | undefined {
    for (;;) {
      // The header is read once, since each look at a string that is being joined up copies all of it.
      this.#parcelDigits ??= measureParcel(this.#stream);
      if (this.#parcelDigits !== undefined && this.#stream.length >= this.#parcelDigits) break;
      this.#confirmSegments(this.#read.length);
      const segment = this.window.at(this.#read.length);
      if (!segment) return undefined;
      if (segment.starts) this.#parcelDigits = undefined;
      this.#stream = segment.starts ? segment.digits : this.#stream + segment.digits;
      this.#read.push(new Set());
    }
    if (this.#unconfirmedBytes >= READ_AHEAD_BYTES) {
      this.#confirmSegments(this.#read.length - 1);
      return undefined;
    }
    const payloads = this.#codec.read(this.#stream.slice(0, this.#parcelDigits));
    this.#stream = this.#stream.slice(this.#parcelDigits);
    this.#parcelDigits = undefined;
    for (const payload of payloads) {
      this.#read.at(-1)?.add(payload);
      this.#unconfirmedBytes += OVERHEAD_BYTES + payload.bytes.length;
    }
    return payloads;
  }

  /** Returns false if it is not one of this stream's unconfirmed messages. */
  confirm(payload: Payload): boolean {
    const isOurs = this.#read.some((unconfirmed) => unconfirmed.delete(payload));
    if (isOurs) this.#unconfirmedBytes -= OVERHEAD_BYTES + payload.bytes.length;
    return isOurs;
  }

  #confirmSegments(atMost: number): void {
    for (let count = 0; count < atMost && this.#read[0]?.size === 0; count++) {
      this.#read.shift();
      this.window.slide();
    }
  }
}
