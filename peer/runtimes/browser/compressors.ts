import { deflateSync, Inflate } from 'fflate';
import type { Compressors } from '../../../protocol/codec/compressors.ts';
import { concatBytes } from '../../../protocol/payload.ts';

/** fflate cannot be stopped within a piece, and a piece may grow a thousandfold. */
const PIECE_BYTES = 2048;
/** A megabyte of empty blocks with huge code tables takes ten seconds. Honest data takes a hundredth of that. */
const LONGEST_INFLATE_MS = 1000;

function inflate(bytes: Uint8Array, dictionary: Uint8Array, maxBytes: number): Uint8Array {
  const parts: Uint8Array[] = [];
  const untilMs = performance.now() + LONGEST_INFLATE_MS;
  let byteCount = 0;
  const stream = new Inflate({ dictionary }, (part) => {
    parts.push(part);
    byteCount += part.length;
  });
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    if (performance.now() > untilMs) throw new RangeError('too slow to inflate');
    stream.push(bytes.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= bytes.length);
    if (byteCount > maxBytes) throw new RangeError('message too large');
  }
  return concatBytes(parts);
}

/** The browser's own streams take no dictionary and cannot answer at once, so they do only the large messages. */
export const browserCompressors: Compressors = {
  deflate: (bytes, dictionary) => deflateSync(bytes, { dictionary, level: 9 }),
  inflate,
  precompress(bytes, _thorough, done) {
    const stream = new Blob([bytes as BlobPart]).stream().pipeThrough(new CompressionStream('deflate-raw'));
    void new Response(stream).arrayBuffer().then(
      (buffer) => done({ deflate: new Uint8Array(buffer) }),
      () => done({}),
    );
  },
};
