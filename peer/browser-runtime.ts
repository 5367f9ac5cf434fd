import { browserClock, runDueTimers } from './browser-clock.ts';
import { browserCompressors } from './browser-compressors.ts';
import { type Runtime, standardRuntime } from './runtime.ts';

/** A quarter of the library's weight, and only private rooms need it. */
const loadCrypto = () => import('./browser-crypto.ts');

export const browserRuntime: Runtime = {
  clock: browserClock,
  random: standardRuntime.random,
  connect(url, _headers, listener) {
    const ws = new WebSocket(url);
    ws.binaryType = 'arraybuffer';
    ws.onopen = () => listener.onOpen();
    ws.onmessage = ({ data }) => {
      listener.onText(typeof data === 'string' ? data : new TextDecoder().decode(data));
      runDueTimers();
    };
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
  compressors: browserCompressors,
  deriveKey: async (secret, salt) => (await loadCrypto()).deriveKey(secret, salt),
};
