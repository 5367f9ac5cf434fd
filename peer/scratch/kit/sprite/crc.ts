import { crcOf } from '../../../../protocol/wire/digits.ts';
import {
  define,
  floor,
  letter,
  list,
  minus,
  mod,
  over,
  plus,
  repeat,
  times,
  type Value,
  variable,
} from '../language/index.ts';
import { i } from './digits.ts';

/*
 * Blocks have no XOR, so each bit of the CRC is kept as a digit in base 6, where XOR is addition and only
 * odd or even matters. A digit gathers at most five ones before it is shifted out, so nothing carries.
 * The low halves of the four bytes fit one number, and the high halves another.
 */
const BASE = 6;
const HALF_BYTE = BASE ** 4;
const ALL_ONES = 2 ** 32 - 1;
const ASCII_ZERO = 0x30;

const range = (from: number, end: number): number[] => Array.from({ length: end - from }, (_, n) => from + n);
const spreadBits = (bits: number): number => Number.parseInt(bits.toString(2), BASE);
const oddDigits = (sum: number): number =>
  [...sum.toString(BASE)].reduce((bits, digit) => 2 * bits + (Number(digit) % 2), 0);

/** The usual table of CRC-32, with the upper half of each digit's character already folded in. */
function table(shift: number): number[] {
  return range(0, 256).map((index) => {
    const entry = ~crcOf(String.fromCharCode(index ^ ASCII_ZERO), ALL_ONES);
    const halves = range(0, 4).map((byte) => spreadBits((entry >>> (8 * byte + shift)) & 15));
    return halves.reduceRight((sum, half) => sum * HALF_BYTE + half);
  });
}

// Item 0 of a list counts as 0, which is the right entry for these two.
const spread = list('crc spread', 'sprite', range(1, 16).map(spreadBits));
const gather = list('crc gather', 'sprite', range(1, HALF_BYTE).map(oddDigits));
const lowTable = list('crc low table', 'sprite', table(0));
const highTable = list('crc high table', 'sprite', table(4));

export const crc = variable('crc');
export const digitsChecked = variable('digits checked');
const low = variable('crc low');
const high = variable('crc high');
const step = variable('crc step');

const byteOf = (lowSum: Value) =>
  plus(gather.item(mod(lowSum, HALF_BYTE)), times(16, gather.item(mod(high, HALF_BYTE))));
const shifted = (sum: Value) => floor(over(sum, HALF_BYTE));

export const computeCrc = define(
  'crc of (count) digits of (digits) after (earlier crc)',
  'A CRC is a fingerprint of some digits. If even one gets damaged, the fingerprint no longer matches.\nThis is CRC-32. It needs XOR, which Scratch lacks, so it spreads bits out in base 6, adds them, and looks up which sums are odd.',
  (count, digits, earlier) => {
    digitsChecked.change(count);
    crc.set(minus(ALL_ONES, earlier));
    low.set(0);
    high.set(0);
    step.set(1);
    repeat(4, () => {
      low.change(times(step, spread.item(mod(crc, 16))));
      high.change(times(step, spread.item(mod(floor(over(crc, 16)), 16))));
      crc.set(floor(over(crc, 256)));
      step.set(times(step, HALF_BYTE));
    });
    i.set(0);
    repeat(count, () => {
      i.change(1);
      step.set(plus(1, byteOf(plus(low, spread.item(letter(i, digits))))));
      low.set(plus(shifted(low), lowTable.item(step)));
      high.set(plus(shifted(high), highTable.item(step)));
    });
    crc.set(ALL_ONES);
    step.set(-1);
    repeat(4, () => {
      crc.change(times(step, byteOf(low)));
      low.set(shifted(low));
      high.set(shifted(high));
      step.set(times(step, 256));
    });
  },
);
