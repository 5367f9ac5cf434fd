import { Emitter } from '../../../common/emitter.ts';
import { type CloudpostError, notSent } from '../../../protocol/errors.ts';
import { NO_VALUE } from '../../../protocol/variables/copy.ts';
import { dataOf, isLive, type Value } from '../../../protocol/variables/entry.ts';
import {
  MAX_CLAIM_BYTES,
  MAX_VALUE_BYTES,
  MAX_WAITING_CHANGES,
  MAX_WAITING_CLAIMS,
} from '../../../protocol/variables/limits.ts';
import { Replica } from '../../../protocol/variables/replica.ts';
import type { News } from '../../../protocol/variables/shared.ts';
import { type Attached, attach } from '../../client/attach.ts';
import type { Json, Peer, Sendable } from '../../client/types.ts';
import { isOnline, oncePerPeer, whenClosed } from '../per-peer.ts';
import { checkName, toValue } from './arguments.ts';
import type { SharedVariables, VariableChange } from './types.ts';

/** A promise whose rejection is no fault if nobody awaits it: games call `set` and go on. */
class Pending<Result> {
  resolve!: (result: Result) => void;
  reject!: (error: unknown) => void;
  readonly promise = new Promise<Result>((resolve, reject) => Object.assign(this, { resolve, reject }));

  constructor() {
    this.promise.catch(() => {});
  }
}

/** Turns calls into changes to the replica, and its news into promises and events. */
class Variables implements SharedVariables {
  isReady = false;
  readonly #peer: Peer;
  readonly #replica: Attached<Replica>;
  readonly #emitter = new Emitter<{ change: VariableChange }>();
  readonly #ready = new Pending<void>();
  /** By name, and then by ticket. */
  readonly #changes = new Map<string, Map<number, Pending<void>>>();
  readonly #claims = new Map<string, Pending<boolean>>();
  #changeCount = 0;

  constructor(peer: Peer) {
    this.#peer = peer;
    this.#replica = attach(peer, Replica, (news: News) => this.#handleNews(news));
    const start = () => {
      if (!isOnline(peer)) return;
      this.#replica.part.start(peer.clock.now());
      this.#replica.poke();
    };
    peer.on('status', start);
    start();
    whenClosed(peer, () => {
      const changes = [...this.#changes.values()].flatMap((byTicket) => [...byTicket.values()]);
      for (const pending of [this.#ready, ...changes, ...this.#claims.values()])
        pending.reject(this.#closedError());
    });
  }

  get ready(): Promise<void> {
    return this.#ready.promise;
  }

  get(name: string): Json | undefined {
    return dataOf(this.#replica.part.copy.get(name));
  }

  names(): string[] {
    return this.#replica.part.copy.names();
  }

  set(name: string, value: Sendable): Promise<void> {
    return this.#call(name, () => this.#change(name, toValue(value, MAX_VALUE_BYTES)));
  }

  delete(name: string): Promise<void> {
    return this.#call(name, () => this.#change(name, NO_VALUE));
  }

  claim(name: string, data: Sendable): Promise<boolean> {
    return this.#call(name, () => {
      const { copy, claims } = this.#replica.part;
      const value = toValue(data, MAX_CLAIM_BYTES);
      if (isLive(copy.get(name))) return Promise.resolve(false);
      const pending = new Pending<boolean>();
      const earlier = this.#claims.get(name);
      if (earlier) {
        earlier.promise.then(() => pending.resolve(false), pending.reject);
        return pending.promise;
      }
      copy.checkRoom(name, value);
      if (this.#claims.size >= MAX_WAITING_CLAIMS)
        throw notSent('queue-full', `${MAX_WAITING_CLAIMS} claims are waiting already. Await some first.`);
      claims.claim(name, value);
      this.#claims.set(name, pending);
      return pending.promise;
    });
  }

  on(name: 'change', listener: (change: VariableChange) => void): () => void {
    return this.#emitter.on(name, listener);
  }

  /** Not an async function, whose own promise would be an unhandled rejection when the peer closes. */
  #call<Result>(name: string, act: () => Promise<Result>): Promise<Result> {
    try {
      if (this.#peer.status.state === 'closed') throw this.#closedError();
      checkName(name);
      this.#replica.poke();
      return act();
    } catch (error) {
      return Promise.reject(error);
    }
  }

  #change(name: string, value: Value): Promise<void> {
    if (this.#changeCount >= MAX_WAITING_CHANGES)
      throw notSent('queue-full', `${MAX_WAITING_CHANGES} changes are waiting already. Await some first.`);
    const byTicket = this.#changes.get(name) ?? new Map<number, Pending<void>>();
    const ticket = this.#replica.part.copy.change(name, value, this.#peer.clock.now());
    if (ticket === undefined) return [...byTicket.values()].at(-1)?.promise ?? Promise.resolve();
    const pending = byTicket.get(ticket) ?? new Pending<void>();
    if (!byTicket.has(ticket)) this.#changeCount++;
    this.#changes.set(name, byTicket.set(ticket, pending));
    return pending.promise;
  }

  #handleNews(news: News): void {
    if (news.type === 'ready') {
      this.isReady = true;
      this.#ready.resolve();
    } else if (news.type === 'change') {
      const { name, value, by } = news;
      if (this.#emitter.has('change')) this.#emitter.emit('change', { name, value: dataOf(value), by });
    } else if (news.type === 'claimed') {
      this.#claims.get(news.name)?.resolve(news.isOurs);
      this.#claims.delete(news.name);
    } else {
      const byTicket = this.#changes.get(news.name);
      for (const [ticket, pending] of byTicket ?? []) {
        if (ticket > news.ticket) return;
        pending.resolve();
        byTicket?.delete(ticket);
        this.#changeCount--;
      }
      this.#changes.delete(news.name);
    }
  }

  #closedError(): CloudpostError {
    return this.#peer.status.error ?? notSent('closed', 'This peer is closed. Create a new one.');
  }
}

/** The room's shared variables, as this peer has them. There is one for each peer, however often it is called. */
export const sharedVariables: (peer: Peer) => SharedVariables = oncePerPeer((peer) => new Variables(peer));
