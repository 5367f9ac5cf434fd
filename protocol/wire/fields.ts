import type { Writer } from '../observer/writer.ts';
import type { PartClass } from '../part.ts';
import { numberAt } from './digits.ts';

export const KIND = {
  padding: 0,
  dataStart: 1,
  dataMore: 2,
  ack: 3,
  hello: 4,
  greetings: 5,
  state: 6,
  beacon: 7,
  /** Its body begins with a subtype, so that it stands for a hundred more kinds: 800 to 899. */
  extended: 8,
  motion: 9,
  capabilities: 800,
  pieceStart: 811,
  pieceMore: 812,
  receipts: 813,
  places: 814,
  parity: 815,
  variableItems: 820,
  variablePiece: 821,
  variableMissing: 822,
  variableReceipts: 823,
  variableSummary: 824,
  variableAsk: 825,
  variableVotes: 826,
  motionQuery: 830,
  missed: 840,
  resume: 801,
} as const;

export const WIDTH = {
  kind: 1,
  length: 3,
  longLength: 5,
  subtype: 2,
  alias: 4,
  seqno: 7,
  id: 19,
  epoch: 5,
  version: 5,
  part: 2,
  stamp: 12,
  run: 6,
  piece: 3,
  mask: 8,
} as const;

/** A frame's count is one digit. */
export const FRAME_COUNT_MODULUS = 10;

/** In the length field: the real length follows. Only frames of over 256 digits need it. */
export const LONG = 999;

/** All that there is to know of one kind of record. Each is listed in `records.ts`. */
export interface RecordKind<Record extends { type: string }> {
  readonly type: Record['type'];
  readonly codes: readonly number[];
  /** The part that every endpoint needs for it, if there is one. */
  readonly part?: PartClass;
  /** Only for a kind with several codes. */
  codeOf?(record: Record): number;
  encode(record: Record): string;
  /** Throws if the body is malformed. */
  decode(body: Fields, code: number): Record;
  /** Tells somebody who is watching the room what it means. Throws if it makes no sense. */
  watch(record: Record, writer: Writer): void;
}

/** The longest body of a record that may take `roomDigits` in all. */
export function bodyRoom(roomDigits: number): number {
  const room = roomDigits - WIDTH.kind - WIDTH.length;
  return room < LONG ? room : Math.max(LONG - 1, room - WIDTH.longLength);
}

/** Reads fixed-width fields in turn, and throws if they run out. */
export class Fields {
  readonly #digits: string;
  #at = 0;

  constructor(digits: string) {
    this.#digits = digits;
  }

  get done(): boolean {
    return this.#at === this.#digits.length;
  }

  digits(width = this.#digits.length - this.#at): string {
    this.#skip(width);
    return this.#digits.slice(this.#at - width, this.#at);
  }

  number(width: number): number {
    this.#skip(width);
    return numberAt(this.#digits, this.#at - width, width);
  }

  /** Aliases and epochs never start with 0, so that blocks can treat them as numbers. */
  fullNumber(width: number): number {
    if (this.#digits[this.#at] === '0') throw new RangeError('leading zero');
    return this.number(width);
  }

  #skip(width: number): void {
    this.#at += width;
    if (this.#at > this.#digits.length) throw new RangeError('record cut short');
  }
}
