import type { Connection } from './connection.ts';
import type { Change, Variables } from './store.ts';
import type { Value } from './wire.ts';

/** A change that readers are told of. The wire has no way to tell them of a deletion. */
export interface Update extends Change {
  value: Value;
}

/** Readers who get their batches at the same moment. A large room has several, which take turns. */
export interface ReaderGroup {
  /** Replaced, never changed, so that a reader may be dropped in the middle of a broadcast. */
  readers: readonly Connection[];
  batch: Update[];
  batchBytes: number;
  readonly phaseMs: number;
}

/** The variables of one project, and who is connected to it. */
export class Room {
  readonly id: string;
  readonly connections = new Set<Connection>();
  readonly groups: ReaderGroup[] = [];
  variables: Variables = new Map();
  /** False while a shared store is still fetching the variables. */
  isLoaded = false;
  lastWriteMs = -Infinity;

  constructor(id: string) {
    this.id = id;
  }
}
