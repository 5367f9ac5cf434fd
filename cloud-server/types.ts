/// <reference lib="esnext.disposable" preserve="true" />
// The public types. They import only the pure core, so that users need no types for `ws` or Node.
import type { CloudOptions, Faults } from './core/cloud.ts';

export interface Place {
  /** Default: 9080. With 0, any free port is taken. */
  port?: number;
  /** Default: 127.0.0.1. */
  host?: string;
  /** A Unix socket to listen on, in place of a port. */
  socketPath?: string;
}

/** Where variables are kept. With neither, they stay in memory. */
export interface StoreLocation {
  /** A folder on this machine. */
  data?: string;
  /** The `redis://` URL of a Redis or Valkey server that several clouds share. */
  store?: string;
}

export interface CloudServerOptions extends CloudOptions, Place, StoreLocation {
  /** Take each client's address from X-Forwarded-For. Default: false. */
  trustProxy?: boolean;
}

export interface CloudServer extends AsyncDisposable {
  readonly url: string;
  /** Changes the faults that are named, and leaves the rest. */
  setFaults(faults: Faults): void;
  /** Says goodbye to every client, and saves what is unsaved. */
  close(): Promise<void>;
}
