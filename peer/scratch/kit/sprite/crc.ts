import { crcOf } from '../../../../protocol/wire/digits.ts';
import {
  below,
  define,
  floor,
  join,
  type List,
  letter,
  list,
  mod,
  over,
  plus,
  type Reporter,
  repeat,
  times,
  until,
  type Value,
  variable,
} from '../language/index.ts';
import { digitsAt, i } from './digits.ts';

/*
 * Blocks have no XOR, so each bit of the CRC is kept as a digit in base 9, where XOR is addition and only
 * odd or even matters. A digit gathers at most eight ones before it is looked up, so nothing carries.
 * The low halves of the four bytes fit one number, and the high halves another.
 */
const BASE = 9;
const HALF_BYTE = BASE ** 4;
const ALL_ONES = 2 ** 32 - 1;
const ZERO = '0';
/** The first digits of a round are added straight to the CRC so far, one to each of its bytes. */
const LEADING_DIGITS = 4;
/** The round then adds up an entry for each of those bytes, and one for each of these pairs of digits. */
const PAIRS = 3;
const ROUND_DIGITS = LEADING_DIGITS + 2 * PAIRS;

const range = (from: number, end: number): number[] => Array.from({ length: end - from }, (_, n) => from + n);
const BYTES = range(0, 4);
const spreadBits = (bits: number): number => Number.parseInt(bits.toString(2), BASE);
const oddDigits = (sum: number): number =>
  [...sum.toString(BASE)].reduce((bits, digit) => 2 * bits + (Number(digit) % 2), 0);

/** The CRC's register, which is its complement, once these digits have passed through it. */
const register = (start: number, digits: string): number => ~crcOf(digits, ~start);
const zeros = (count: number): string => ZERO.repeat(count);
/** What the register and the digits add to that of a round of zeros. */
const beyondZeros = (start: number, digits: string): number =>
  register(start, digits) ^ register(0, zeros(ROUND_DIGITS));

/** Item 213 is for the digits 13 as the second pair. The first pair also stands for the round of zeros. */
const pairEntries = range(1, 100 * (PAIRS + 1)).map((item) => {
  const pair = Math.floor(item / 100);
  if (pair === 0) return 0;
  const digits = (zeros(LEADING_DIGITS + 2 * (pair - 1)) + String(item).slice(1)).padEnd(ROUND_DIGITS, ZERO);
  return pair === 1 ? register(0, digits) : beyondZeros(0, digits);
});
const byteEntries = BYTES.flatMap((byte) =>
  range(0, 256).map((value) => beyondZeros(value << (8 * byte), zeros(ROUND_DIGITS))),
);
const digitEntries = range(0, 256).map((value) => register(value, ZERO));
const FIRST_BYTE_ITEM = pairEntries.length + 1;
const FIRST_DIGIT_ITEM = FIRST_BYTE_ITEM + byteEntries.length;

function table(shift: number): number[] {
  return [...pairEntries, ...byteEntries, ...digitEntries].map((entry) =>
    BYTES.map((byte) => spreadBits((entry >>> (8 * byte + shift)) & 15)).reduceRight(
      (sum, half) => sum * HALF_BYTE + half,
    ),
  );
}

// Item 0 of a list counts as 0, which is the right entry for these three.
const spread = list('crc spread', 'sprite', range(1, 16).map(spreadBits));
const spreadPairs = list(
  'crc spread pairs',
  'sprite',
  range(1, 100).map((pair) => spreadBits(Math.floor(pair / 10)) + HALF_BYTE * spreadBits(pair % 10)),
);
const gather = list('crc gather', 'sprite', range(1, HALF_BYTE).map(oddDigits));
const lowTable = list('crc low table', 'sprite', table(0));
const highTable = list('crc high table', 'sprite', table(4));

export const crc = variable('_crc');
export const digitsChecked = variable('digits checked');
const low = variable('crc low');
const high = variable('crc high');
const step = variable('crc step');
const byteItems = BYTES.map((byte) => variable(`crc byte ${byte + 1}`));
const pairItems = range(0, PAIRS).map((pair) => variable(`crc pair ${pair + 1}`));

/** Scratch rounds a list's index down. */
function halfOf(sum: Value, byte: number): Reporter {
  const shifted = byte === 0 ? sum : over(sum, HALF_BYTE ** byte);
  return gather.item(byte === BYTES.length - 1 ? shifted : mod(shifted, HALF_BYTE));
}
const byteOf = (byte: number, lowSum: Value = low): Reporter =>
  plus(halfOf(lowSum, byte), times(16, halfOf(high, byte)));
const sumOf = (entries: List): Reporter =>
  [...byteItems, ...pairItems]
    .map((item): Reporter => entries.item(item))
    .reduce((sum, one) => plus(sum, one));

export const computeCrc = define(
  'crc of (count) digits of (digits) after (earlier crc)',
  'A CRC is a fingerprint of some digits. If even one gets damaged, the fingerprint no longer matches.\nThis is CRC-32. It needs XOR, which Scratch lacks, so it spreads bits out in base 9, adds them, and looks up which sums are odd. For speed, all but the first few digits go in ten at a time.',
  (count, digits, earlier) => {
    digitsChecked.change(count);
    crc.set(earlier);
    for (const half of [low, high]) half.set(spreadBits(2 ** 16 - 1));
    step.set(1);
    until(below(crc, 1), () => {
      low.change(times(step, spread.item(mod(crc, 16))));
      high.change(times(step, spread.item(mod(over(crc, 16), 16))));
      crc.set(floor(over(crc, 256)));
      step.set(times(step, HALF_BYTE));
    });
    i.set(1);
    repeat(mod(count, ROUND_DIGITS), () => {
      step.set(plus(FIRST_DIGIT_ITEM, byteOf(0, plus(low, spread.item(letter(i, digits))))));
      low.set(plus(floor(over(low, HALF_BYTE)), lowTable.item(step)));
      high.set(plus(floor(over(high, HALF_BYTE)), highTable.item(step)));
      i.change(1);
    });
    repeat(floor(over(count, ROUND_DIGITS)), () => {
      const leadingPair = (offset: number): Reporter => spreadPairs.item(digitsAt(digits, i, 2, offset));
      low.change(plus(leadingPair(0), times(HALF_BYTE ** 2, leadingPair(2))));
      byteItems.forEach((item, byte) => {
        item.set(plus(FIRST_BYTE_ITEM + 256 * byte, byteOf(byte)));
      });
      pairItems.forEach((item, pair) => {
        item.set(join(pair + 1, digitsAt(digits, i, 2, LEADING_DIGITS + 2 * pair)));
      });
      low.set(sumOf(lowTable));
      high.set(sumOf(highTable));
      i.change(ROUND_DIGITS);
    });
    crc.set(ALL_ONES);
    for (const byte of BYTES) crc.change(times(-(256 ** byte), byteOf(byte)));
  },
);
