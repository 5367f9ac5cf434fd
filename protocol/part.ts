import type { Compressors } from './codec/compressors.ts';
import type { EndpointEvent, LeaveReason, Stats, Tracer } from './events.ts';
import type { FrameBuilder } from './frame-builder.ts';
import type { Profile } from './limits.ts';
import type { Link } from './link/link.ts';
import type { RoomVariables } from './link/variables.ts';
import type { Member } from './roster/contact.ts';
import type { Roster } from './roster/roster.ts';
import type { FrameRecord } from './wire/records.ts';

/** One job of an endpoint. A part has only the methods that its job needs. */
export interface Part {
  /** On the classic link only `data` needs the lock. A peer that is leaving still writes each `ack`. */
  readonly writes?: 'ack' | 'control' | 'data' | undefined;
  /** Whether a peer that is closing should give it a little longer. */
  readonly hasUnconfirmed?: boolean;
  /** For each frame from a listed user. */
  handleRecords?(records: FrameRecord[], from: Member, nowMs: number): void;
  /** When it next wants a frame of its own: `-Infinity` for now, and `Infinity` for never. */
  writeAtMs?(): number;
  fill?(frame: FrameBuilder): void;
  /** Adds what is worth a write only when no other part has a use for it. */
  fillIdleWrite?(frame: FrameBuilder): void;
  /** Adds what is not worth a write of its own. */
  fillSpareRoom?(frame: FrameBuilder): void;
  /** When it next needs `handleTime`. */
  deadlineMs?(): number;
  handleTime?(nowMs: number): void;
  /** A user is listed, or starts afresh with us. */
  handlePairing?(member: Member, nowMs: number): void;
  /** The user is off the list, and its frames are not handed on, until `handleReturn` or `handleRemoval`. */
  handleAway?(member: Member): void;
  handleReturn?(member: Member, nowMs: number): void;
  /** Either side had the other down as away, or we were frozen, so what was written meanwhile went unread. */
  handleResume?(member: Member, nowMs: number): void;
  handleRemoval?(member: Member, reason: LeaveReason): void;
  handleConnect?(downtimeMs: number, nowMs: number): void;
  handleLeave?(nowMs: number): void;
}

export type PartClass<Instance extends Part = Part> = new (context: Context) => Instance;

/** What the parts of one endpoint share. */
export interface Context {
  readonly roster: Roster;
  readonly link: Link;
  readonly room: RoomVariables;
  /** It changes if the server states its limits. */
  profile: Profile;
  readonly compressors: Compressors;
  readonly stats: Stats;
  readonly trace: Tracer;
  random(): number;
  emit(event: EndpointEvent): void;
  /** The endpoint's one part of that class, which is made when it is first asked for. */
  part<Instance extends Part>(partClass: PartClass<Instance>): Instance;
}
