import { scryptAsync } from '@noble/hashes/scrypt.js';
import { KEY_DERIVATION } from '../protocol/wire/seal.ts';

// Not the browser's own cryptography, which has neither of these, and is missing on plain http pages.
export { chacha20poly1305 } from '@noble/ciphers/chacha.js';

export function deriveKey(secret: string, salt: string): Promise<Uint8Array> {
  return scryptAsync(secret, salt, KEY_DERIVATION);
}
