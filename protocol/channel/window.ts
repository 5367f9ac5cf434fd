import { crcOf, distance, hasBit, toOctalMask } from '../wire/digits.ts';
import { WIDTH } from '../wire/fields.ts';

export const SEQNO_MODULUS = 10 ** WIDTH.seqno;
export const DATA_HEADER_DIGITS = WIDTH.alias + WIDTH.seqno;

/** Keeps a link with a 10 s round trip full. */
export const WINDOW_SEGMENTS = 128;
/** Bounds memory where a segment may hold 100,000 digits. */
export const WINDOW_DIGITS = 1_600_000;

/** The modulus times the golden ratio, which keeps the results for nearby sums furthest apart. */
export const PAIRING_STRIDE = 6_180_339;

/** Each pairing numbers its segments from a different place, so another pairing's fall outside its window. */
export function firstSeqno(oneEpoch: number, otherEpoch: number): number {
  return ((oneEpoch + otherEpoch) * PAIRING_STRIDE) % SEQNO_MODULUS;
}

export const ahead = (from: number, to: number): number => distance(from, to, SEQNO_MODULUS);

export interface Segment {
  readonly seqno: number;
  /** It begins a parcel, which tells the reader to drop any that is unfinished. */
  readonly starts: boolean;
  readonly digits: string;
  /** It came as a piece, written once for several. */
  readonly isShared?: boolean;
}

type Contents = Pick<Segment, 'digits' | 'isShared'>;

/** Pieces are left out, or a writer in blocks would have to work out a CRC for each of their readers. */
const runningCrc = ({ digits, isShared }: Contents, before: number): number =>
  isShared ? before : crcOf(digits, before);

export interface Acknowledgement {
  /** The first segment that is not confirmed. */
  next: number;
  /** The running CRC of all the segments before it. */
  crc: number;
  /** An octal digit for every three segments after `next`, lowest bit first. */
  held: string;
}

/** The numbered segments of a stream that are not confirmed yet. It does not know who reads them. */
export class SendWindow<Item extends Contents> {
  /** Each one's `crc` is the running CRC of the stream, up to its own end. */
  readonly segments: (Item & { seqno: number; crc: number })[] = [];
  digitCount = 0;
  #first: number;
  #crcBefore = 0;

  constructor(firstSeqno: number) {
    this.#first = firstSeqno;
  }

  get nextSeqno(): number {
    return (this.#first + this.segments.length) % SEQNO_MODULUS;
  }

  /** What the running CRC is before that segment, if it is in the window or next. */
  crcBefore(seqno: number): number | undefined {
    const count = ahead(this.#first, seqno);
    return count === 0 ? this.#crcBefore : this.segments[count - 1]?.crc;
  }

  push(item: Item): Item & { seqno: number; crc: number } {
    const crc = runningCrc(item, this.segments.at(-1)?.crc ?? this.#crcBefore);
    const segment = Object.assign(item, { seqno: this.nextSeqno, crc });
    this.segments.push(segment);
    this.digitCount += item.digits.length;
    return segment;
  }

  /** How many segments it confirms, and which later ones it holds. Nothing if it is old, or of another stream. */
  match({ next, crc, held }: Acknowledgement): { count: number; held: Item[] } | undefined {
    const count = ahead(this.#first, next);
    if (crc !== this.crcBefore(next)) return undefined;
    const isHeld = (_: Item, bit: number): boolean => hasBit(held, bit);
    return { count, held: this.segments.slice(count + 1, count + 1 + 3 * held.length).filter(isHeld) };
  }

  /** Removes the first segments, and returns them. */
  slide(count: number): Item[] {
    const confirmed = this.segments.splice(0, count);
    this.#first = (this.#first + count) % SEQNO_MODULUS;
    this.#crcBefore = confirmed.at(-1)?.crc ?? this.#crcBefore;
    for (const { digits } of confirmed) this.digitCount -= digits.length;
    return confirmed;
  }
}

/** The segments of a stream that have come and are not confirmed yet: in order, and with no repeats. */
export class ReceiveWindow {
  /** The first segment that is not confirmed. */
  next: number;
  digitCount = 0;
  readonly #held = new Map<number, Segment>();
  #crc = 0;

  constructor(firstSeqno: number) {
    this.next = firstSeqno;
  }

  get holdsLater(): boolean {
    return this.#held.size > Number(this.#held.has(this.next));
  }

  /** Returns false if the segment cannot belong to this stream. */
  add(segment: Segment): boolean {
    const gap = ahead(this.next, segment.seqno);
    if (Math.abs(gap) > WINDOW_SEGMENTS) return false;
    if ((gap === 0 || this.digitCount < 2 * WINDOW_DIGITS) && !this.isDuplicate(segment.seqno)) {
      this.#held.set(segment.seqno, segment);
      this.digitCount += segment.digits.length;
    }
    return true;
  }

  isDuplicate(seqno: number): boolean {
    return ahead(this.next, seqno) < 0 || this.#held.has(seqno);
  }

  /** The segment that many places after `next`, if it has come. */
  at(offset: number): Segment | undefined {
    return this.#held.get((this.next + offset) % SEQNO_MODULUS);
  }

  /** Confirms the first segment. */
  slide(): void {
    const segment = this.at(0) as Segment;
    this.#held.delete(this.next);
    this.digitCount -= segment.digits.length;
    this.#crc = runningCrc(segment, this.#crc);
    this.next = (this.next + 1) % SEQNO_MODULUS;
  }

  acknowledgement(): Acknowledgement {
    const bits = Array.from(this.#held.keys(), (seqno) => ahead(this.next, seqno) - 1);
    return { next: this.next, crc: this.#crc, held: toOctalMask(bits.filter((bit) => bit >= 0)) };
  }
}
