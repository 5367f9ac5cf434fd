import type { Tracer } from '../events.ts';
import type { Profile } from '../limits.ts';
import type { Frame, Unread, Wrapping } from '../wire/frame.ts';
import type { FrameRecord } from '../wire/records.ts';
import type { RoomVariables } from './variables.ts';

export interface Write {
  name: string;
  value: string;
}

/**
 * What a frame may hold. The lanes link takes `all` at once. The classic link takes `answers`
 * (acknowledgements, greetings, beacons) without its lock, and `messages` (the rest) with it.
 */
export type Load = 'all' | 'answers' | 'messages';

export interface Composed {
  /** The frame's header and records, not yet wrapped. */
  contents: string;
  records: FrameRecord[];
}

/** What a link needs from the stack above it. */
export interface Traffic {
  alias(): number;
  isListed(alias: number): boolean;
  /** For traces. */
  nameOf(alias: number): string;
  /** To the nearest user. */
  roundTripMs(): number;
  wantsWrite(load: Load, nowMs: number): boolean;
  /** `atMs` is when the frame will be complete in the cloud. */
  compose(load: Load, capacity: number, atMs: number): Composed;
}

export interface LinkParts {
  traffic: Traffic;
  profile: Profile;
  wrapping: Wrapping;
  room: RoomVariables;
  random: () => number;
  trace: Tracer;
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
  /** Whether it holds or claims anything that it should give back before the socket closes. */
  readonly isEngaged: boolean;
  /** How long a message may go without progress before it fails, with so many users in the room. */
  patienceMs(userCount: number): number;
  handleConnect(nowMs: number): void;
  handleVariable(name: string, value: string, nowMs: number): Frame | Unread | undefined;
  /** The earliest time at which `pollWrite` could have something, given what is wanted at `nowMs`. */
  writeAtMs(nowMs: number): number;
  pollWrite(nowMs: number): Write | undefined;
  locks(nowMs: number): LockView[];
}
