import type { Cloud } from '../core/cloud.ts';
import type { Store, Variables } from '../core/store.ts';

/** What a store needs of the server that it serves. */
export interface StoreHost {
  act(action: (cloud: Cloud, nowMs: number) => void): void;
  /** Called when the store's `trouble` starts or ends. */
  report(trouble: string | undefined): void;
}

/** A store outside the process. */
export type PersistentStore = Store & Persistence;

export interface Persistence {
  /** Why variables are not safe just now, if they are not. */
  readonly trouble: string | undefined;
  serve(host: StoreHost): void;
  /** Rejects if anything could not be saved. */
  close(): Promise<void>;
}

/** An operator's way to whole rooms, whether or not a server is running. */
export interface RoomEditor {
  /** True if there is no store yet. Then `read` rejects, and `replace` makes one. */
  readonly isNew: boolean;
  read(roomId: string): Promise<Variables>;
  replace(roomId: string, variables: Variables): Promise<void>;
  close(): Promise<void>;
}
