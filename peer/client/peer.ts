import { notSent, type Outcome } from '../../protocol/errors.ts';
import type { Stats } from '../../protocol/events.ts';
import { type LinkName, MAX_STATE_BYTES, type ProfileName } from '../../protocol/limits.ts';
import { checkTopic, type Payload, toPayload } from '../../protocol/payload.ts';
import { drawId } from '../../protocol/roster/self.ts';
import type { User } from '../../protocol/user.ts';
import { type Clock, nearZero, type Runtime } from '../runtimes/runtime.ts';
import { sessionsByPeer } from './attach.ts';
import { checkSendOptions } from './send-limits.ts';
import { Session } from './session.ts';
import { resolveSettings } from './settings.ts';
import type {
  CloseOptions,
  Data,
  Handler,
  Lock,
  MessageHandler,
  Peer,
  PeerEvents,
  PeerOptions,
  Recipient,
  Sendable,
  SendOptions,
  Status,
} from './types.ts';

const DEFAULT_DRAIN_MS = 5000;
/** Time to finish a frame, say goodbye and give the lock back. */
const GOODBYE_MS = 1500;
const CLOSING_CHECK_MS = 10;

/** The public face of a session: checks each call, and turns its outcome into a promise. */
export class RoomPeer implements Peer {
  readonly id: string;
  readonly name: string;
  readonly url: string;
  readonly room: string;
  readonly link: LinkName;
  readonly graceMs: number;
  readonly clock: Clock;
  readonly #session: Session;
  #joined: Promise<void> | undefined;
  #closed: Promise<void> | undefined;

  constructor(options: PeerOptions, defaults: Runtime) {
    const runtime = { ...defaults, ...options?.runtime };
    runtime.clock = nearZero(runtime.clock);
    const settings = resolveSettings({ ...options }, runtime.random);
    this.id = drawId(runtime.random);
    this.name = settings.name;
    this.url = settings.url;
    this.room = settings.room;
    this.link = settings.link;
    this.graceMs = settings.graceMs;
    this.clock = runtime.clock;
    this.#session = new Session(this.id, settings, runtime);
    sessionsByPeer.set(this, this.#session);
  }

  get profile(): ProfileName {
    return this.#session.profile;
  }

  get users(): readonly User[] {
    return this.#session.directory.users;
  }

  get away(): readonly User[] {
    return this.#session.directory.away;
  }

  get status(): Status {
    return this.#session.status.current;
  }

  get locks(): readonly Lock[] {
    return this.stats.writes + this.stats.framesRead === 0
      ? []
      : this.#session.endpoint.locks(this.clock.now());
  }

  get stats(): Readonly<Stats> {
    return { ...this.#session.stats };
  }

  on<Name extends keyof PeerEvents>(name: Name, listener: (event: PeerEvents[Name]) => void): () => void {
    if (name === 'message' || name === 'state') this.#flushSoon();
    return this.#session.emitter.on(name, listener);
  }

  receive(handler: MessageHandler): () => void {
    this.#flushSoon();
    return this.#session.mailbox.receive(handler);
  }

  async join(): Promise<void> {
    this.#checkOpen();
    if (this.status.state === 'idle') this.#joined = this.#session.join();
    await this.#joined;
  }

  send(to: Recipient, data: Sendable, options?: SendOptions): Promise<void>;
  send(to: readonly Recipient[], data: Sendable, options?: SendOptions): Promise<Outcome[]>;
  async send(
    to: Recipient | readonly Recipient[],
    data: Sendable,
    options: SendOptions = {},
  ): Promise<unknown> {
    this.#checkCanSend(options);
    return this.#deliver(to, toPayload(data), options);
  }

  async broadcast(data: Sendable, options: SendOptions = {}): Promise<Outcome[]> {
    this.#checkCanSend(options);
    return this.#session.deliveries.toEveryone(this.users, this.away, toPayload(data), options);
  }

  handle(topic: string, handler: Handler): () => void {
    return this.#session.requests.handle(topic, handler);
  }

  async request(
    to: Recipient,
    topic: string,
    data: Sendable = null,
    options: SendOptions = {},
  ): Promise<Data> {
    this.#checkCanSend(options);
    return this.#session.requests.request(to, topic, data, options);
  }

  notify(to: Recipient, topic: string, data?: Sendable, options?: SendOptions): Promise<void>;
  notify(to: readonly Recipient[], topic: string, data?: Sendable, options?: SendOptions): Promise<Outcome[]>;
  async notify(
    to: Recipient | readonly Recipient[],
    topic: string,
    data: Sendable = null,
    options: SendOptions = {},
  ): Promise<unknown> {
    this.#checkCanSend(options);
    checkTopic(topic);
    return this.#deliver(to, toPayload(data, { role: 'notification', id: 0, topic }), options);
  }

  setState(data: Sendable): void {
    this.#session.endpoint.setState(toPayload(data, undefined, MAX_STATE_BYTES));
    this.#session.driver.requestWrite();
  }

  beacon(topic: string, data: Sendable = null): void {
    checkTopic(topic);
    this.#session.endpoint.beacon(topic, data);
    this.#session.driver.requestWrite();
  }

  close({ drainMs = DEFAULT_DRAIN_MS, signal }: CloseOptions = {}): Promise<void> {
    this.#closed ??= this.#close(drainMs, signal);
    return this.#closed;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Not at once: the listener may use the remover that has yet to be returned. */
  #flushSoon(): void {
    void Promise.resolve().then(() => this.#session.mailbox.flush());
  }

  async #close(drainMs: number, signal?: AbortSignal): Promise<void> {
    const session = this.#session;
    const { sends, requests, mailbox, connection, endpoint, driver } = session;
    const isDrained = (): boolean =>
      sends.count + requests.openCount === 0 && !mailbox.isBusy && !endpoint.hasUnconfirmed;
    await this.#waitUntil(() => signal?.aborted || isDrained(), drainMs);
    if (connection.isOpen && session.stats.writes > 0) {
      endpoint.leave(this.clock.now());
      driver.poke();
      await this.#waitUntil(() => endpoint.hasLeft(this.clock.now()) || !connection.isOpen, GOODBYE_MS);
    }
    session.end();
  }

  async #waitUntil(isDone: () => boolean, limitMs: number): Promise<void> {
    const untilMs = this.clock.now() + limitMs;
    while (!isDone() && this.clock.now() < untilMs && this.status.state !== 'closed') {
      await new Promise<void>((resolve) => this.clock.after(CLOSING_CHECK_MS, resolve));
    }
  }

  #checkOpen(): void {
    const { state, error } = this.status;
    if (state === 'closed' && error) throw notSent(error.code, error.message);
    if (this.#closed) throw notSent('closed', 'This peer is closed. Create a new one.');
  }

  #checkCanSend(options: SendOptions): void {
    this.#checkOpen();
    if (this.status.state === 'idle') throw notSent('not-joined', 'Call join() before sending.');
    checkSendOptions(options);
  }

  #deliver(to: Recipient | readonly Recipient[], payload: Payload, options: SendOptions): Promise<unknown> {
    const { deliveries } = this.#session;
    return Array.isArray(to)
      ? deliveries.toSeveral(to, payload, options)
      : deliveries.toOne(to as Recipient, payload, options);
  }
}
