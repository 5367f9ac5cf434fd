import type { Tracer } from '../events.ts';
import type { Reader, Series } from '../frame-builder.ts';
import type { Profile } from '../limits.ts';
import type { Roster } from '../roster/roster.ts';
import type { Frame, Unread, Wrapping } from '../wire/frame.ts';
import type { FrameRecord } from '../wire/records.ts';
import type { RoomVariables } from './variables.ts';

export interface Write {
  name: string;
  value: string;
}

/** Whose records a frame may hold. Lanes take `all` at once. Classic takes `data` with its lock, and `control` without. */
export type FrameScope = 'all' | 'control' | 'data';

export interface PackedFrame {
  /** The frame's header and records, not yet wrapped. */
  contents: string;
  records: FrameRecord[];
  /** Those for whom it was written. What merely rides in spare room counts for nothing here. */
  readers: Reader[];
  /** Of the records that name no reader. */
  typesForEveryone: string[];
  series: Series | undefined;
  /** All that there was to say is for peers who are out of reach, so it must not be written. */
  isPutOff: boolean;
}

export interface FrameSource {
  readonly isLeaving: boolean;
  wantsWrite(scope: FrameScope, nowMs: number): boolean;
  /** `atMs` is when the frame will be complete in the cloud. */
  pack(scope: FrameScope, capacity: number, atMs: number, reaches?: (reader: Reader) => boolean): PackedFrame;
}

export interface LinkParts {
  roster: Roster;
  frames: FrameSource;
  profile: Profile;
  wrapping: Wrapping;
  room: RoomVariables;
  random: () => number;
  trace: Tracer;
  /** Tells the user of a trouble that lasts. */
  notice(text: string): void;
}

export type LinkClass = new (parts: LinkParts) => Link;

export interface LockView {
  variable: string;
  holder: number | undefined;
}

/** How frames get onto the variables and off them. The endpoint keeps writes within the profile's rate. */
export interface Link {
  /** The pause that the link wants between this peer's writes. */
  readonly intervalMs: number;
  /** No input can bring a write forward to before this. */
  readonly restsUntilMs: number;
  /** Whether it holds or claims anything that it should give back before the socket closes. */
  readonly isEngaged: boolean;
  /** How long a message may go without progress before it fails. */
  readonly patienceMs: number;
  /** Whether a frame may hold data for only one user. */
  readonly hasOneRecipient: boolean;
  handleConnect(nowMs: number): void;
  /** `isLive` is false for a value that may be a stored one. */
  handleVariable(name: string, value: string, nowMs: number, isLive: boolean): Frame | Unread | undefined;
  /** The earliest time at which `pollWrite` could have something, given what is wanted at `nowMs`. */
  writeAtMs(nowMs: number): number;
  pollWrite(nowMs: number): Write | undefined;
  locks(nowMs: number): LockView[];
}
