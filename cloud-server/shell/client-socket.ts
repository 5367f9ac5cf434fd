import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import type { Client, Connection } from '../core/connection.ts';
import { CloseCode } from '../core/refusals.ts';
import type { Backlog } from './backlog.ts';
import { textFrame, toByteString } from './frames.ts';

const MAX_CLOSE_REASON_BYTES = 123;

function fitCloseReason(reason: string): string {
  const { read } = new TextEncoder().encodeInto(reason, new Uint8Array(MAX_CLOSE_REASON_BYTES));
  return reason.slice(0, read);
}

/** One client's WebSocket. `ws` does all but frame our updates, which many sockets can then share. */
export class ClientSocket implements Client {
  readonly webSocket: WebSocket;
  readonly stream: Duplex;
  readonly address: string;
  /** Set as soon as the cloud has accepted the socket. */
  connection!: Connection;
  heardAtMs: number;
  pingedAtMs = -Infinity;
  #backlog: Backlog;

  constructor(webSocket: WebSocket, stream: Duplex, address: string, backlog: Backlog, nowMs: number) {
    this.webSocket = webSocket;
    this.stream = stream;
    this.address = address;
    this.heardAtMs = nowMs;
    this.#backlog = backlog;
  }

  send(text: string): void {
    this.writeFrame(textFrame(toByteString(text)));
  }

  /** Safe beside `ws`'s own frames: without compression it writes each one whole and at once. */
  writeFrame(frame: string | Buffer): void {
    if (this.webSocket.readyState !== this.webSocket.OPEN) return;
    const hasSpace = this.stream.write(frame, 'latin1');
    if (!hasSpace && this.stream.writableLength > 0) this.#backlog.noteWaiting(this, frame.length);
  }

  close(code: number, reason: string): void {
    // A goodbye cannot get past a backlog, and waiting for it would keep the backlog in memory.
    if (code === CloseCode.cut || this.#backlog.forget(this)) this.webSocket.terminate();
    else this.webSocket.close(code, fitCloseReason(reason));
  }

  stall(): void {
    this.webSocket.pause();
  }
}
