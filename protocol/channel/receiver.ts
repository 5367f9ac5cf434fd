import type { Compressors } from '../codec/compressors.ts';
import { measureParcel, ParcelCodec } from '../codec/parcel.ts';
import type { Message } from '../message.ts';
import { crcOf, distance } from '../wire/digits.ts';
import type { AckRecord, DataRecord } from '../wire/records.ts';
import { SEQNO_MODULUS, WINDOW_DIGITS, WINDOW_SEGMENTS } from './window.ts';

/** The receiving half of one pairing: puts segments in order, drops repeats, and cuts out the messages. */
export class Receiver {
  readonly #codec: ParcelCodec;
  readonly #held = new Map<number, DataRecord>();
  #heldDigits = 0;
  #next: number;
  #crc = 0;
  #stream = '';
  /** The segment whose digits are in the stream. It is confirmed once its messages have all been taken. */
  #reading: DataRecord | undefined;
  #parcelDigits: number | undefined;

  constructor(firstSeqno: number, compressors: Compressors) {
    this.#next = firstSeqno;
    this.#codec = new ParcelCodec(compressors);
  }

  get bufferedDigits(): number {
    return this.#stream.length + this.#heldDigits;
  }

  /** Returns false if the segment cannot belong to this pairing. */
  handleData(segment: DataRecord): boolean {
    const ahead = distance(this.#next, segment.seqno, SEQNO_MODULUS);
    if (Math.abs(ahead) > WINDOW_SEGMENTS) return false;
    const hasRoom = ahead === 0 || this.#heldDigits < 2 * WINDOW_DIGITS;
    if (hasRoom && !this.isDuplicate(segment.seqno)) {
      this.#held.set(segment.seqno, segment);
      this.#heldDigits += segment.digits.length;
    }
    return true;
  }

  isDuplicate(seqno: number): boolean {
    return distance(this.#next, seqno, SEQNO_MODULUS) < 0 || this.#held.has(seqno);
  }

  /** The messages of the next whole parcel. Throws if the stream makes no sense. */
  takeParcel(): Message[] | undefined {
    for (;;) {
      // The header is read once, since each look at a string that is being joined up copies all of it.
      this.#parcelDigits ??= measureParcel(this.#stream);
      if (this.#parcelDigits !== undefined && this.#stream.length >= this.#parcelDigits) break;
      this.#confirmRead();
      const segment = this.#held.get(this.#next);
      if (!segment) return undefined;
      if (segment.starts) this.#parcelDigits = undefined;
      this.#stream = segment.starts ? segment.digits : this.#stream + segment.digits;
      this.#reading = segment;
    }
    const messages = this.#codec.read(this.#stream.slice(0, this.#parcelDigits));
    this.#stream = this.#stream.slice(this.#parcelDigits);
    this.#parcelDigits = undefined;
    return messages;
  }

  #confirmRead(): void {
    const segment = this.#reading;
    if (!segment) return;
    this.#held.delete(segment.seqno);
    this.#heldDigits -= segment.digits.length;
    this.#crc = crcOf(segment.digits, this.#crc);
    this.#next = (this.#next + 1) % SEQNO_MODULUS;
    this.#reading = undefined;
  }

  acknowledgement(to: number): AckRecord {
    const octal: number[] = [];
    for (const seqno of this.#held.keys()) {
      const bit = distance(this.#next, seqno, SEQNO_MODULUS) - 1;
      const at = Math.floor(bit / 3);
      if (bit >= 0) octal[at] = (octal[at] ?? 0) | (1 << (bit % 3));
    }
    const held = Array.from(octal, (digit) => digit ?? 0).join('');
    return { type: 'ack', to, next: this.#next, crc: this.#crc, held };
  }
}
