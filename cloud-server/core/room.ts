import type { Connection } from './connection.ts';
import type { Value } from './wire.ts';

/** One accepted write, on its way to the readers. */
export interface Update {
  name: string;
  value: Value;
  line: string;
  writerId: number;
}

/** The variables of one project, and who is connected to it. */
export class Room {
  readonly id: string;
  readonly variables = new Map<string, Value>();
  /** Replaced, never changed, so that a reader may be dropped in the middle of a broadcast. */
  connections: readonly Connection[] = [];
  /** Writes that wait to leave together. */
  batch: Update[] = [];

  constructor(id: string) {
    this.id = id;
  }
}
