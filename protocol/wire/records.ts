import { decodeText, encodeText } from '../codec/text.ts';
import { NAME_PATTERN } from '../limits.ts';
import { fromUtf8, toUtf8 } from '../message.ts';
import { CRC_DIGITS, numberAt, pad } from './digits.ts';

export const KIND = {
  padding: 0,
  dataStart: 1,
  dataMore: 2,
  ack: 3,
  hello: 4,
  greetings: 5,
  state: 6,
  beacon: 7,
} as const;

export const WIDTH = {
  kind: 1,
  length: 3,
  longLength: 5,
  alias: 4,
  seqno: 7,
  id: 19,
  epoch: 5,
  version: 5,
  part: 2,
  stamp: 12,
} as const;

/** In the length field: the real length follows. Only frames of over 256 digits need it. */
const LONG = 999;

export const PURPOSE = { hello: 0, rollCall: 1, goodbye: 2 } as const;

/** What a peer can read. Each level includes those before it. */
export const READS = { asciiText: 0, deflate: 1, brotli: 2 } as const;

/** The size digit of a hello stands for this many bytes, doubled that many times. */
export const SMALLEST_LIMIT_BYTES = 2048;

export interface Identity {
  id: string;
  name: string;
  reads: number;
  limitBytes: number;
}

export interface Greeting {
  to: number;
  /** The sender's epoch for this pairing. */
  mine: number;
  /** The addressee's, as far as the sender knows it, or 0. */
  yours: number;
  asks: boolean;
}

export type DataRecord = { type: 'data'; to: number; seqno: number; starts: boolean; digits: string };
/** `held` has an octal digit for every three segments after `next`, lowest bit first. */
export type AckRecord = { type: 'ack'; to: number; next: number; crc: number; held: string };
export type HelloRecord = { type: 'hello'; purpose: number; epoch: number } & Identity;
export type GreetingsRecord = { type: 'greetings'; greetings: Greeting[] };
export type StateRecord = { type: 'state'; version: number; part: number; parts: number; digits: string };
export type BeaconRecord = { type: 'beacon'; writtenAtMs: number; digits: string };
export type FrameRecord = DataRecord | AckRecord | HelloRecord | GreetingsRecord | StateRecord | BeaconRecord;

const RECORD_HEADER_DIGITS = WIDTH.kind + WIDTH.length;
export const DATA_HEADER_DIGITS = WIDTH.alias + WIDTH.seqno;
export const STATE_HEADER_DIGITS = WIDTH.version + 2 * WIDTH.part;
export const GREETING_DIGITS = WIDTH.alias + 2 * WIDTH.epoch + 1;

/** The longest body of a record that may take `roomDigits` in all. */
export function bodyRoom(roomDigits: number): number {
  const room = roomDigits - RECORD_HEADER_DIGITS;
  return room < LONG ? room : Math.max(LONG - 1, room - WIDTH.longLength);
}

export function encodeRecord(record: FrameRecord): string {
  const kind = record.type === 'data' ? KIND[record.starts ? 'dataStart' : 'dataMore'] : KIND[record.type];
  const body = encodeBody(record);
  const length =
    body.length < LONG ? pad(body.length, WIDTH.length) : LONG + pad(body.length, WIDTH.longLength);
  return kind + length + body;
}

function encodeBody(record: FrameRecord): string {
  switch (record.type) {
    case 'data':
      return record.to + pad(record.seqno, WIDTH.seqno) + record.digits;
    case 'ack':
      return record.to + pad(record.next, WIDTH.seqno) + pad(record.crc, CRC_DIGITS) + record.held;
    case 'hello': {
      const size = Math.log2(record.limitBytes / SMALLEST_LIMIT_BYTES);
      const name = encodeText(toUtf8(record.name));
      return `${record.purpose}${record.id}${record.epoch}${record.reads}${size}${name}`;
    }
    case 'greetings':
      return record.greetings
        .map(({ to, mine, yours, asks }) => `${to}${mine}${pad(yours, WIDTH.epoch)}${Number(asks)}`)
        .join('');
    case 'state': {
      const { version, part, parts, digits } = record;
      return pad(version, WIDTH.version) + pad(part, WIDTH.part) + pad(parts, WIDTH.part) + digits;
    }
    case 'beacon':
      return pad(record.writtenAtMs, WIDTH.stamp) + record.digits;
  }
}

class Fields {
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

/** Skips kinds that it does not know, and throws on anything malformed. */
export function decodeRecords(digits: string): FrameRecord[] {
  const records: FrameRecord[] = [];
  for (const fields = new Fields(digits); !fields.done; ) {
    const kind = fields.number(WIDTH.kind);
    if (kind === KIND.padding) break;
    const length = fields.number(WIDTH.length);
    const body = fields.digits(length === LONG ? fields.number(WIDTH.longLength) : length);
    const record = decodeBody(kind, new Fields(body));
    if (record) records.push(record);
  }
  return records;
}

function decodeBody(kind: number, body: Fields): FrameRecord | undefined {
  switch (kind) {
    case KIND.dataStart:
    case KIND.dataMore:
      return {
        type: 'data',
        starts: kind === KIND.dataStart,
        to: body.fullNumber(WIDTH.alias),
        seqno: body.number(WIDTH.seqno),
        digits: body.digits(),
      };
    case KIND.ack:
      return {
        type: 'ack',
        to: body.fullNumber(WIDTH.alias),
        next: body.number(WIDTH.seqno),
        crc: body.number(CRC_DIGITS),
        held: body.digits(),
      };
    case KIND.hello:
      return decodeHello(body);
    case KIND.greetings:
      return decodeGreetings(body);
    case KIND.state:
      return {
        type: 'state',
        version: body.number(WIDTH.version),
        part: body.number(WIDTH.part),
        parts: body.number(WIDTH.part),
        digits: body.digits(),
      };
    case KIND.beacon:
      return { type: 'beacon', writtenAtMs: body.number(WIDTH.stamp), digits: body.digits() };
    default:
      return undefined;
  }
}

function decodeHello(body: Fields): HelloRecord {
  const hello: HelloRecord = {
    type: 'hello',
    purpose: body.number(1),
    id: body.digits(WIDTH.id),
    epoch: body.fullNumber(WIDTH.epoch),
    reads: body.number(1),
    limitBytes: SMALLEST_LIMIT_BYTES * 2 ** body.number(1),
    name: fromUtf8(decodeText(body.digits())),
  };
  if (!NAME_PATTERN.test(hello.name)) throw new RangeError('not a name');
  return hello;
}

function decodeGreetings(body: Fields): GreetingsRecord {
  const greetings: Greeting[] = [];
  while (!body.done) {
    greetings.push({
      to: body.fullNumber(WIDTH.alias),
      mine: body.fullNumber(WIDTH.epoch),
      yours: body.number(WIDTH.epoch),
      asks: body.number(1) === 1,
    });
  }
  return { type: 'greetings', greetings };
}
