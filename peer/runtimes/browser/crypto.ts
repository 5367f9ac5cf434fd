import { scryptAsync } from '@noble/hashes/scrypt.js';
import { KEY_DERIVATION, Seal, saltFor } from '../../../protocol/wire/seal.ts';

export { sha256 } from '@noble/hashes/sha2.js';

/** Not the browser's own cryptography, which has neither scrypt nor ChaCha, and is missing on plain http. */
export async function seal(id: string, secret: string, room: string): Promise<Seal> {
  return new Seal(await scryptAsync(secret, saltFor(room), KEY_DERIVATION), id);
}
