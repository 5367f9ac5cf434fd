import { BLOCK_BYTES, BLOCK_DIGITS } from '../../../../../protocol/codec/packed.ts';
import {
  abs,
  below,
  define,
  equals,
  floor,
  join,
  list,
  mathOf,
  minus,
  mod,
  not,
  over,
  plus,
  repeat,
  round,
  times,
  until,
  variable,
  when,
} from '../../language/index.ts';
import { atMost } from '../bounds.ts';
import { at, i, pad, piece, read } from '../digits.ts';

const DIGITS_A_BYTE = Math.log10(256);
/** With a byte on top, this many digits still make an exact number. */
const CHUNK_DIGITS = 12;
/** A 64-bit float is a sign bit, 11 bits of exponent, and a fraction. */
const FLOAT = { sign: 2 ** 31, exponent: 2 ** 20, bias: 1023, lowHalf: 2 ** 32 };

export const bytes = list('_bytes');
/** How many of them have been read. */
export const bytesRead = variable('bytes read');
export const number = variable('byte number');
export const packed = variable('_packed', 'sprite', '');

const blockStart = variable('block start');
const blockBytes = variable('block bytes');
const digitsLeft = variable('block digits left');
const block = variable('block digits', 'sprite', '');
const chunk = variable('chunk digits');
const scale = variable('chunk scale');
const exponent = variable('float exponent');
const fraction = variable('float fraction');

function eachChunk(body: () => void): void {
  until(equals(digitsLeft, 0), () => {
    chunk.set(digitsLeft);
    atMost(chunk, CHUNK_DIGITS);
    digitsLeft.change(minus(0, chunk));
    scale.set(round(mathOf('10 ^', chunk)));
    body();
  });
}

export const unpackBytes = define(
  'unpack bytes up to (end)',
  `A byte is a number from 0 to 255. Every ${BLOCK_DIGITS} digits are one huge number, which we turn into ${BLOCK_BYTES} bytes by long multiplication.`,
  (end) => {
    bytes.clear();
    bytesRead.set(0);
    until(not(below(at, end)), () => {
      digitsLeft.set(minus(end, at));
      atMost(digitsLeft, BLOCK_DIGITS);
      blockBytes.set(floor(over(digitsLeft, DIGITS_A_BYTE)));
      repeat(blockBytes, () => bytes.add(0));
      eachChunk(() => {
        read(chunk);
        number.set(piece);
        i.set(bytes.length);
        repeat(blockBytes, () => {
          number.change(times(bytes.item(i), scale));
          bytes.item(i).set(mod(number, 256));
          number.set(floor(over(number, 256)));
          i.change(-1);
        });
      });
    });
  },
);

export const packBytes = define(
  'pack the bytes',
  'Turns "_bytes" into the digits of "_packed", by long division.',
  () => {
    packed.set('');
    blockStart.set(0);
    until(equals(blockStart, bytes.length), () => {
      blockBytes.set(minus(bytes.length, blockStart));
      atMost(blockBytes, BLOCK_BYTES);
      digitsLeft.set(mathOf('ceiling', times(blockBytes, DIGITS_A_BYTE)));
      block.set('');
      eachChunk(() => {
        number.set(0);
        i.set(blockStart);
        repeat(blockBytes, () => {
          i.change(1);
          number.set(plus(times(number, 256), bytes.item(i)));
          bytes.item(i).set(floor(over(number, scale)));
          number.set(mod(number, scale));
        });
        pad(number, chunk);
        block.set(join(piece, block));
      });
      packed.set(join(packed, block));
      blockStart.change(blockBytes);
    });
  },
);

export const readBytes = define(
  'read (count) bytes',
  'Puts the next few bytes together as "byte number".',
  (count) => {
    number.set(0);
    repeat(count, () => {
      bytesRead.change(1);
      number.set(plus(times(number, 256), bytes.item(bytesRead)));
    });
  },
);

export const addBytes = define(
  'add (whole number) as (count) bytes',
  'The biggest part goes first.',
  (whole, count) => {
    number.set(whole);
    i.set(plus(bytes.length, 1));
    repeat(count, () => {
      bytes.insert(i, mod(number, 256));
      number.set(floor(over(number, 256)));
    });
  },
);

export const readFloat = define(
  'read a float',
  'A float is how computers keep any number in eight bytes: a sign, a power of 2, and a fraction.',
  () => {
    readBytes(4);
    exponent.set(minus(floor(over(mod(number, FLOAT.sign), FLOAT.exponent)), FLOAT.bias));
    scale.set(mathOf('e ^', times(exponent, Math.LN2)));
    when(not(below(number, FLOAT.sign)), () => scale.set(minus(0, scale)));
    fraction.set(mod(number, FLOAT.exponent));
    readBytes(4);
    fraction.change(over(number, FLOAT.lowHalf));
    number.set(times(scale, plus(1, over(fraction, FLOAT.exponent))));
  },
);

export const addFloat = define(
  'add (whole number) as a float',
  'We halve it until it is between 1 and 2, and count the halvings.',
  (whole) => {
    fraction.set(abs(whole));
    exponent.set(FLOAT.bias);
    until(below(fraction, 2), () => {
      fraction.set(over(fraction, 2));
      exponent.change(1);
    });
    when(
      equals(whole, 0),
      () => exponent.set(0),
      () => fraction.change(-1),
    );
    when(below(whole, 0), () => exponent.change(FLOAT.sign / FLOAT.exponent));
    fraction.set(times(fraction, FLOAT.exponent));
    addBytes(plus(times(exponent, FLOAT.exponent), floor(fraction)), 4);
    addBytes(times(mod(fraction, 1), FLOAT.lowHalf), 4);
  },
);
