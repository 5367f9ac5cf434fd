import { scryptAsync } from '@noble/hashes/scrypt.js';
import { deflateSync, inflateSync } from 'fflate';
import type { Compressors } from '../protocol/codec/compressors.ts';
import { KEY_DERIVATION } from '../protocol/wire/seal.ts';
import { type Runtime, standardRuntime } from './runtime.ts';

const compressors: Compressors = {
  deflate: (bytes, dictionary) => deflateSync(bytes, { dictionary, level: 9 }),
  inflate(bytes, dictionary, maxBytes) {
    // fflate stops writing at the end of `out`, so one spare byte shows that there was too much.
    const plain = inflateSync(bytes, { dictionary, out: new Uint8Array(maxBytes + 1) });
    if (plain.length > maxBytes) throw new RangeError('message too large');
    return plain.slice();
  },
  precompress(bytes, _thorough, done) {
    const stream = new Blob([bytes as BlobPart]).stream().pipeThrough(new CompressionStream('deflate-raw'));
    void new Response(stream).arrayBuffer().then(
      (buffer) => done({ deflate: new Uint8Array(buffer) }),
      () => done({}),
    );
  },
};

export const browserRuntime: Runtime = {
  ...standardRuntime,
  connect(url, _headers, listener) {
    const ws = new WebSocket(url);
    ws.onopen = () => listener.onOpen();
    ws.onmessage = ({ data }) => listener.onText(String(data));
    ws.onclose = ({ code, reason }) => listener.onClose(code, reason);
    return {
      send: (text) => ws.send(text),
      isCongested: () => ws.bufferedAmount > 0,
      close() {
        Object.assign(ws, { onopen: null, onmessage: null, onclose: null });
        ws.close();
      },
    };
  },
  noticesDeadSockets: false,
  headers: () => ({}),
  compressors,
  deriveKey: (secret, salt) => scryptAsync(secret, salt, KEY_DERIVATION),
};
