import { nodeRuntime } from '../../runtimes/node/runtime.ts';
import type { Runtime, Socket } from '../../runtimes/runtime.ts';

/** A real socket with two faults on demand. Pass it as a peer's `runtime`. */
export class FaultySocket {
  #socket: Socket | undefined;
  #isCut = false;
  #loss: { variable: string; onLost: () => void } | undefined;

  readonly connect: Runtime['connect'] = (url, headers, listener) => {
    if (this.#isCut) return { send() {}, close() {} };
    const socket = nodeRuntime.connect(url, headers, listener);
    this.#socket = socket;
    return {
      send: (text) => void (this.#isCut || this.#loses(text) || socket.send(text)),
      close: () => socket.close(),
    };
  };

  loseNextWrite(variable: string, onLost: () => void): void {
    this.#loss = { variable, onLost };
  }

  /** To the room, this is a death: no goodbye, and nothing ever again. */
  cut(): void {
    this.#isCut = true;
    this.#socket?.close();
  }

  #loses(text: string): boolean {
    const loss = this.#loss;
    if (!loss || !text.includes(JSON.stringify(loss.variable))) return false;
    this.#loss = undefined;
    loss.onLost();
    return true;
  }
}
