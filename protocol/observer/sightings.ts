import type { LinkName } from '../limits.ts';
import type { Envelope, Json } from '../message.ts';

/** Until a peer is heard to say hello, it has no id, and its name is its alias: `#1234`. */
export interface Party {
  alias: number;
  name: string;
  id?: string;
}

/** Bytes are in base64. */
export type Contents = { kind: 'text' | 'bytes'; data: string } | { kind: 'json'; data: Json };

export type Cause =
  | 'empty'
  | 'stored-only'
  | 'gone-quiet'
  | 'foreign-only'
  | 'junk-only'
  | 'needs-secret'
  | 'other-secret'
  | 'open-room';

export type Pair = { from: Party; to: Party };

export type Finding =
  | { type: 'connected' }
  | { type: 'disconnected'; code: string; reason: string }
  | { type: 'link'; link: LinkName }
  | { type: 'diagnosis'; cause: Cause }
  /** `rival` held or claimed the lock too. */
  | { type: 'claim'; from: Party; rival?: Party }
  | { type: 'release'; from?: Party }
  /** Classic only: the recipient was set to 0. */
  | { type: 'handshake'; from?: Party }
  | { type: 'hello' | 'roll-call' | 'goodbye' | 'heartbeat'; from: Party }
  | ({ type: 'greeting'; asks: boolean } & Pair)
  | ({ type: 'data' | 'retry'; seqno: number; digitCount: number } & Pair)
  | ({ type: 'ack'; next: number } & Pair)
  | ({ type: 'message'; byteCount: number; envelope?: Envelope } & Pair & Contents)
  | ({ type: 'state'; from: Party } & Contents)
  | ({ type: 'beacon'; from: Party; topic: string } & Contents)
  | { type: 'undecoded'; from: Party; to?: Party; why: 'mid-stream' | 'missed' | 'malformed' }
  | { type: 'bad-crc' | 'junk' | 'unreadable' | 'replay' | 'foreign'; value: string; length: number };

/** One thing seen in a room. It survives `JSON.stringify` unchanged. */
export type Sighting = Finding & {
  /** Since watching began. */
  atMs: number;
  variable?: string;
  /** It came with the server's stored values, so it may be of any age. */
  stored?: true;
  /** One line, with nothing in it that could command a terminal. */
  text: string;
};

export type Report = (finding: Finding) => void;
