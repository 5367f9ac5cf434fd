import { type Runtime, standardRuntime } from '../runtime.ts';
import { browserClock, runDueTimers } from './clock.ts';
import { browserCompressors } from './compressors.ts';
import { keepResumeTag } from './resume-tags.ts';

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
  keepResumeTag,
  headers: () => ({}),
  compressors: browserCompressors,
  pieceWriter: async () => (await import('../../../protocol/broadcast/piece-writer.ts')).PieceWriter,
  classicLink: async () => (await import('../../../protocol/link/classic.ts')).ClassicLink,
  sha256: async () => (await import('./crypto.ts')).sha256,
  seal: async (id, secret, room) => (await import('./crypto.ts')).seal(id, secret, room),
};
