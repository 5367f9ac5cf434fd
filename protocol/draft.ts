import { PROFILES } from './limits.ts';
import { FRAME_HEADER_DIGITS, openWrapping } from './wire/frame.ts';
import { encodeRecord, type FrameRecord, READS } from './wire/records.ts';

/** A project in blocks skips longer frames, since checking their CRC would freeze it. */
const BLOCKS_CAPACITY = openWrapping.capacity(PROFILES.scratch.valueDigits) - FRAME_HEADER_DIGITS;

/** The records of one frame, as they are being gathered. `reads` is what a record's addressee can read. */
export class Draft {
  readonly records: FrameRecord[] = [];
  /** When the frame will be complete in the cloud. */
  readonly atMs: number;
  /** The room that an empty draft has. */
  readonly capacity: number;
  digits = '';
  /** Set when something had to be left for a later frame. */
  overflowed = false;
  #limit: number;

  constructor(capacity: number, atMs: number) {
    this.capacity = capacity;
    this.#limit = capacity;
    this.atMs = atMs;
  }

  room(reads?: number): number {
    return this.#limitFor(reads) - this.digits.length;
  }

  /** Adds all of the records or none. */
  add(records: FrameRecord[], reads?: number): boolean {
    const digits = records.map(encodeRecord).join('');
    const limit = this.#limitFor(reads);
    if (this.digits.length + digits.length > limit) {
      this.overflowed = true;
      return false;
    }
    this.#limit = limit;
    this.digits += digits;
    this.records.push(...records);
    return true;
  }

  #limitFor(reads: number | undefined): number {
    return reads === READS.asciiText ? Math.min(this.#limit, BLOCKS_CAPACITY) : this.#limit;
  }
}

/** Something with records to write. */
export interface Source {
  wantsWrite(nowMs: number): boolean;
  fill(draft: Draft): void;
  /** Adds what is not worth a write of its own. */
  fillSpareRoom?(draft: Draft): void;
}
