import { CloudpostError, notSent, type Outcome, type User } from '../../protocol/errors.ts';
import type { Stats } from '../../protocol/events.ts';
import { type LinkName, MAX_STATE_BYTES, type ProfileName } from '../../protocol/limits.ts';
import { checkTopic, type Message, toMessage } from '../../protocol/message.ts';
import { drawId } from '../../protocol/roster/self.ts';
import type { Clock, Runtime } from '../runtimes/runtime.ts';
import { keyOf } from './directory.ts';
import { checkSendOptions, watchLimits } from './send-limits.ts';
import { Session } from './session.ts';
import { resolveSettings } from './settings.ts';
import type {
  Data,
  Handler,
  Lock,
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
  readonly profile: ProfileName;
  readonly clock: Clock;
  readonly #session: Session;
  #joined: Promise<void> | undefined;
  #closed: Promise<void> | undefined;

  constructor(options: PeerOptions, defaults: Runtime) {
    const runtime = { ...defaults, ...options?.runtime };
    const settings = resolveSettings({ ...options }, runtime.random);
    this.id = drawId(runtime.random);
    this.name = settings.name;
    this.url = settings.url;
    this.room = settings.room;
    this.link = settings.link;
    this.profile = settings.profile;
    this.clock = runtime.clock;
    this.#session = new Session(this.id, settings, runtime);
  }

  get users(): readonly User[] {
    return this.#session.directory.users;
  }

  get status(): Status {
    return this.#session.status;
  }

  get locks(): readonly Lock[] {
    return this.#session.endpoint.locks(this.clock.now());
  }

  get stats(): Readonly<Stats> {
    return { ...this.#session.stats };
  }

  on<Name extends keyof PeerEvents>(name: Name, listener: (event: PeerEvents[Name]) => void): () => void {
    const { emitter, mailbox, driver } = this.#session;
    if (name === 'message' || name === 'state') {
      // Not at once: the listener may use the remover that this call has yet to return.
      queueMicrotask(() => {
        mailbox.flush();
        driver.drain();
      });
    }
    return emitter.on(name, listener);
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
    const message = toMessage(data);
    return Array.isArray(to)
      ? this.#sendToSeveral(to, message, options)
      : this.#send(to as Recipient, message, options);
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

  async notify(
    to: Recipient,
    topic: string,
    data: Sendable = null,
    options: SendOptions = {},
  ): Promise<void> {
    this.#checkCanSend(options);
    checkTopic(topic);
    return this.#send(to, toMessage(data, { role: 'notification', id: 0, topic }), options);
  }

  setState(data: Sendable): void {
    this.#session.endpoint.stack.state.set(toMessage(data, undefined, MAX_STATE_BYTES));
    this.#session.driver.poke();
  }

  beacon(topic: string, data: Sendable = null): void {
    checkTopic(topic);
    this.#session.endpoint.stack.beacons.set(topic, data);
    this.#session.driver.poke();
  }

  close({ drainMs = DEFAULT_DRAIN_MS }: { drainMs?: number } = {}): Promise<void> {
    this.#closed ??= this.#close(drainMs);
    return this.#closed;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #close(drainMs: number): Promise<void> {
    const session = this.#session;
    const { sends, requests, connection, endpoint, driver } = session;
    await this.#waitUntil(() => sends.count + requests.openCount === 0, drainMs);
    if (connection.isOpen && session.stats.writes > 0) {
      endpoint.stack.leave(this.clock.now());
      driver.poke();
      await this.#waitUntil(() => endpoint.hasLeft || !connection.isOpen, GOODBYE_MS);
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

  #send(to: Recipient, message: Message, options: SendOptions): Promise<void> {
    const { sends } = this.#session;
    let stopWatching = (): void => {};
    return new Promise<void>((resolve, reject) => {
      const send = sends.start(to, message, options.onProgress, (error) =>
        error ? reject(error) : resolve(),
      );
      stopWatching = watchLimits(options, this.clock, (code, text) => sends.cancel(send, code, text));
    }).finally(() => stopWatching());
  }

  async #sendToSeveral(
    all: readonly Recipient[],
    message: Message,
    options: SendOptions,
  ): Promise<Outcome[]> {
    // Someone who is named twice gets it once.
    const byUser = new Map<string, Promise<void>>();
    const sendOnce = async (to: Recipient): Promise<Outcome> => {
      const [user, namesake] = this.#session.directory.find(keyOf(to));
      const key = user && !namesake ? user.id : keyOf(to);
      if (!byUser.has(key)) byUser.set(key, this.#send(to, message, options));
      await byUser.get(key);
      return { to, ok: true };
    };
    const outcomes = await Promise.all(
      all.map((to) => sendOnce(to).catch((error: CloudpostError): Outcome => ({ to, ok: false, error }))),
    );
    const errors = outcomes.flatMap((outcome) => (outcome.ok ? [] : [outcome.error]));
    if (errors.length === 0) return outcomes;
    const noneSent = outcomes.every((outcome) => !outcome.ok && outcome.error.delivery === 'not-sent');
    const text = `${errors.length} of ${all.length} sends failed: see error.outcomes. ${errors[0]?.message}`;
    throw new CloudpostError('some-failed', text, { outcomes, delivery: noneSent ? 'not-sent' : 'unknown' });
  }
}
