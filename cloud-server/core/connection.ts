import type { Room } from './room.ts';

/** One socket, as the core sees it. `send` must not call back into the cloud. */
export interface Client {
  send(text: string): void;
  close(code: number, reason: string): void;
  /** Stop reading, and answer nothing more, without closing. */
  stall?(): void;
  /** Whether it can hear this writer or, with none, the stored values. A simulation splits a room with it. */
  hears?(writerId?: number): boolean;
  /** For logs and the console only: a whole class may share one. */
  readonly address?: string;
}

/** The request headers that a cloud checks, with Node's lower-case names. */
export interface Headers {
  origin?: string;
  cookie?: string;
  'user-agent'?: string;
}

export class Connection {
  state: 'open' | 'stalled' | 'closed' = 'open';
  user = '';
  wantsHeartbeats = false;
  room: Room | undefined;
  /** What the link still holds for this reader, and when the last of it is due. */
  heldBytes = 0;
  lastDueMs = 0;
  readonly id: number;
  readonly client: Client;
  readonly connectedAtMs: number;
  /** When a client writing at the steady rate would have made as many writes. */
  paidUntilMs: number;

  constructor(id: number, client: Client, nowMs: number) {
    this.id = id;
    this.client = client;
    this.connectedAtMs = nowMs;
    this.paidUntilMs = nowMs;
  }
}
