import { Cloud, type CloudOptions, type Faults } from '../../cloud-server/core/cloud.ts';
import type { Refusal } from '../../cloud-server/core/refusals.ts';
import type { Socket, SocketListener } from '../../peer/index.ts';
import type { Timeline } from './timeline.ts';

const CONNECT_MS = 1;

/** The real cloud core on simulated time, behind sockets. It can go down, and come back empty. */
export class SimulatedServer {
  /** Every write or client that the cloud turned away or held back, but for the faults that it was asked for. */
  readonly refusals: Refusal[] = [];
  readonly #timeline: Timeline;
  readonly #options: CloudOptions;
  readonly #open = new Set<(code: number) => void>();
  #cloud: Cloud | undefined;
  #wakeAtMs = Infinity;

  constructor(timeline: Timeline, options: CloudOptions) {
    this.#timeline = timeline;
    this.#options = options;
    this.start();
  }

  start() {
    if (this.#cloud) return;
    this.#cloud = new Cloud(this.#options);
    this.#cloud.observers.add({
      refused: (_connection, refusal) => refusal.kind !== 'fault' && this.refusals.push(refusal),
    });
  }

  stop() {
    this.closeAll(1006);
    this.#cloud = undefined;
  }

  closeAll(code: number) {
    for (const close of this.#open) close(code);
  }

  setFaults(faults: Faults) {
    this.#options.faults = { ...this.#options.faults, ...faults };
    this.#cloud?.setFaults(faults, this.#timeline.nowMs);
    this.#schedule();
  }

  connect(listener: SocketListener): Socket {
    const timeline = this.#timeline;
    let cloud: Cloud | undefined;
    let connection;
    let isClosed = false;
    const hangUp = () => {
      isClosed = true;
      if (this.#open.delete(closeFromServer)) cloud?.handleClose(connection, timeline.nowMs);
      this.#schedule();
    };
    let isWanted = true;
    const closeFromServer = (code: number, reason = '') => {
      hangUp();
      timeline.at(timeline.nowMs, () => isWanted && listener.onClose(code, reason));
    };
    timeline.at(timeline.nowMs + CONNECT_MS, () => {
      cloud = this.#cloud;
      if (isClosed) return;
      if (!cloud) return closeFromServer(1006, 'ECONNREFUSED');
      const send = (text: string) =>
        void timeline.at(timeline.nowMs, () => isWanted && listener.onText(text));
      connection = cloud.connect({ send, close: closeFromServer }, timeline.nowMs);
      this.#open.add(closeFromServer);
      listener.onOpen();
    });
    return {
      send: (text) => {
        if (isClosed) return;
        cloud?.handleText(connection, text, timeline.nowMs);
        this.#schedule();
      },
      close: () => {
        isWanted = false;
        hangUp();
      },
    };
  }

  #schedule() {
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
