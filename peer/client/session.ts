import { Emitter } from '../../common/emitter.ts';
import { Endpoint } from '../../protocol/endpoint.ts';
import { CloudpostError } from '../../protocol/errors.ts';
import type { EndpointEvent, Stats, Step } from '../../protocol/events.ts';
import { MAX_MESSAGE_BYTES, PROFILES } from '../../protocol/limits.ts';
import { LanesLink } from '../../protocol/link/lanes.ts';
import type { Message } from '../../protocol/message.ts';
import { openWrapping } from '../../protocol/wire/frame.ts';
import { READS } from '../../protocol/wire/records.ts';
import type { Runtime } from '../runtimes/runtime.ts';
import { Connection } from './connection.ts';
import { Directory, UNREADABLE_NOTICE } from './directory.ts';
import { Driver } from './driver.ts';
import { Mailbox } from './mailbox.ts';
import { Requests } from './requests.ts';
import { Sends } from './sends.ts';
import type { Settings } from './settings.ts';
import type { PeerEvents, Status } from './types.ts';

/** A server that takes the socket and drops it this many times is not going to let us in. */
const MAX_FAILURES_WHILE_JOINING = 6;

/** Wires an endpoint to a connection and to the application, from the first join to the end. */
export class Session {
  readonly stats: Stats = { writes: 0, framesRead: 0, retries: 0, junk: 0, unreadable: 0 };
  readonly emitter = new Emitter<PeerEvents>();
  readonly directory = new Directory();
  readonly mailbox = new Mailbox(this.emitter);
  readonly endpoint: Endpoint;
  readonly connection: Connection;
  readonly driver: Driver;
  readonly sends: Sends;
  readonly requests: Requests;
  status: Status = { state: 'idle' };
  readonly #settings: Settings;
  readonly #runtime: Runtime;
  readonly #precompressing = new WeakSet<Message>();
  #joining: { resolve(): void; reject(error: unknown): void } | undefined;
  #isAttached = false;
  #hasConnected = false;
  #hasToldUnreadable = false;

  constructor(id: string, settings: Settings, runtime: Runtime) {
    const { clock, random, compressors } = runtime;
    const reads = compressors.unbrotli ? READS.brotli : READS.deflate;
    this.#settings = settings;
    this.#runtime = runtime;
    const endpoint = new Endpoint({
      identity: { id, name: settings.name, reads, limitBytes: MAX_MESSAGE_BYTES },
      link: settings.link,
      profile: PROFILES[settings.profile],
      isSocketWatched: runtime.noticesDeadSockets,
      random,
      compressors,
      stats: this.stats,
    });
    this.endpoint = endpoint;
    this.connection = new Connection(settings, runtime, {
      onConnect: () => this.#handleConnect(),
      onVariable: (name, value) => this.#handleVariable(name, value),
      onDisconnect: (error, failures) => this.#handleDisconnect(error, failures),
    });
    this.driver = new Driver(endpoint, this.connection, clock, {
      onEvent: (event) => this.#handleEvent(event),
      onMail: (mail) =>
        mail.envelope ? this.requests.handleMail(mail, mail.envelope) : this.mailbox.addMessage(mail),
      onWrite: (write) => this.emitter.emit('variable', { ...write, own: true }),
      takesMail: () => !this.mailbox.isFull && !this.requests.isSwamped,
    });
    const { directory, stats } = this;
    const isOnline = (): boolean => this.connection.isOpen;
    this.sends = new Sends({ endpoint, directory, clock, stats, isOnline, poke: () => this.driver.poke() });
    this.requests = new Requests(this.sends, clock, endpoint, (step, text) => this.#trace(step, text));
  }

  join(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#joining = { resolve, reject };
      this.#setStatus({ state: 'connecting' });
      this.#connect().catch((cause) => {
        const text = `Part of the library did not load (${cause}). Reload the page.`;
        this.end(new CloudpostError('unreachable', text, { cause }));
      });
    });
  }

  async #connect(): Promise<void> {
    const { link, secret, room } = this.#settings;
    const { id } = this.endpoint.stack.self.identity;
    // Only once, though join() may be called again: a second seal would use the same nonces.
    if (!this.#isAttached)
      this.endpoint.attach(
        link === 'classic' ? await this.#runtime.classicLink() : LanesLink,
        secret ? await this.#runtime.seal(id, secret, room) : openWrapping,
      );
    this.#isAttached = true;
    if (this.#joining) this.connection.open();
  }

  /** Stops everything at once. `error` is the cause, unless the application asked for it. */
  end(error?: CloudpostError): void {
    if (this.status.state === 'closed') return;
    this.driver.stop();
    this.#abandon(
      error ?? new CloudpostError('closed', 'The peer was closed first. Await it before close().'),
    );
    for (const user of this.directory.users) this.directory.remove(user);
    this.#setStatus(error ? { state: 'closed', error } : { state: 'closed' });
  }

  #abandon(error: CloudpostError): void {
    this.connection.stop();
    this.sends.cancelAll(error.code, error.message);
    for (const event of this.endpoint.pollEvents()) if (event.type === 'settled') this.#handleEvent(event);
    this.requests.abandon(error.code, error.message);
    this.#joining?.reject(error);
    this.#joining = undefined;
  }

  #setStatus(status: Status): void {
    this.status = Object.freeze(status);
    this.emitter.emit('status', this.status);
  }

  #trace(step: Step, text: string): void {
    this.emitter.emit('trace', { atMs: this.#runtime.clock.now(), step, text });
  }

  #handleConnect(): void {
    this.#hasConnected = true;
    this.endpoint.handleConnect(this.#runtime.clock.now());
    this.#trace('socket', `connected to room ${this.#settings.room}`);
    if (!this.#joining) this.#setStatus({ state: 'online' });
    this.driver.drain();
  }

  #handleVariable(name: string, value: string): void {
    this.endpoint.handleVariable(name, value, this.#runtime.clock.now());
    if (this.emitter.has('variable')) this.emitter.emit('variable', { name, value, own: false });
    this.driver.drain();
    this.#tellIfUnreadable();
  }

  /** A damaged frame is unreadable too, so this is news only when we can read nobody. */
  #tellIfUnreadable(): void {
    if (this.stats.unreadable === 0 || this.#hasToldUnreadable) return;
    if (this.status.state !== 'online' || this.directory.users.length > 0) return;
    this.#hasToldUnreadable = true;
    this.#setStatus({ state: 'online', notice: UNREADABLE_NOTICE });
  }

  #handleDisconnect(error: CloudpostError, failures: number): void {
    this.endpoint.handleDisconnect(this.#runtime.clock.now());
    this.#trace('socket', error.message);
    if (error.code === 'refused') {
      this.end(error);
    } else if (!this.#joining) {
      this.#setStatus({ state: 'reconnecting', error });
    } else if (!this.#hasConnected || failures >= MAX_FAILURES_WHILE_JOINING) {
      this.#abandon(error);
      this.#setStatus({ state: 'idle', error });
    }
    this.driver.drain();
  }

  #precompress(message: Message): void {
    if (this.#precompressing.has(message)) return;
    this.#precompressing.add(message);
    this.#runtime.compressors.precompress(message.bytes, this.#settings.profile === 'scratch', (result) => {
      message.precompressed = result;
      this.driver.poke();
    });
  }

  #handleEvent(event: EndpointEvent): void {
    // A listener may have closed the peer part way through a batch of events.
    if (this.status.state === 'closed' && event.type !== 'settled') return;
    switch (event.type) {
      case 'joined':
        this.#joining?.resolve();
        this.#joining = undefined;
        this.#setStatus({ state: 'online' });
        this.#tellIfUnreadable();
        break;
      case 'join':
        this.directory.add(event.user);
        this.sends.recheck();
        if (this.status.notice) this.#setStatus({ state: 'online' });
        this.emitter.emit('join', event.user);
        break;
      case 'leave':
        this.directory.remove(event.user);
        this.mailbox.forgetState(event.user);
        this.requests.abandon('peer-left', `${event.user.name} went away without answering.`, event.user);
        this.sends.recheck();
        this.emitter.emit('leave', { user: event.user, reason: event.reason });
        break;
      case 'new-pairing':
        this.requests.abandon('interrupted', `Contact with ${event.user.name} broke off.`, event.user);
        break;
      case 'progress':
        this.sends.handleProgress(event.outgoing, event.progress);
        break;
      case 'settled':
        this.sends.handleSettled(event.outgoing, event.error);
        break;
      case 'precompress':
        if (this.sends.isWaiting(event.outgoing)) this.#precompress(event.outgoing.message);
        break;
      case 'state':
        this.mailbox.setState(event.from, event.data);
        break;
      case 'beacon':
        this.emitter.emit('beacon', event.beacon);
        break;
      case 'trace':
        this.#trace(event.step, event.text);
        break;
      case 'doubt-socket':
        this.#trace('socket', 'hearing nothing at all: trying a new socket, in case ours has stalled');
        this.connection.open();
        break;
      case 'room-taken':
        this.end(new CloudpostError('room-taken', event.explanation));
        break;
    }
  }
}
