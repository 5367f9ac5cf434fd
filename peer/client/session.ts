import { Emitter } from '../../common/emitter.ts';
import { quoted } from '../../common/printable.ts';
import { Endpoint } from '../../protocol/endpoint.ts';
import { CloudpostError } from '../../protocol/errors.ts';
import type { EndpointEvent, ReceivedMessage, Stats, Step } from '../../protocol/events.ts';
import { MAX_MESSAGE_BYTES, PROFILES, type ProfileName } from '../../protocol/limits.ts';
import type { Write } from '../../protocol/link/link.ts';
import { resumeTag } from '../../protocol/roster/resumption.ts';
import {
  explainMismatch,
  profileFor,
  SCRATCH_LIMITS,
  type ServerLimits,
} from '../../protocol/server-limits.ts';
import { READS, READS_PIECES } from '../../protocol/wire/capabilities.ts';
import type { Runtime } from '../runtimes/runtime.ts';
import { serviceAt } from './address.ts';
import { Connection } from './connection.ts';
import { Deliveries } from './deliveries.ts';
import { Directory } from './directory.ts';
import { Driver } from './driver.ts';
import { Mailbox } from './mailbox.ts';
import { Requests } from './requests.ts';
import { Sends } from './sends.ts';
import type { Settings } from './settings.ts';
import { StatusKeeper, UNREADABLE_NOTICE } from './status.ts';
import type { PeerEvents } from './types.ts';

/** A server that takes the socket and drops it this many times is not going to let us in. */
const MAX_FAILURES_WHILE_JOINING = 6;

/** Wires an endpoint to a connection and to the application, from the first join to the end. */
export class Session {
  readonly stats: Stats = { writes: 0, framesRead: 0, retries: 0, junk: 0, unreadable: 0 };
  readonly emitter = new Emitter<PeerEvents>();
  readonly newsListeners = new Map<object, (news: unknown) => void>();
  readonly directory = new Directory();
  readonly mailbox = new Mailbox(this.emitter, {
    confirm: (message) => this.#confirm(message),
    refuse: (message, reason) => this.#refuse(message, reason),
  });
  readonly endpoint: Endpoint;
  readonly connection: Connection;
  readonly driver: Driver;
  readonly sends: Sends;
  readonly deliveries: Deliveries;
  readonly requests: Requests;
  readonly status: StatusKeeper;
  /** The nearest to the limits that we keep to now. */
  profile: ProfileName;
  readonly #settings: Settings;
  readonly #runtime: Runtime;
  readonly #id: string;
  #joining: { resolve(): void; reject(error: unknown): void } | undefined;
  #isPrepared = false;
  #hasConnected = false;

  constructor(id: string, settings: Settings, runtime: Runtime) {
    const { clock, random, compressors } = runtime;
    const reads = compressors.unbrotli ? READS.brotli : READS.deflate;
    const announced = {
      sharesVariables: 0,
      refusesMessages: Number(!settings.listens),
      readsPieces: READS_PIECES.parity,
      readsLanes: settings.readsLanes,
      readsEnvelopes: 1,
    };
    this.#id = id;
    this.profile = settings.profile;
    this.status = new StatusKeeper(clock, (status) => this.emitter.emit('status', status));
    this.#settings = settings;
    this.#runtime = runtime;
    const endpoint = new Endpoint({
      identity: {
        id,
        name: settings.name,
        reads,
        limitBytes: MAX_MESSAGE_BYTES,
        announced,
      },
      link: settings.link,
      profile: PROFILES[settings.profile],
      lonelyMs: PROFILES[serviceAt(settings.url) ?? settings.profile].lonelyMs,
      graceMs: settings.graceMs,
      random,
      compressors,
      stats: this.stats,
    });
    this.endpoint = endpoint;
    this.connection = new Connection(settings, runtime, {
      onConnect: () => this.#handleConnect(),
      onLimits: (limits) => this.#handleLimits(limits),
      onVariables: (writes) => this.#handleVariables(writes),
      onDisconnect: (error, failures) => this.#handleDisconnect(error, failures),
    });
    this.driver = new Driver(endpoint, this.connection, clock, {
      onEvent: (event) => this.#handleEvent(event),
      onWrite: ({ name, value }) => this.emitter.emit('variable', { name, value, own: true }),
    });
    const { directory, stats } = this;
    this.sends = new Sends({
      ...{ endpoint, directory, clock, stats, ownId: id },
      isOnline: () => this.connection.isOpen,
      notice: () => this.status.noticeOf('unreadable'),
      poke: () => this.driver.poke(),
    });
    this.deliveries = new Deliveries(this.sends, clock);
    this.requests = new Requests(
      this.sends,
      clock,
      endpoint,
      (step, text) => this.#trace(step, text),
      (message) => this.#confirm(message),
    );
  }

  join(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#joining = { resolve, reject };
      this.status.set({ state: 'connecting' });
      this.#connect().catch((cause) => {
        const text = `Part of the library did not load (${cause}). Reload the page.`;
        this.end(new CloudpostError('unreachable', text, { cause }));
      });
    });
  }

  async #connect(): Promise<void> {
    const { link, secret, resumeKey, room } = this.#settings;
    const runtime = this.#runtime;
    // Only once, though join() may be called again: a second seal would use the same nonces.
    if (!this.#isPrepared) {
      this.endpoint.prepare({
        resumeTag: resumeKey
          ? resumeTag(resumeKey, room, await runtime.sha256())
          : runtime.keepResumeTag?.(room, () => this.status.current.state === 'closed'),
        Link: link === 'classic' ? await runtime.classicLink() : undefined,
        seal: secret ? await runtime.seal(this.#id, secret, room) : undefined,
      });
    }
    this.#isPrepared = true;
    if (this.#joining) this.connection.open();
  }

  /** Stops everything at once. `error` is the cause, unless the application asked for it. */
  end(error?: CloudpostError): void {
    if (this.status.current.state === 'closed') return;
    this.driver.stop();
    this.#abandon(
      error ?? new CloudpostError('closed', 'The peer was closed first. Await it before close().'),
    );
    for (const user of [...this.directory.users, ...this.directory.away]) this.directory.set(user, 'gone');
    this.status.set(error ? { state: 'closed', error } : { state: 'closed' });
  }

  #abandon(error: CloudpostError): void {
    this.connection.stop();
    this.sends.cancelAll(error.code, error.message);
    for (const event of this.endpoint.pollEvents()) if (event.type === 'settled') this.#handleEvent(event);
    this.requests.abandon(error.code, error.message);
    this.#joining?.reject(error);
    this.#joining = undefined;
  }

  #trace(step: Step, text: string): void {
    this.emitter.emit('trace', { atMs: this.#runtime.clock.now(), step, text });
  }

  #handleConnect(): void {
    if (serviceAt(this.#settings.url) === 'scratch') this.#handleLimits(SCRATCH_LIMITS);
    this.#hasConnected = true;
    this.endpoint.handleConnect(this.#runtime.clock.now());
    if (this.status.current.state === 'reconnecting') this.requests.handleResume();
    this.#trace('socket', `connected to room ${this.#settings.room}`);
    if (!this.#joining) this.status.set({ state: 'online' });
    this.driver.drain();
  }

  #handleLimits(limits: ServerLimits): void {
    const chosen = this.#settings.isProfileGiven ? this.#settings.profile : undefined;
    const profile = profileFor(chosen, limits);
    this.profile = profile === PROFILES.scratch ? 'scratch' : 'turbowarp';
    this.endpoint.handleProfile(profile);
    this.status.setNotice('profile', explainMismatch(chosen, limits));
  }

  #handleVariables(writes: Write[]): void {
    const nowMs = this.#runtime.clock.now();
    for (const { name, value } of writes) {
      if (!this.connection.isOpen) break;
      this.endpoint.handleVariable(name, value, nowMs);
      if (this.emitter.has('variable')) this.emitter.emit('variable', { name, value, own: false });
      this.driver.deliver();
    }
    this.driver.handleFramesRead();
  }

  #handleDisconnect(error: CloudpostError, failures: number): void {
    this.endpoint.handleDisconnect(this.#runtime.clock.now());
    this.#trace('socket', error.message);
    if (error.code === 'refused') {
      this.end(error);
    } else if (!this.#joining) {
      this.status.set({ state: 'reconnecting', error });
    } else if (!this.#hasConnected || failures >= MAX_FAILURES_WHILE_JOINING) {
      this.#abandon(error);
      this.status.set({ state: 'idle', error });
    }
    this.driver.drain();
  }

  #confirm(message: ReceivedMessage): void {
    this.endpoint.confirm(message, this.#runtime.clock.now());
    this.driver.poke();
  }

  #refuse(message: ReceivedMessage, reason: unknown): void {
    this.#trace('junk', `refusing a message from ${message.from.name}: ${quoted(reason)}`);
    this.endpoint.refuse(message, this.#runtime.clock.now());
    this.driver.drain();
  }

  async #fetchPieceWriter(): Promise<void> {
    this.endpoint.handlePieceWriter(await this.#runtime.pieceWriter().catch(() => undefined));
    this.driver.poke();
  }

  #handleMessage(message: ReceivedMessage): void {
    if (message.envelope) this.requests.handleMessage(message, message.envelope);
    else if (this.#settings.listens) this.mailbox.addMessage(message);
    else this.#refuse(message, 'we do not listen');
  }

  #handleEvent(event: EndpointEvent): void {
    // A listener may have closed the peer part way through a batch of events.
    if (this.status.current.state === 'closed' && event.type !== 'settled') return;
    switch (event.type) {
      case 'joined':
        this.#joining?.resolve();
        this.#joining = undefined;
        this.status.set({ state: 'online' });
        break;
      case 'join':
        this.directory.set(event.user, 'users');
        this.sends.handleListChange(event.user);
        this.status.setNotice('unreadable', undefined);
        this.emitter.emit('join', event.user);
        break;
      case 'resume':
        this.requests.handleResume(event.user);
        break;
      case 'leave':
        this.directory.set(event.user, event.isAway ? 'away' : 'gone');
        this.mailbox.forgetState(event.user);
        if (event.isAway) {
          this.deliveries.handleAway(event.user);
          this.sends.handleListChange(event.user);
        }
        this.emitter.emit('leave', { user: event.user, reason: event.reason });
        break;
      case 'gone':
        this.directory.set(event.user, 'gone');
        this.mailbox.dropUnconfirmed(event.user);
        this.requests.abandon('peer-left', `${event.user.name} went away without answering.`, event.user);
        this.emitter.emit('gone', event.user);
        break;
      case 'replace':
        this.sends.handleReplace(event.user, event.by);
        this.emitter.emit('replace', { user: event.user, by: event.by });
        break;
      case 'new-pairing':
        this.mailbox.dropUnconfirmed(event.user);
        this.requests.abandon('interrupted', `Contact with ${event.user.name} broke off.`, event.user);
        break;
      case 'progress':
        this.sends.handleProgress(event.send, event.progress);
        break;
      case 'settled':
        this.sends.handleSettled(event.send, event.error);
        break;
      case 'compress':
        this.#runtime.compressors.precompress(event.payload.bytes, this.profile === 'scratch', (result) => {
          this.endpoint.handleCompressed(event.payload, result);
          this.driver.poke();
        });
        break;
      case 'needs-piece-writer':
        void this.#fetchPieceWriter();
        break;
      case 'message':
        this.#handleMessage(event.message);
        break;
      case 'unreadable':
        // A damaged frame is unreadable too, so this is news only when we can read nobody.
        if (this.directory.users.length === 0) this.status.setNotice('unreadable', UNREADABLE_NOTICE);
        break;
      case 'notice':
        this.status.setNotice('link', event.text);
        break;
      case 'state':
        this.mailbox.setState(event.from, event.data);
        break;
      case 'beacon':
        this.emitter.emit('beacon', event.beacon);
        break;
      case 'news':
        this.newsListeners.get(event.part)?.(event.news);
        break;
      case 'trace':
        this.#trace(event.step, event.text);
        break;
      case 'socket-stalled':
        this.#trace('socket', 'hearing nothing at all: trying a new socket, in case ours has stalled');
        this.connection.open();
        break;
      case 'room-taken':
        if (event.leftover) this.connection.delete(event.leftover);
        this.end(new CloudpostError('room-taken', event.explanation));
        break;
    }
  }
}
