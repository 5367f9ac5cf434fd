import type { User } from './errors.ts';
import type { Message } from './message.ts';

export type LeaveReason = 'left' | 'unresponsive' | 'disconnected';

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

export type EndpointEvent =
  | { type: 'joined' }
  | { type: 'join'; user: User }
  | { type: 'leave'; user: User; reason: LeaveReason }
  | { type: 'state'; from: User; message: Message }
  | { type: 'beacon'; from: User; message: Message; writtenAtMs: number; receivedAtMs: number }
  /** Nothing at all is coming in, so the fault may be our own socket's. */
  | { type: 'doubt-socket' }
  | { type: 'room-taken'; explanation: string };
