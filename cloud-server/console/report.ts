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
  user?: string;
  name: string;
  /** Absent when the variable was deleted. */
  value?: Preview;
}

export interface Refused {
  /** Stays the same when the refusal is repeated. The other fields are those of the latest time. */
  id: number;
  atMs: number;
  clientId: number;
  user: string;
  room?: string;
  reason: string;
  closeCode?: number;
  count: number;
}

export interface RefusalReport {
  /** Newest first, by when each first happened. */
  kept: Refused[];
  /** How many have made way for newer ones. */
  forgotten: number;
}

export interface RoomReport {
  id: string;
  clients: { id: number; user: string; address: string }[];
  /** Absent until the store has answered, and if it has failed. */
  variables?: { name: string; value: Preview }[];
  /** Why the variables could not be read. */
  trouble?: string;
  /** Those since the last report. */
  writes: Write[];
  /** Writes left out of this report, to keep it small. */
  skippedWrites: number;
}

export interface ListedRoom {
  id: string;
  clients: number;
}

/** One page of the rooms that match the search: first those in use, then the stored ones, each by id. */
export interface RoomListReport {
  search: string;
  listed: ListedRoom[];
  /** Both page numbers count from 0. */
  page: number;
  lastPage: number;
  /** How many are on earlier pages. */
  skipped: number;
  total: number;
  /** False until the store has answered, and if it has failed. */
  isComplete: boolean;
  /** Why the stored rooms could not be listed. */
  trouble?: string;
}

export type FaultName = Exclude<keyof Faults, 'seed'>;

export interface Report {
  nowMs: number;
  /** After a restart, the same ids belong to other clients. */
  startedAtMs: number;
  /** How many of this socket's commands the report takes in. */
  commandsRead: number;
  profile: string;
  maxVariables: number;
  storeTrouble?: string;
  totals: { clients: number; writes: number };
  faults: Required<Faults>;
  /** Those that differ from the profile. */
  faultsOn: FaultName[];
  rooms: RoomListReport;
  /** The room being watched. */
  room?: RoomReport;
  /** Absent if there is no news. */
  refusals?: { real: RefusalReport; deliberate: RefusalReport };
  /** Why the last command was not carried out. */
  complaint?: string;
}

export type Command =
  | { type: 'watch'; room: string }
  | { type: 'search'; text: string; page: number }
  | { type: 'faults'; faults: Faults }
  | { type: 'clear-faults' }
  | { type: 'drop'; clientId: number }
  | { type: 'clear'; room: string };
