import { numberAt, pad } from '../wire/digits.ts';

export const FIRST_PRINTABLE = 0x20;
export const LAST_PRINTABLE = 0x7e;
/** Any other byte takes four digits: this plus its value. */
const ESCAPE = 9700;

export function isPrintable(byte: number): boolean {
  return byte >= FIRST_PRINTABLE && byte <= LAST_PRINTABLE;
}

const CODES = Array.from({ length: 256 }, (_, byte) =>
  isPrintable(byte) ? pad(byte - FIRST_PRINTABLE, 2) : String(ESCAPE + byte),
);

export function textLength(bytes: Uint8Array): number {
  let length = 0;
  for (const byte of bytes) length += isPrintable(byte) ? 2 : 4;
  return length;
}

export function encodeText(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => CODES[byte]).join('');
}

export function decodeText(digits: string): Uint8Array {
  const bytes = new Uint8Array(digits.length >> 1);
  let count = 0;
  for (let at = 0; at < digits.length; count++) {
    const printable = numberAt(digits, at, 2) + FIRST_PRINTABLE;
    const width = isPrintable(printable) ? 2 : 4;
    const byte = width === 2 ? printable : numberAt(digits, at, 4) - ESCAPE;
    at += width;
    if (at > digits.length || byte < 0 || byte > 255) throw new RangeError('not the text codec');
    bytes[count] = byte;
  }
  return count === bytes.length ? bytes : bytes.slice(0, count);
}
