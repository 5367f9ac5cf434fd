import { createHash } from 'node:crypto';
import zlib from 'node:zlib';
import type { Runtime } from '../peer/index.ts';
import { nodeCompressors } from '../peer/runtimes/node/compressors.ts';
import { Seal } from '../protocol/wire/seal.ts';
import type { Computer } from './computer.ts';

/** The real derivation is slow on purpose, and runs outside simulated time. */
export const quickKey = (secret: string, room: string): Buffer =>
  createHash('sha256').update(`${room}:${secret}`).digest();

export const quickSeal: Runtime['seal'] = async (id, secret, room) => new Seal(quickKey(secret, room), id);

/** The thread pool would answer outside simulated time. */
const compressors = nodeCompressors({
  deflate: async (bytes, options) => zlib.deflateRawSync(bytes, options),
  brotli: async (bytes, options) => zlib.brotliCompressSync(bytes, options),
});

/** Replaces every part of Node's runtime that would reach outside the simulation. */
export function runtimeOn(computer: Computer): Partial<Runtime> {
  return {
    clock: computer.clock,
    random: computer.random,
    connect: (_url, _headers, listener) => computer.connect(listener),
    headers: () => ({}),
    compressors,
    seal: quickSeal,
  };
}
