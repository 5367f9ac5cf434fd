// Apart from server.ts, whose declarations would make every consumer install the types of ws.
import type { CloudOptions, Faults } from './core/cloud.ts';
import type { Place } from './shell/listen.ts';
import type { StorePlace } from './stores/open-store.ts';

export interface CloudServerOptions extends CloudOptions, Place, StorePlace {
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
