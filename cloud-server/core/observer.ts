import type { Connection } from './connection.ts';
import type { Refusal } from './refusals.ts';
import type { Room } from './room.ts';
import type { Change } from './store.ts';

/** How logs and the console learn what the cloud does. */
export interface Observer {
  joined?(connection: Connection, room: Room): void;
  left?(connection: Connection, room: Room): void;
  changed?(room: Room, change: Change): void;
  refused?(connection: Connection, refusal: Refusal): void;
}

/** Totals since the start, kept as plain numbers so that metrics cost nothing until they are read. */
export class Counts {
  connections = 0;
  writes = 0;
  /** Updates meant for a reader, before faults or merging. */
  deliveries = 0;
  readonly refusalsByKind = new Map<string, number>();
}
