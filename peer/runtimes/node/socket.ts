import { createRequire } from 'node:module';
import type Ws from 'ws';
import { SLOWEST_DIGITS_PER_MS } from '../../../protocol/limits.ts';
import type { Socket, SocketListener } from '../runtime.ts';

// Importing it as a module takes three times as long, a quarter of a command's start.
const WebSocket: typeof Ws = createRequire(import.meta.url)('ws');

/** The snapshot of a full TurboWarp room is 13 MB. */
const MAX_FRAME_BYTES = 32 * 2 ** 20;
const PING_MS = 5000;
const MAX_UNANSWERED_PINGS = 2;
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
  let unansweredPings = 0;
  let bytesCarried = (): number => 0;
  let bytesAtPong = 0;
  // Only a pong counts: updates can still come in on a socket that has stalled the other way.
  const watchdog = setInterval(() => {
    if (ws.readyState !== WebSocket.OPEN) return;
    // On a slow link, a ping and its pong wait behind all else that the socket has to carry.
    const queuedMs = (bytesCarried() - bytesAtPong) / SLOWEST_DIGITS_PER_MS;
    if (unansweredPings++ < MAX_UNANSWERED_PINGS + Math.floor(queuedMs / PING_MS)) return ws.ping();
    failure = 'it stopped answering';
    ws.terminate();
  }, PING_MS);

  ws.on('upgrade', ({ socket }) => {
    bytesCarried = () => socket.bytesRead + socket.bytesWritten;
  });
  ws.on('open', () => isWanted && listener.onOpen());
  ws.on('pong', () => {
    unansweredPings = 0;
    bytesAtPong = bytesCarried();
  });
  ws.on('message', (data) => isWanted && listener.onText(String(data)));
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
