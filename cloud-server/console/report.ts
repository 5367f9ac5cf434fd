// What passes between the server and the console page. Times are the server's Date.now().
import type { Faults } from '../core/faults.ts';

/** The start of a value, which may be far too long to send whole. */
export interface Preview {
  text: string;
  length: number;
}

export interface Write {
  atMs: number;
  /** 0 for another server or an import. */
  clientId: number;
  name: string;
  /** Absent when the variable was deleted. */
  value?: Preview;
}

export interface Refused {
  id: number;
  atMs: number;
  clientId: number;
  user: string;
  room?: string;
  reason: string;
  closeCode?: number;
  /** How often this client has been refused for this kind of reason. */
  count: number;
}

export interface RoomReport {
  id: string;
  clients: { id: number; user: string; address: string }[];
  variables: { name: string; value: Preview }[];
  /** Those since the last report. */
  writes: Write[];
  /** Writes left out of this report, to keep it small. */
  skippedWrites: number;
}

export interface Report {
  nowMs: number;
  profile: string;
  maxVariables: number;
  storeTrouble?: string;
  totals: { clients: number; rooms: number; writes: number };
  faults: Required<Faults>;
  /** The fullest of those that match the search. */
  rooms: { id: string; clients: number }[];
  /** The room being watched. */
  room?: RoomReport;
  /** Newest first. Absent if unchanged. */
  refusals?: Refused[];
  /** Why the last command was not carried out. */
  complaint?: string;
}

export type Command =
  | { type: 'watch'; room: string }
  | { type: 'search'; text: string }
  | { type: 'faults'; faults: Faults }
  | { type: 'drop'; clientId: number }
  | { type: 'clear'; room: string };
