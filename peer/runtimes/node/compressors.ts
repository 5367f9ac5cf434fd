import { isUtf8 } from 'node:buffer';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { fromColumns, toColumns } from '../../../protocol/codec/columns.ts';
import type { Compressors, Precompressed } from '../../../protocol/codec/compressors.ts';
import { packedLength } from '../../../protocol/codec/packed.ts';
import { MAX_BYTES_PER_DIGIT } from '../../../protocol/codec/parcel.ts';

/** Brotli rarely shrinks what deflate cannot, and is slowest on just such data. */
const COMPRESSIBLE_RATIO = 0.98;
/** Columns are made on the event loop, and may be four times as long as the text. */
const LARGEST_FOR_COLUMNS_BYTES = 256 * 1024;

export interface SlowCompressors {
  deflate(bytes: Uint8Array, options: zlib.ZlibOptions): Promise<Uint8Array>;
  brotli(bytes: Uint8Array, options: zlib.BrotliOptions): Promise<Uint8Array>;
}

const onThreadPool: SlowCompressors = {
  deflate: promisify(zlib.deflateRaw),
  brotli: promisify(zlib.brotliCompress),
};

function brotliOptions(byteCount: number, thorough: boolean): zlib.BrotliOptions {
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

function columnsIfJson(bytes: Uint8Array): Uint8Array | undefined {
  const isCandidate = bytes.length <= LARGEST_FOR_COLUMNS_BYTES && isUtf8(bytes);
  return isCandidate && Buffer.from(bytes).includes('":') ? toColumns(bytes) : undefined;
}

async function precompress(
  slow: SlowCompressors,
  bytes: Uint8Array,
  thorough: boolean,
): Promise<Precompressed> {
  const deflate = await slow.deflate(bytes, { level: thorough ? 9 : 6 });
  if (deflate.length > COMPRESSIBLE_RATIO * bytes.length) return { deflate };
  const squeeze = async (plain: Uint8Array | undefined): Promise<Uint8Array | undefined> => {
    if (!plain) return undefined;
    const body = await slow.brotli(plain, brotliOptions(plain.length, thorough));
    return plain.length <= packedLength(body.length) * MAX_BYTES_PER_DIGIT ? body : undefined;
  };
  const [brotli, columns] = await Promise.all([
    squeeze(bytes),
    squeeze(thorough ? columnsIfJson(bytes) : undefined),
  ]);
  return { deflate, brotli, columns };
}

/** By default zlib allocates 16 KB for each result, and a small message would keep all of it alive. */
const chunkSizeFor = ({ length }: Uint8Array): number => 128 + 4 * length;

export function nodeCompressors(slow = onThreadPool): Compressors {
  return {
    deflate: (bytes, dictionary) =>
      zlib.deflateRawSync(bytes, { dictionary, level: 9, chunkSize: chunkSizeFor(bytes) }),
    inflate: (bytes, dictionary, maxOutputLength) =>
      zlib.inflateRawSync(bytes, { dictionary, maxOutputLength, chunkSize: chunkSizeFor(bytes) }),
    unbrotli(bytes, maxOutputLength, isInColumns) {
      const plain = zlib.brotliDecompressSync(bytes, { maxOutputLength, chunkSize: chunkSizeFor(bytes) });
      return isInColumns ? fromColumns(plain) : plain;
    },
    precompress: (bytes, thorough, done) =>
      void precompress(slow, bytes, thorough).then(done, () => done({})),
  };
}
