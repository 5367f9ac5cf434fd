import CRC32 from 'crc-32';

export const CRC_DIGITS = 10;
const ZERO = '0'.charCodeAt(0);

/** Throws if it does not fit, since one digit too many would shift every field after it. */
export function pad(value: number, width: number): string {
  if (!(value >= 0 && value < 10 ** width)) throw new RangeError(`${value} does not fit in ${width} digits`);
  return String(value).padStart(width, '0');
}

export function numberAt(digits: string, start: number, width: number): number {
  const end = Math.min(start + width, digits.length);
  let value = 0;
  for (let at = start; at < end; at++) value = value * 10 + (digits.charCodeAt(at) - ZERO);
  return value;
}

/** A copy to keep, since a slice of a string keeps its whole frame in memory. */
export const detached = (digits: string): string => ` ${digits}`.slice(1);

export function isDigits(text: string): boolean {
  return /^[0-9]+$/.test(text);
}

/** CRC-32 of the digit characters, carrying on from the CRC of whatever came before them. */
export function crcOf(digits: string, before = 0): number {
  return CRC32.bstr(digits, before) >>> 0;
}

/** Appends a CRC that also covers `context`, which is not itself included. */
export function withCrc(digits: string, context = ''): string {
  return digits + pad(crcOf(digits, crcOf(context)), CRC_DIGITS);
}

/** The digits before the CRC, if they are digits and it matches. */
export function withoutCrc(value: string, context = ''): string | undefined {
  if (value.length <= CRC_DIGITS || !isDigits(value)) return undefined;
  const digits = value.slice(0, -CRC_DIGITS);
  return crcOf(digits, crcOf(context)) === Number(value.slice(-CRC_DIGITS)) ? digits : undefined;
}

/** An octal digit for every three bits, lowest bit first, with those bits set. */
export function toOctalMask(bits: Iterable<number>): string {
  const octal: number[] = [];
  for (const bit of bits) {
    const at = Math.floor(bit / 3);
    octal[at] = (octal[at] ?? 0) | (1 << (bit % 3));
  }
  return Array.from(octal, (digit) => digit ?? 0).join('');
}

export const hasBit = (mask: string, bit: number): boolean =>
  ((Number(mask[Math.floor(bit / 3)]) >> (bit % 3)) & 1) > 0;

/** How far `to` is ahead of `from`, on a counter that wraps. Negative if it is behind. */
export function distance(from: number, to: number, modulus: number): number {
  const ahead = (((to - from) % modulus) + modulus) % modulus;
  return ahead < modulus / 2 ? ahead : ahead - modulus;
}

/** A random number of exactly that many digits. */
export function drawNumber(width: number, random: () => number): number {
  const lowest = 10 ** (width - 1);
  return lowest + Math.floor(random() * 9 * lowest);
}
