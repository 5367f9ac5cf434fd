import type { Command, Report } from '../report.ts';

const RETRY_MS = 1000;
/** Reports come five times a second, so this is long for any working link. */
const STALE_AFTER_MS = 3000;
/** A socket whose network has gone may take minutes to say so. */
const GIVE_UP_AFTER_MS = 6000;

export type Loss = 'no-token' | 'silent' | 'closed';

export interface FeedListener {
  /** The server knows nothing of what was asked on earlier sockets. */
  opened(): void;
  reported(report: Report): void;
  /** What was reported is stale until the next report. */
  lost(loss: Loss): void;
}

/** The page's socket to the server. It notices silence, and keeps trying. */
export class Feed {
  #open: () => WebSocket | undefined;
  #listener: FeedListener;
  #socket: WebSocket | undefined;
  #timers: ReturnType<typeof setTimeout>[] = [];
  #isLive = false;
  #commandsSent = 0;

  /** `open` gives nothing while the page has no token. */
  constructor(open: () => WebSocket | undefined, listener: FeedListener) {
    this.#open = open;
    this.#listener = listener;
  }

  connect(): void {
    const socket = this.#open();
    this.#socket = socket;
    this.#commandsSent = 0;
    if (!socket) {
      this.#retry('no-token');
      return;
    }
    this.#expectNews();
    socket.onopen = () => {
      this.#isLive = true;
      this.#listener.opened();
    };
    socket.onmessage = ({ data }) => {
      this.#isLive = true;
      this.#expectNews();
      this.#listener.reported(JSON.parse(data));
    };
    socket.onclose = () => this.#retry('closed');
  }

  /** Nothing is sent on a silent link, where it might take effect long after it was meant to. */
  send(command: Command): void {
    if (!this.#isLive) return;
    this.#commandsSent++;
    this.#socket?.send(JSON.stringify(command));
  }

  /** Whether the report was made after the server had read every command. */
  isCurrent({ commandsRead }: Report): boolean {
    return commandsRead === this.#commandsSent;
  }

  #expectNews(): void {
    this.#setTimers(
      setTimeout(() => this.#lose('silent'), STALE_AFTER_MS),
      setTimeout(() => this.#retry('silent'), GIVE_UP_AFTER_MS),
    );
  }

  #setTimers(...timers: ReturnType<typeof setTimeout>[]): void {
    for (const timer of this.#timers) clearTimeout(timer);
    this.#timers = timers;
  }

  #lose(loss: Loss): void {
    this.#isLive = false;
    this.#listener.lost(loss);
  }

  #retry(loss: Loss): void {
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#setTimers(setTimeout(() => this.connect(), RETRY_MS));
    this.#lose(loss);
  }
}
