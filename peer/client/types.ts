/// <reference lib="esnext.disposable" preserve="true" />

import type { CloudpostError, Outcome } from '../../protocol/errors.ts';
import type { Beacon, LeaveReason, Progress, Stats, Trace } from '../../protocol/events.ts';
import type { LinkName, ProfileName } from '../../protocol/limits.ts';
import type { Data, Json } from '../../protocol/payload.ts';
import type { User } from '../../protocol/user.ts';
import type { Clock, Runtime } from '../runtimes/runtime.ts';

export type { Beacon, Data, Json };

/** What may be sent: looser than `Data`, since interfaces do not match `Json`. It is checked when sent. */
export type Sendable = Json | object;

/** A user, an id, or a name that only one user has. */
export type Recipient = User | string;

export interface PeerOptions {
  /** What other peers see: 3 to 20 letters, digits, `_` or `-`. */
  name: string;
  /** Default: `ws://127.0.0.1:9080`. */
  url?: string;
  /** The cloud's `project_id`, or a project's address. Default: `1` on lanes, `2` on classic. */
  room?: string | number;
  /** Default: `lanes`. */
  link?: LinkName;
  /** The limits to keep to. Default: `turbowarp` on TurboWarp's server and on a `host` server, else `scratch`. */
  profile?: ProfileName;
  /** Reads and writes only the first 1 to 8 lanes, as a project in blocks does. Default: all that the room has. */
  lanes?: number;
  /** Makes the room private to those who know it. Lanes only. */
  secret?: string;
  /** The handshake's user. Default: `name`; but `player` and some digits on TurboWarp or with a secret. */
  account?: string;
  /** How the server's owner can reach you. It goes in the User-Agent, and TurboWarp requires it. */
  contact?: string;
  /** How long a user who has stopped answering is waited for, before sends to them fail. Default: 60,000. */
  graceMs?: number;
  /**
   * Any text that this program keeps from run to run. A new peer with the key of a silent one replaces it.
   * Default: in a browser, one that is kept for the tab; otherwise none.
   */
  resumeKey?: string;
  /** Default: true. With false, plain messages to this peer fail, and none is confirmed. Requests still work. */
  listens?: boolean;
  /** Replaces the clock, the sockets or the like, for simulations. */
  runtime?: Partial<Runtime>;
}

export interface SendOptions {
  signal?: AbortSignal;
  /** Default: none. A send then fails only for lack of progress. A request waits 60 s more for its answer. */
  timeoutMs?: number;
  onProgress?: (progress: Progress & { to: User }) => void;
}

export interface CloseOptions {
  /** Default: 5,000. */
  drainMs?: number;
  signal?: AbortSignal;
}

export interface Status {
  readonly state: 'idle' | 'connecting' | 'online' | 'reconnecting' | 'closed';
  /** Why the peer is reconnecting, or why it closed by itself. */
  readonly error?: CloudpostError;
  /** Something that the user should be told, such as that the room holds traffic we cannot read. */
  readonly notice?: string;
}

export interface PeerEvents {
  message: { from: User; data: Data };
  join: User;
  leave: { user: User; reason: LeaveReason };
  /** The user said goodbye, was replaced, or stayed away for longer than the grace. */
  gone: User;
  /** A new peer, which joins next, has the resume key of one that is silent or gone. */
  replace: { user: User; by: User };
  status: Status;
  state: { from: User; data: Data };
  beacon: Beacon;
  /** A cloud variable changed: `own` if we wrote it. */
  variable: { name: string; value: string; own: boolean };
  /** One step of the protocol, in words, for a debug log. */
  trace: Trace;
}

export interface Lock {
  readonly variable: string;
  /** `undefined` when free. A holder who is not listed has the name `?`. */
  readonly holder: User | undefined;
}

export type Handler = (data: Data, context: { from: User; wantsAnswer: boolean }) => unknown;

export type MessageHandler = (message: PeerEvents['message']) => unknown;

export interface Peer extends AsyncDisposable {
  readonly id: string;
  readonly name: string;
  readonly url: string;
  readonly room: string;
  readonly link: LinkName;
  readonly profile: ProfileName;
  /** Everyone else. The array is replaced, never changed. */
  readonly users: readonly User[];
  /** Those who have dropped off `users`, and may yet return. Sends to them wait. */
  readonly away: readonly User[];
  readonly graceMs: number;
  readonly status: Status;
  /** This peer's own monotonic clock and timers. */
  readonly clock: Clock;
  /** The link's locks as this peer sees them now: one on classic, and on lanes eight, or more where a crowd has added some. */
  readonly locks: readonly Lock[];
  readonly stats: Readonly<Stats>;

  /** Returns a function that removes the listener. */
  on<Name extends keyof PeerEvents>(name: Name, listener: (event: PeerEvents[Name]) => void): () => void;

  /** Connects, and resolves once those present have had time to answer. */
  join(): Promise<void>;

  /** Resolves when the recipient has the whole message, intact. */
  send(to: Recipient, data: Sendable, options?: SendOptions): Promise<void>;
  /** Resolves when all have it. Otherwise it rejects, once all have settled, with `error.outcomes`. */
  send(to: readonly Recipient[], data: Sendable, options?: SendOptions): Promise<Outcome[]>;

  /**
   * Sends a message to everyone who is here now, and writes it once. Resolves with each one's outcome when all
   * have it, have failed, or have dropped off the list. Once under way, it rejects only if it is aborted.
   */
  broadcast(data: Sendable, options?: SendOptions): Promise<Outcome[]>;

  /**
   * Takes messages one at a time, in place of `message` listeners. Each is confirmed to its sender only once
   * the handler has finished with it, and its send fails if the handler throws. Returns its own remover.
   */
  receive(handler: MessageHandler): () => void;

  /** Answers requests and notifications on a topic, one handler to a topic. Returns its own remover. */
  handle(topic: string, handler: Handler): () => void;
  /** Resolves with what the recipient's handler returns. */
  request(to: Recipient, topic: string, data?: Sendable, options?: SendOptions): Promise<Data>;
  /** A request without an answer: resolves on delivery, whether or not a handler is there to take it. */
  notify(to: Recipient, topic: string, data?: Sendable, options?: SendOptions): Promise<void>;
  /** To several, as `send` does it. */
  notify(to: readonly Recipient[], topic: string, data?: Sendable, options?: SendOptions): Promise<Outcome[]>;

  /** Newest value only, to everyone, unacknowledged. At most 1 KiB. */
  setState(data: Sendable): void;

  /**
   * Writes a small, time-stamped value once, to everyone, ahead of waiting messages. It may be lost or
   * overtaken, but is never repeated. Topic and data may hold 60 bytes together. A beacon that is still
   * waiting is replaced by a newer one on the same topic.
   */
  beacon(topic: string, data?: Sendable): void;

  /** Lets waiting messages drain for a bounded time, or until `signal` aborts, says goodbye, and rejects the rest. */
  close(options?: CloseOptions): Promise<void>;
}
