import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type ServerOptions, WebSocket, WebSocketServer } from 'ws';
import { Cloud, type CloudOptions } from '../core/cloud.ts';
import { CloseCode, protocolError, type Refusal, slowReader } from '../core/refusals.ts';
import type { Store } from '../core/store.ts';
import { Backlog } from './backlog.ts';
import { broadcast } from './broadcast.ts';
import { ClientSocket } from './client-socket.ts';
import { readPlainSet } from './frames.ts';

const SWEEP_MS = 1000;
const CLOSE_TIMEOUT_MS = 1000;

/** Points back to its owner, so that ten thousand sockets can share one set of listeners. */
class OwnedWebSocket extends WebSocket {
  owner!: ClientSocket;
}

/** Joins the pure cloud to real sockets and the real clock. */
export class Gateway {
  readonly cloud: Cloud;
  readonly backlog: Backlog;
  #server: InstanceType<typeof WebSocketServer<typeof OwnedWebSocket>>;
  #listeners: Record<string, (this: OwnedWebSocket, ...values: never[]) => void>;
  #sweeper: NodeJS.Timeout;
  #timer: NodeJS.Timeout | undefined;
  #timerDueMs = Infinity;

  constructor(options: CloudOptions, store?: Store) {
    const cloud = new Cloud(options, store, broadcast);
    const { settings } = cloud;
    this.cloud = cloud;
    this.backlog = new Backlog(settings, (reader) =>
      cloud.refuse(reader.connection, slowReader, performance.now()),
    );
    this.#server = new WebSocketServer({
      noServer: true,
      clientTracking: false,
      maxPayload: settings.maxFrameBytes,
      closeTimeout: CLOSE_TIMEOUT_MS,
      WebSocket: OwnedWebSocket,
    } as ServerOptions<typeof OwnedWebSocket>);
    const sweepMs = Math.min(
      SWEEP_MS,
      settings.handshakeTimeoutMs,
      settings.pingAfterMs,
      settings.idleRoomMs,
    );
    // After the reads, or a server that was itself held up would blame its clients for the silence.
    this.#sweeper = setInterval(() => setImmediate(() => this.#sweep()), sweepMs).unref();
    const gateway = this;
    this.#listeners = {
      message(frame: Buffer, isBinary: boolean) {
        if (!isBinary) gateway.#handleFrame(this.owner, frame);
      },
      pong() {
        this.owner.heardAtMs = performance.now();
      },
      error(error: Error) {
        gateway.#handleBadFrame(this.owner, error);
      },
      close() {
        gateway.backlog.forget(this.owner);
        gateway.act((cloud, nowMs) => cloud.handleClose(this.owner.connection, nowMs));
      },
    };
  }

  accept(request: IncomingMessage, stream: Duplex, head: Buffer, address: string): void {
    this.#server.handleUpgrade(request, stream, head, (webSocket) => {
      const nowMs = performance.now();
      const socket = new ClientSocket(webSocket, stream, address, this.backlog, nowMs);
      webSocket.owner = socket;
      for (const event in this.#listeners) webSocket.on(event, this.#listeners[event] as () => void);
      socket.connection = this.cloud.connect(socket, nowMs, request.headers);
    });
  }

  /** Acts on the cloud from outside a socket, and sees that what follows is delivered on time. */
  act(action: (cloud: Cloud, nowMs: number) => void): void {
    action(this.cloud, performance.now());
    this.#setTimer();
  }

  /** Sends what is still waiting, then says goodbye to everyone. */
  close(): void {
    const { cloud } = this;
    this.#server.close();
    clearInterval(this.#sweeper);
    clearTimeout(this.#timer);
    while (cloud.nextDeadlineMs() < Infinity) cloud.handleTime(cloud.nextDeadlineMs());
    for (const connection of cloud.connections.values()) {
      const code = connection.state === 'stalled' ? CloseCode.cut : CloseCode.goingAway;
      cloud.handleClose(connection, performance.now());
      connection.client.close(code, 'The server is stopping.');
    }
  }

  #handleFrame(socket: ClientSocket, frame: Buffer): void {
    const nowMs = performance.now();
    socket.heardAtMs = nowMs;
    const message = readPlainSet(frame);
    if (message) this.cloud.handleMessage(socket.connection, message, nowMs);
    else this.cloud.handleText(socket.connection, frame.toString(), nowMs);
    this.backlog.noteWritten(socket, frame.length);
    this.#setTimer();
  }

  /** `ws` has already sent its own close code. */
  #handleBadFrame(socket: ClientSocket, error: NodeJS.ErrnoException): void {
    const refusal = protocolError(
      error.code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH'
        ? `A frame may hold ${this.cloud.settings.maxFrameBytes} bytes at most.`
        : `${error.message}.`,
    );
    this.act((cloud, nowMs) => cloud.refuse(socket.connection, refusal, nowMs));
  }

  #setTimer(): void {
    const dueMs = this.cloud.nextDeadlineMs();
    if (dueMs >= this.#timerDueMs) return;
    clearTimeout(this.#timer);
    this.#timerDueMs = dueMs;
    this.#timer = setTimeout(this.#handleTimer, Math.ceil(Math.max(1, dueMs - performance.now())));
  }

  #handleTimer = (): void => {
    // Node's timers may fire a fraction of a millisecond early, and sleeping again would cost a whole one.
    const nowMs = Math.max(performance.now(), this.#timerDueMs);
    this.#timerDueMs = Infinity;
    this.cloud.handleTime(nowMs);
    this.#setTimer();
  };

  #sweep(): void {
    const nowMs = performance.now();
    for (const connection of this.cloud.connections.values()) {
      const refusal = this.#checkAlive(connection.client as ClientSocket, nowMs);
      if (refusal) this.cloud.refuse(connection, refusal, nowMs);
      else this.cloud.sendHeartbeat(connection);
    }
    this.cloud.rooms.releaseIdle(nowMs);
    this.#setTimer();
  }

  #checkAlive(socket: ClientSocket, nowMs: number): Refusal | undefined {
    const { handshakeTimeoutMs, pingAfterMs } = this.cloud.settings;
    const { state, room, connectedAtMs } = socket.connection;
    if (state === 'open' && !room && nowMs - connectedAtMs >= handshakeTimeoutMs) {
      return protocolError(`No handshake came within ${handshakeTimeoutMs} ms.`);
    }
    if (socket.pingedAtMs > socket.heardAtMs) {
      if (nowMs - socket.pingedAtMs < pingAfterMs) return undefined;
      return { kind: 'silent', reason: 'The client did not answer a ping.', closeCode: CloseCode.cut };
    }
    if (nowMs - socket.heardAtMs >= pingAfterMs) {
      socket.pingedAtMs = nowMs;
      if (state === 'open') socket.webSocket.ping();
    }
    return undefined;
  }
}
