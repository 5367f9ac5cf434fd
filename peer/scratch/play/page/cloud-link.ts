export interface Write {
  name: string;
  value: string | number;
}

export interface LinkListener {
  onWrite(write: Write): void;
  /** The problem is the server's own reason, if it gave one. */
  onStatus(isOnline: boolean, problem: string): void;
}

export const OWN_CLOUD = location.origin.replace(/^http/, 'ws');

/** Short, because the server is in the same building. Each wait is drawn from this to twice this. */
const RETRY_MS = 400;
const RETRY_AFTER_REFUSAL_MS = 3000;
const CONNECT_MS = 4000;
/** The server sends a heartbeat every second. */
const SILENCE_MS = 5000;
const SERVER_STOPPING = 1001;

/** A connection to the cloud that served the page. As on Scratch, what is written while it is down is lost. */
export class CloudLink {
  readonly #identity: { user: string; project_id: string };
  readonly #listener: LinkListener;
  #socket: WebSocket | undefined;
  #timer = 0;

  constructor(user: string, room: string, listener: LinkListener) {
    this.#identity = { user, project_id: room };
    this.#listener = listener;
    this.#connect();
  }

  write({ name, value }: Write): void {
    if (this.#socket?.readyState === WebSocket.OPEN)
      this.#socket.send(JSON.stringify({ method: 'set', name, value }));
  }

  #connect(): void {
    const socket = new WebSocket(OWN_CLOUD);
    this.#socket = socket;
    this.#after(CONNECT_MS, () => this.#retry());
    let isOnline = false;
    socket.onopen = () =>
      socket.send(JSON.stringify({ method: 'handshake', ...this.#identity, asks: 'heartbeats' }));
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      // A refusal may come as a line of plain English.
      if (!data.startsWith('{')) return;
      this.#after(SILENCE_MS, () => this.#retry());
      if (!isOnline) this.#listener.onStatus(true, '');
      isOnline = true;
      for (const line of data.trim().split('\n')) {
        const { method, name, value } = JSON.parse(line);
        if (method === 'set') this.#listener.onWrite({ name, value });
      }
    };
    socket.onclose = ({ code, reason }) => this.#retry(code === SERVER_STOPPING ? '' : reason);
  }

  #retry(problem = ''): void {
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = undefined;
    this.#after(
      (problem ? RETRY_AFTER_REFUSAL_MS : RETRY_MS) * (1 + Math.random()),
      () => void this.#knock(),
    );
    this.#listener.onStatus(false, problem);
  }

  /** Each socket that fails makes Firefox hold back the next, by up to a minute. A plain request has no such cost. */
  async #knock(): Promise<void> {
    const giveUp = new AbortController();
    this.#after(CONNECT_MS, () => giveUp.abort());
    const answer = await fetch(import.meta.url, { method: 'HEAD', signal: giveUp.signal }).catch(
      () => undefined,
    );
    if (answer?.ok) this.#connect();
    else this.#retry();
  }

  #after(delayMs: number, act: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(act, delayMs);
  }
}
