import { callSafely } from '../../common/emitter.ts';
import type { CloudpostError } from '../../protocol/errors.ts';
import type { LinkName } from '../../protocol/limits.ts';
import { Observer } from '../../protocol/observer/observer.ts';
import type { Sighting } from '../../protocol/observer/sightings.ts';
import { drawId } from '../../protocol/roster/self.ts';
import { drawNumber } from '../../protocol/wire/digits.ts';
import { nodeRuntime } from '../runtimes/node/runtime.ts';
import type { Runtime } from '../runtimes/runtime.ts';
import { badOption, serviceAt } from './address.ts';
import { Connection } from './connection.ts';
import { resolveSettings, type Settings } from './settings.ts';
import type { PeerOptions } from './types.ts';

export type { Party, Sighting } from '../../protocol/observer/sightings.ts';

/** `link` only chooses the default room: both links are always read. */
export type WatchOptions = Omit<PeerOptions, 'name'>;

export interface Watcher {
  readonly url: string;
  readonly room: string;
  /** Known once a frame has been read. */
  readonly link: LinkName | undefined;
  /** Resolves on `close()`. Rejects if the server refuses us, or cannot be reached at the start. */
  readonly done: Promise<void>;
  close(): void;
}

/** Tells all that passes in a room. It sends the server a handshake, and nothing else. */
export function watchRoom(options: WatchOptions, onSighting: (sighting: Sighting) => void): Watcher {
  const runtime = { ...nodeRuntime, ...options.runtime };
  const name = `player${drawNumber(6, runtime.random)}`;
  const settings = resolveSettings({ ...options, name }, runtime.random);
  if (serviceAt(settings.url) === 'scratch' && options.account === undefined) {
    throw badOption('Scratch needs to know whose login this is. Give your username as the account.');
  }
  return new RoomWatcher(settings, runtime, onSighting);
}

class RoomWatcher implements Watcher {
  readonly url: string;
  readonly room: string;
  readonly done: Promise<void>;
  readonly #runtime: Runtime;
  readonly #observer: Observer;
  readonly #connection: Connection;
  readonly #onSighting: (sighting: Sighting) => void;
  readonly #startMs: number;
  #settle: ((error?: unknown) => void) | undefined;
  #timer: { atMs: number; cancel(): void } | undefined;
  #hasConnected = false;

  constructor(settings: Settings, runtime: Runtime, onSighting: (sighting: Sighting) => void) {
    const { url, room, secret } = settings;
    const observer = new Observer(runtime.compressors);
    this.url = url;
    this.room = room;
    this.#runtime = runtime;
    this.#observer = observer;
    this.#onSighting = onSighting;
    this.#startMs = runtime.clock.now();
    this.#connection = new Connection(settings, runtime, {
      onConnect: () => {
        this.#hasConnected = true;
        this.#step((nowMs) => observer.handleConnect(nowMs));
      },
      onVariables: (writes) =>
        this.#step((nowMs) => {
          for (const { name, value } of writes) observer.handleVariable(name, value, nowMs);
        }),
      onDisconnect: (error) => this.#handleDisconnect(error),
    });
    this.done = new Promise((resolve, reject) => {
      this.#settle = (error) => (error ? reject(error) : resolve());
    });
    const open = async (): Promise<void> => {
      if (secret) observer.wrapping = await runtime.seal(drawId(runtime.random), secret, room);
      if (this.#settle) this.#connection.open();
    };
    open().catch((error) => this.#end(error));
  }

  get link(): LinkName | undefined {
    return this.#observer.link;
  }

  close(): void {
    this.#end();
  }

  get #nowMs(): number {
    return this.#runtime.clock.now() - this.#startMs;
  }

  #end(error?: unknown): void {
    this.#connection.stop();
    this.#timer?.cancel();
    this.#settle?.(error);
    this.#settle = undefined;
  }

  #handleDisconnect(error: CloudpostError): void {
    this.#step((nowMs) => this.#observer.handleDisconnect(error, nowMs));
    if (error.code === 'refused' || !this.#hasConnected) this.#end(error);
  }

  #step(handle: (nowMs: number) => void): void {
    handle(this.#nowMs);
    // The listener may close the watcher part way through.
    for (const sighting of this.#observer.pollSightings()) {
      if (this.#settle) callSafely(this.#onSighting, sighting);
    }
    const atMs = this.#observer.deadlineMs;
    if (!this.#settle || atMs >= (this.#timer?.atMs ?? Infinity)) return;
    this.#timer?.cancel();
    const cancel = this.#runtime.clock.after(Math.max(0, atMs - this.#nowMs), () => {
      this.#timer = undefined;
      this.#step((nowMs) => this.#observer.handleTime(nowMs));
    });
    this.#timer = { atMs, cancel };
  }
}
