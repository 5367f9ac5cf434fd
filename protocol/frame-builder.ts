import { PROFILES } from './limits.ts';
import type { Capabilities } from './wire/capabilities.ts';
import { FRAME_HEADER_DIGITS, openWrapping } from './wire/frame.ts';
import { encodeRecord, type FrameRecord } from './wire/records.ts';

const SHORT_FRAME_CAPACITY = openWrapping.capacity(PROFILES.scratch.valueDigits) - FRAME_HEADER_DIGITS;

/** Whoever must be able to read a record. */
export type Reader = Pick<Capabilities, 'longFrames'>;

/** Gathers the records of one frame. */
export class FrameBuilder {
  readonly records: FrameRecord[] = [];
  /** When the frame will be complete in the cloud. */
  readonly atMs: number;
  /** The room that an empty frame has. */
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

  room(reader?: Reader): number {
    return this.#limitFor(reader) - this.digits.length;
  }

  /** Adds all of the records or none. */
  add(records: FrameRecord[], reader?: Reader): boolean {
    const digits = records.map(encodeRecord).join('');
    if (digits.length > this.room(reader)) {
      this.overflowed = true;
      return false;
    }
    this.#limit = this.#limitFor(reader);
    this.digits += digits;
    this.records.push(...records);
    return true;
  }

  #limitFor(reader: Reader | undefined): number {
    return reader?.longFrames === false ? Math.min(this.#limit, SHORT_FRAME_CAPACITY) : this.#limit;
  }
}
