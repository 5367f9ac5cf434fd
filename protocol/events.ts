import type { CloudpostError } from './errors.ts';
import type { Data, Message, Payload } from './payload.ts';
import type { User } from './user.ts';

export type LeaveReason = 'left' | 'unresponsive' | 'disconnected' | 'replaced';

export interface Progress {
  /** `waiting`: for the lock, or for its turn to be written. A failure is told by the rejection alone. */
  readonly stage: 'waiting' | 'sent' | 'retrying' | 'confirmed';
  readonly confirmedBytes: number;
  readonly totalBytes: number;
}

export type Step =
  | 'socket'
  | 'claim'
  | 'readback'
  | 'write'
  | 'handshake'
  | 'release'
  | 'stale-lock'
  | 'retry'
  | 'heartbeat'
  | 'roll-call'
  | 'probe'
  | 'roster'
  | 'junk';

export interface Trace {
  readonly atMs: number;
  readonly step: Step;
  /** Holds no message contents, and no text from other peers except their checked names. */
  readonly text: string;
}

export type Tracer = (step: Step, text: string) => void;

export interface Stats {
  writes: number;
  framesRead: number;
  retries: number;
  /** Values that were not frames, failed their CRC, or made no sense. */
  junk: number;
  /** Frames sealed with another secret, or open frames in our private room. */
  unreadable: number;
}

export interface Beacon {
  from: User;
  topic: string;
  data: Data;
  /** When its frame was really written, on the sender's `peer.clock`, in whole milliseconds. */
  writtenAtMs: number;
  /** When it arrived, on our `peer.clock`. */
  receivedAtMs: number;
}

/** One message on its way to one recipient. */
export interface Send {
  readonly to: User;
  readonly payload: Payload;
  /** How many are being sent this same payload. */
  readonly copies: number;
}

export interface ReceivedMessage extends Message {
  readonly from: User;
  readonly payload: Payload;
}

export type EndpointEvent =
  | { type: 'joined' }
  | { type: 'join' | 'resume' | 'new-pairing' | 'gone'; user: User }
  | { type: 'leave'; user: User; reason: LeaveReason; isAway: boolean }
  | { type: 'replace'; user: User; by: User }
  | { type: 'progress'; send: Send; progress: Progress }
  | { type: 'settled'; send: Send; error?: CloudpostError }
  /** The message waits for `handleCompressed`. */
  | { type: 'compress'; payload: Payload }
  /** Messages for several wait for `handlePieceWriter`. */
  | { type: 'needs-piece-writer' }
  | { type: 'message'; message: ReceivedMessage }
  | { type: 'state'; from: User; data: Data }
  | { type: 'beacon'; beacon: Beacon }
  /** From a part that was added with `endpoint.part`, for whoever added it. */
  | { type: 'news'; part: object; news: unknown }
  | { type: 'trace'; step: Step; text: string }
  /** Nobody seems to hear us, or we hear nobody, so the fault may be our own socket's. */
  | { type: 'socket-stalled' }
  /** Somebody is writing, now, what we cannot read. */
  | { type: 'unreadable' }
  /** A trouble that the user should hear of. It is repeated for as long as it lasts. */
  | { type: 'notice'; text: string }
  /** `leftover` is a variable that is there only because a refused peer wrote to it. */
  | { type: 'room-taken'; explanation: string; leftover: string | undefined };
