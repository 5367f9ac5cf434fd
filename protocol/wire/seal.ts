import { chacha20poly1305 } from '@noble/ciphers/chacha.js';
import { LruMap } from '../../common/lru-map.ts';
import { packBytes, packedCapacity, unpackBytes } from '../codec/packed.ts';
import {
  decodeContents,
  type Frame,
  looksSealed,
  openWrapping,
  type Unread,
  VERSION,
  type Wrapping,
} from './frame.ts';

/** The sender's id in eight bytes, then a rising count in four. */
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
/** The count keeps time, so that a frame that was held back shows it. It lasts for over six years. */
const TICK_MS = 50;
const MAX_COUNT = 2 ** 32 - 1;
const REMEMBERED_SENDERS = 4096;

/** scrypt at the strength that OWASP asks for, in the form that needs 64 MiB, which a school laptop has. */
export const KEY_DERIVATION = { N: 2 ** 16, r: 8, p: 2, dkLen: 32 } as const;

export function saltFor(room: string): string {
  return `cloudpost/${room}`;
}

/** Twelve digits fill five bytes to 99.7%. */
const BLOCK_DIGITS = 12;
const BLOCK_BYTES = 5;

/** ChaCha20-Poly1305 in place of the CRC. A sender's frames are accepted once each, in rising order. */
export class Seal implements Wrapping {
  readonly #key: Uint8Array;
  readonly #id: bigint;
  readonly #newestBySender = new LruMap<bigint, number>(REMEMBERED_SENDERS);
  #count = -1;
  #firstAtMs: number | undefined;

  constructor(key: Uint8Array, id: string) {
    this.#key = key;
    this.#id = BigInt(id);
  }

  capacity(valueDigits: number): number {
    const bytes = packedCapacity(valueDigits - VERSION.sealed.length) - NONCE_BYTES - TAG_BYTES;
    return Math.floor(bytes / BLOCK_BYTES) * BLOCK_DIGITS;
  }

  wrap(contents: string, nowMs: number): string {
    this.#firstAtMs ??= nowMs;
    this.#count = Math.max(this.#count + 1, Math.floor((nowMs - this.#firstAtMs) / TICK_MS));
    if (this.#count > MAX_COUNT) throw new RangeError('This peer has used every nonce. Create a new one.');
    const plain = digitsToBytes(contents);
    const sealed = new Uint8Array(NONCE_BYTES + plain.length + TAG_BYTES);
    const nonce = new DataView(sealed.buffer);
    nonce.setBigUint64(0, this.#id);
    nonce.setUint32(8, this.#count);
    sealed.set(chacha20poly1305(this.#key, sealed.slice(0, NONCE_BYTES)).encrypt(plain), NONCE_BYTES);
    return VERSION.sealed + packBytes(sealed);
  }

  unwrap(value: string): Frame | Unread {
    if (!looksSealed(value)) return typeof openWrapping.unwrap(value) === 'object' ? 'unreadable' : 'junk';
    let nonce: Uint8Array;
    let plain: Uint8Array;
    try {
      const sealed = unpackBytes(value.slice(1));
      nonce = sealed.slice(0, NONCE_BYTES);
      plain = chacha20poly1305(this.#key, nonce).decrypt(sealed.slice(NONCE_BYTES));
    } catch {
      return 'unreadable';
    }
    const fields = new DataView(nonce.buffer);
    const sender = fields.getBigUint64(0);
    const count = fields.getUint32(8);
    if (sender === this.#id || !this.#isNewest(sender, count)) return 'stale';
    const frame = decodeContents(bytesToDigits(plain));
    if (frame !== 'junk') frame.seal = { id: String(sender), writtenAtMs: count * TICK_MS };
    return frame;
  }

  #isNewest(sender: bigint, count: number): boolean {
    if (count <= (this.#newestBySender.get(sender) ?? -1)) return false;
    this.#newestBySender.set(sender, count);
    return true;
  }
}

/** The last block is filled with zeros, which a reader takes for padding. */
function digitsToBytes(digits: string): Uint8Array {
  const bytes = new Uint8Array(Math.ceil(digits.length / BLOCK_DIGITS) * BLOCK_BYTES);
  const view = new DataView(bytes.buffer);
  for (let at = 0, start = 0; at < bytes.length; at += BLOCK_BYTES, start += BLOCK_DIGITS) {
    const block = Number(digits.slice(start, start + BLOCK_DIGITS).padEnd(BLOCK_DIGITS, '0'));
    view.setUint8(at, Math.floor(block / 2 ** 32));
    view.setUint32(at + 1, block % 2 ** 32);
  }
  return bytes;
}

function bytesToDigits(bytes: Uint8Array): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let digits = '';
  for (let at = 0; at + BLOCK_BYTES <= bytes.length; at += BLOCK_BYTES) {
    digits += String(view.getUint8(at) * 2 ** 32 + view.getUint32(at + 1)).padStart(BLOCK_DIGITS, '0');
  }
  return digits;
}
