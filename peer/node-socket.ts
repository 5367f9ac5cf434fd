import WebSocket from 'ws';
import type { Socket, SocketListener } from './runtime.ts';

/** The snapshot of a full TurboWarp room is 13 MB. */
const MAX_FRAME_BYTES = 32 * 2 ** 20;
const PING_MS = 4000;
const SILENT_TICKS_BEFORE_CLOSING = 4;
/** A stalled socket never finishes closing, and would keep the process alive. */
const CLOSE_WAIT_MS = 500;

export function connectWithWs(
  url: string,
  headers: Record<string, string>,
  listener: SocketListener,
): Socket {
  const ws = new WebSocket(url, { headers, perMessageDeflate: false, maxPayload: MAX_FRAME_BYTES });
  let isWanted = true;
  let failure = '';
  let silentTicks = 0;
  const watchdog = setInterval(() => {
    if (ws.readyState !== WebSocket.OPEN) return;
    if (++silentTicks >= SILENT_TICKS_BEFORE_CLOSING) {
      failure = 'it stopped answering';
      ws.terminate();
    } else if (silentTicks > 1) {
      ws.ping();
    }
  }, PING_MS);

  ws.on('open', () => isWanted && listener.onOpen());
  ws.on('pong', () => {
    silentTicks = 0;
  });
  ws.on('message', (data) => {
    silentTicks = 0;
    if (isWanted) listener.onText(String(data));
  });
  ws.on('error', (error: NodeJS.ErrnoException) => {
    failure = error.code ?? error.message;
  });
  ws.on('close', (code, reason) => {
    clearInterval(watchdog);
    if (isWanted) listener.onClose(code, failure || String(reason));
  });

  return {
    send: (text) => ws.send(text),
    isCongested: () => ws.bufferedAmount > 0,
    close() {
      isWanted = false;
      ws.close();
      setTimeout(() => ws.terminate(), CLOSE_WAIT_MS).unref();
    },
  };
}
