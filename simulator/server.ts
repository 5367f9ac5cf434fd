import { Cloud, type CloudOptions, type Connection, type Faults } from '../cloud-server/core/cloud.ts';
import type { Refusal } from '../cloud-server/core/refusals.ts';
import type { Socket, SocketListener } from '../peer/index.ts';
import type { Timeline } from './timeline.ts';

const CONNECT_MS = 1;
export const ABNORMAL_CLOSURE = 1006;

/** Whoever is at the far end of a socket. Only those of the same group hear each other. */
export interface Caller {
  readonly group: object | undefined;
}

/** The real cloud core on simulated time, behind sockets. It can go down, and come back empty. */
export class SimulatedServer {
  /** Every write or client that the cloud turned away or held back, but for the faults that it was asked for. */
  readonly refusals: Refusal[] = [];
  readonly #timeline: Timeline;
  readonly #options: CloudOptions;
  readonly #open = new Set<(code: number) => void>();
  /** By connection id. */
  #callers = new Map<number, Caller | undefined>();
  #cloud: Cloud | undefined;
  #wakeAtMs = Infinity;

  constructor(timeline: Timeline, options: CloudOptions) {
    this.#timeline = timeline;
    this.#options = options;
    this.start();
  }

  start(): void {
    if (this.#cloud) return;
    this.#cloud = new Cloud(this.#options);
    this.#cloud.observers.add({
      refused: (_connection, refusal) => refusal.kind !== 'fault' && this.refusals.push(refusal),
    });
  }

  stop(): void {
    this.closeAll(ABNORMAL_CLOSURE);
    this.#cloud = undefined;
    this.#callers = new Map();
  }

  closeAll(code: number): void {
    for (const close of this.#open) close(code);
  }

  setFaults(faults: Faults): void {
    // While the server is down, a spare cloud checks them.
    (this.#cloud ?? new Cloud()).setFaults(faults, this.#timeline.nowMs);
    this.#schedule();
    this.#options.faults = { ...this.#options.faults, ...faults };
  }

  connect(listener: SocketListener, caller?: Caller): Socket {
    const timeline = this.#timeline;
    let accepted: { cloud: Cloud; connection: Connection } | undefined;
    let isClosed = false;
    let isWanted = true;
    const tell = (callback: () => void): void => void timeline.after(0, () => isWanted && callback());
    const hangUp = (): void => {
      isClosed = true;
      if (accepted && this.#open.delete(close)) this.#handleClose(accepted.cloud, accepted.connection);
    };
    const close = (code: number, reason = ''): void => {
      hangUp();
      tell(() => listener.onClose(code, reason));
    };
    timeline.after(CONNECT_MS, () => {
      const cloud = this.#cloud;
      if (isClosed) return;
      if (!cloud) return close(ABNORMAL_CLOSURE, 'ECONNREFUSED');
      const send = (text: string): void => tell(() => listener.onText(text));
      const hears = (writerId?: number): boolean => this.#hears(caller, writerId);
      accepted = { cloud, connection: cloud.connect({ send, close, hears }, timeline.nowMs) };
      this.#callers.set(accepted.connection.id, caller);
      this.#open.add(close);
      if (!isClosed) listener.onOpen();
    });
    return {
      send: (text) => {
        if (!isClosed) accepted?.cloud.handleText(accepted.connection, text, timeline.nowMs);
        this.#schedule();
      },
      close: () => {
        isWanted = false;
        hangUp();
      },
    };
  }

  #handleClose(cloud: Cloud, connection: Connection): void {
    const callers = this.#callers;
    cloud.handleClose(connection, this.#timeline.nowMs);
    // A batch may still hold its writes.
    this.#timeline.after(2 * cloud.settings.batchMs, () => callers.delete(connection.id));
    this.#schedule();
  }

  #hears(caller: Caller | undefined, writerId: number | undefined): boolean {
    if (writerId !== undefined) return this.#callers.get(writerId)?.group === caller?.group;
    // The stored values would carry news across a split.
    return ![...this.#callers.values()].some((other) => other?.group);
  }

  #schedule(): void {
    const atMs = this.#cloud?.nextDeadlineMs() ?? Infinity;
    if (atMs >= this.#wakeAtMs) return;
    this.#wakeAtMs = atMs;
    this.#timeline.at(atMs, () => {
      if (this.#wakeAtMs !== atMs) return;
      this.#wakeAtMs = Infinity;
      this.#cloud?.handleTime(this.#timeline.nowMs);
      this.#schedule();
    });
  }
}
