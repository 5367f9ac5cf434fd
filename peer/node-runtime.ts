import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import type { Compressors, Precompressed } from '../protocol/codec/compressors.ts';
import { ClassicLink } from '../protocol/link/classic.ts';
import { headersFor, SESSION_VARIABLE } from './headers.ts';
import { connectWithWs } from './node-socket.ts';
import { type Runtime, standardRuntime } from './runtime.ts';

const { version } = createRequire(import.meta.url)('cloudpost/package.json') as { version: string };

/** Brotli rarely shrinks what deflate cannot, and is slowest on just such data. */
export const COMPRESSIBLE_RATIO = 0.98;

export function brotliOptions(byteCount: number, thorough: boolean): zlib.BrotliOptions {
  const { BROTLI_PARAM_QUALITY, BROTLI_PARAM_SIZE_HINT, BROTLI_PARAM_LGWIN } = zlib.constants;
  return {
    params: {
      [BROTLI_PARAM_QUALITY]: thorough ? 11 : 5,
      [BROTLI_PARAM_SIZE_HINT]: byteCount,
      // The default window costs megabytes to set up, however small the message.
      [BROTLI_PARAM_LGWIN]: Math.max(16, Math.ceil(Math.log2(byteCount + 16))),
    },
  };
}

async function precompress(bytes: Uint8Array, thorough: boolean): Promise<Precompressed> {
  const deflate = await promisify(zlib.deflateRaw)(bytes, { level: thorough ? 9 : 6 });
  if (deflate.length > COMPRESSIBLE_RATIO * bytes.length) return { deflate };
  return {
    deflate,
    brotli: await promisify(zlib.brotliCompress)(bytes, brotliOptions(bytes.length, thorough)),
  };
}

const compressors: Compressors = {
  deflate: (bytes, dictionary) => zlib.deflateRawSync(bytes, { dictionary, level: 9 }),
  inflate: (bytes, dictionary, maxOutputLength) =>
    zlib.inflateRawSync(bytes, { dictionary, maxOutputLength }),
  unbrotli: (bytes, maxOutputLength) => zlib.brotliDecompressSync(bytes, { maxOutputLength }),
  precompress: (bytes, thorough, done) => void precompress(bytes, thorough).then(done, () => done({})),
};

export const nodeRuntime: Runtime = {
  ...standardRuntime,
  connect: connectWithWs,
  noticesDeadSockets: true,
  headers: (url, contact) => headersFor(url, { version, contact, sessionId: process.env[SESSION_VARIABLE] }),
  compressors,
  classicLink: async () => ClassicLink,
  async seal(id, secret, room) {
    const { KEY_DERIVATION, Seal, saltFor } = await import('../protocol/wire/seal.ts');
    const { scrypt } = await import('node:crypto');
    const derive = promisify<string, string, number, object, Buffer>(scrypt);
    const options = { ...KEY_DERIVATION, maxmem: 2 ** 27 };
    return new Seal(await derive(secret, saltFor(room), options.dkLen, options), id);
  },
};
