import type { Compressors } from '../protocol/codec/compressors.ts';

export interface Clock {
  /** Monotonic milliseconds since some moment of this peer's own. */
  now(): number;
  /** Calls back once, and returns a function that cancels the call. */
  after(delayMs: number, callback: () => void): () => void;
}

export interface SocketListener {
  onOpen(): void;
  onText(text: string): void;
  /** Also called when the socket never opened. Nothing is called after it. */
  onClose(code: number, reason: string): void;
}

export interface Socket {
  send(text: string): void;
  /** Nothing is called on the listener afterwards. */
  close(): void;
}

/** Everything that a peer takes from the world around it. */
export interface Runtime {
  clock: Clock;
  /** In [0, 1). Ids and nonces come from it, so outside simulations it must be unpredictable. */
  random(): number;
  connect(url: string, headers: Record<string, string>, listener: SocketListener): Socket;
  /** Whether `connect` itself closes a socket that has died silently. */
  noticesDeadSockets: boolean;
  /** The User-Agent and login headers for a server. A browser cannot set any. */
  headers(url: string, contact: string | undefined): Record<string, string>;
  compressors: Compressors;
}
