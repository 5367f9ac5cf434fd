import { READS, WIDTH } from '../wire/records.ts';

export const SEQNO_MODULUS = 10 ** WIDTH.seqno;

/** Keeps a link with a 10 s round trip full. */
export const WINDOW_SEGMENTS = 128;
/** Bounds memory where a segment may hold 100,000 digits. */
export const WINDOW_DIGITS = 1_600_000;
/** A project in blocks may take segments only in order, so all that follow a lost one are wasted. */
const BLOCKS_WINDOW_SEGMENTS = 4;

/** The modulus times the golden ratio, which keeps the results for nearby sums furthest apart. */
export const PAIRING_STRIDE = 6_180_339;

export function windowFor(reads: number): number {
  return reads === READS.asciiText ? BLOCKS_WINDOW_SEGMENTS : WINDOW_SEGMENTS;
}

/** Each pairing numbers its segments from a different place, so another pairing's fall outside its window. */
export function firstSeqno(oneEpoch: number, otherEpoch: number): number {
  return ((oneEpoch + otherEpoch) * PAIRING_STRIDE) % SEQNO_MODULUS;
}
