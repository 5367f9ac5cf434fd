import type { Capabilities } from './wire/capabilities.ts';
import type { FrameRecord } from './wire/records.ts';

/** Handed in, since the list of record kinds imports the parts, and they import this file. */
export interface Framing {
  /** The room in a frame for a reader who takes only short ones. */
  readonly shortCapacity: number;
  encode(record: FrameRecord): string;
}

/** Whoever must be able to read a record. */
export type Reader = Pick<Capabilities, 'longFrames' | 'lanes'>;

/** For a record that all of these must read. */
export function weakestOf(readers: readonly Reader[]): Reader {
  return {
    longFrames: readers.every(({ longFrames }) => longFrames),
    lanes: Math.min(...readers.map(({ lanes }) => lanes)),
  };
}

/** Records for everyone that span several frames, and are of use only all together. */
export interface Series {
  type: string;
  startsHere: boolean;
}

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
  /** Set when something had to be left because its reader is out of reach. */
  hasPutOff = false;
  /** Whom its records are for, which decides its lane. */
  readonly readers: Reader[] = [];
  readonly typesForEveryone: string[] = [];
  series: Series | undefined;
  readonly #framing: Framing;
  #limit: number;
  /** Unset once only spare room is left. */
  #reaches: ((reader: Reader) => boolean) | undefined;

  constructor(framing: Framing, capacity: number, atMs: number, reaches = (_reader: Reader) => true) {
    this.#framing = framing;
    this.#reaches = reaches;
    this.capacity = capacity;
    this.#limit = capacity;
    this.atMs = atMs;
  }

  /** In a crowd, only some frames can go in the lanes that such a peer reads. Ask only if there is something for it. */
  reaches(reader: Reader | undefined): boolean {
    const isInReach = !reader || (this.#reaches?.(reader) ?? true);
    this.hasPutOff ||= !isInReach;
    return isInReach;
  }

  /** What is added from now on is not worth a change of lane. */
  beginSpareRoom(): void {
    this.#reaches = undefined;
  }

  room(reader?: Reader): number {
    if (!this.reaches(reader)) return 0;
    return this.#limitFor(reader) - this.digits.length;
  }

  lengthOf(records: FrameRecord[]): number {
    return records.map(this.#framing.encode).join('').length;
  }

  /** Adds all of the records or none. With no reader they are for everyone, but may miss those who read few lanes. */
  add(records: FrameRecord[], reader?: Reader): boolean {
    const digits = records.map(this.#framing.encode).join('');
    if (!this.reaches(reader) || digits.length > this.room(reader)) {
      this.overflowed = true;
      return false;
    }
    this.#limit = this.#limitFor(reader);
    this.digits += digits;
    this.records.push(...records);
    if (this.#reaches && reader) this.readers.push(reader);
    else if (this.#reaches) this.typesForEveryone.push(...records.map(({ type }) => type));
    return true;
  }

  /** Lets projects in blocks read this frame, without deciding its lane. Returns false if it is too long already. */
  keepShort(): boolean {
    if (this.digits.length > this.#framing.shortCapacity) return false;
    this.#limit = Math.min(this.#limit, this.#framing.shortCapacity);
    return true;
  }

  #limitFor(reader: Reader | undefined): number {
    return reader?.longFrames === false ? Math.min(this.#limit, this.#framing.shortCapacity) : this.#limit;
  }
}
