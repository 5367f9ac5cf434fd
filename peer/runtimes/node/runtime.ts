import { createHash, scrypt } from 'node:crypto';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { PieceWriter } from '../../../protocol/broadcast/piece-writer.ts';
import { ClassicLink } from '../../../protocol/link/classic.ts';
import { type Runtime, standardRuntime } from '../runtime.ts';
import { nodeCompressors } from './compressors.ts';
import { headersFor, SESSION_VARIABLE } from './headers.ts';
import { connectWithWs } from './socket.ts';

const { version } = createRequire(import.meta.url)('cloudpost/package.json') as { version: string };

export const nodeRuntime: Runtime = {
  ...standardRuntime,
  connect: connectWithWs,
  headers: (url, contact) => headersFor(url, { version, contact, sessionId: process.env[SESSION_VARIABLE] }),
  compressors: nodeCompressors(),
  pieceWriter: async () => PieceWriter,
  classicLink: async () => ClassicLink,
  sha256: async () => (bytes) => createHash('sha256').update(bytes).digest(),
  async seal(id, secret, room) {
    const { KEY_DERIVATION, Seal, saltFor } = await import('../../../protocol/wire/seal.ts');
    const derive = promisify<string, string, number, object, Buffer>(scrypt);
    const options = { ...KEY_DERIVATION, maxmem: 2 ** 27 };
    return new Seal(await derive(secret, saltFor(room), options.dkLen, options), id);
  },
};
