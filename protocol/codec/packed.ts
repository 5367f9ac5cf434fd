/** 256^22 is just under 10^53, so blocks of this size waste 0.04%, and the work stays linear. */
export const BLOCK_BYTES = 22;
export const BLOCK_DIGITS = 53;

const DIGITS_FOR_BYTES = Array.from({ length: BLOCK_BYTES + 1 }, (_, n) => Math.ceil(n * Math.log10(256)));
const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

export function packedLength(byteCount: number): number {
  const blocks = Math.floor(byteCount / BLOCK_BYTES);
  return blocks * BLOCK_DIGITS + (DIGITS_FOR_BYTES[byteCount % BLOCK_BYTES] as number);
}

/** The most bytes that fit in so many digits. */
export function packedCapacity(digitCount: number): number {
  const blocks = Math.floor(digitCount / BLOCK_DIGITS);
  return blocks * BLOCK_BYTES + DIGITS_FOR_BYTES.findLastIndex((n) => n <= digitCount % BLOCK_DIGITS);
}

export function packBytes(bytes: Uint8Array): string {
  const blocks: string[] = [];
  for (let start = 0; start < bytes.length; start += BLOCK_BYTES) {
    const end = Math.min(start + BLOCK_BYTES, bytes.length);
    let hex = '0x';
    for (let at = start; at < end; at++) hex += HEX[bytes[at] as number];
    blocks.push(String(BigInt(hex)).padStart(packedLength(end - start), '0'));
  }
  return blocks.join('');
}

export function unpackBytes(digits: string): Uint8Array {
  const bytes = new Uint8Array(packedCapacity(digits.length));
  if (packedLength(bytes.length) !== digits.length) throw new RangeError('not a packed length');
  for (let start = 0, from = 0; start < bytes.length; start += BLOCK_BYTES, from += BLOCK_DIGITS) {
    const count = Math.min(BLOCK_BYTES, bytes.length - start);
    const block = BigInt(digits.slice(from, from + BLOCK_DIGITS));
    const hex = block.toString(16).padStart(2 * count, '0');
    if (hex.length > 2 * count) throw new RangeError('packed block out of range');
    for (let at = 0; at < count; at++) bytes[start + at] = nibble(hex, 2 * at) * 16 + nibble(hex, 2 * at + 1);
  }
  return bytes;
}

function nibble(hex: string, at: number): number {
  const code = hex.charCodeAt(at);
  return code - (code > 57 ? 87 : 48);
}
