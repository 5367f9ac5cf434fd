import { Cloud, type CloudOptions, type Faults } from '../../cloud-server/core/cloud.ts';
import type { Socket, SocketListener } from '../../peer/index.ts';
import type { Timeline } from './timeline.ts';

const CONNECT_MS = 1;

/** The real cloud core on simulated time, behind sockets. It can go down, and come back empty. */
export class SimulatedServer {
  /** Every close that the cloud itself chose, such as for writing too fast. */
  readonly refusals: { code: number; reason: string }[] = [];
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
    this.#cloud ??= new Cloud(this.#options);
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
      const close = (code: number, reason: string) => {
        if (code >= 4000) this.refusals.push({ code, reason });
        closeFromServer(code, reason);
      };
      connection = cloud.connect({ send, close }, timeline.nowMs);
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
