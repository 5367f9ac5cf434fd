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
const QUIET_MS = 2000;
const ANSWER_MS = 3000;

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
    this.#after(ANSWER_MS, () => this.#retry());
    socket.onopen = () => {
      socket.send(JSON.stringify({ method: 'handshake', ...this.#identity }));
      this.#awaitQuiet();
      this.#listener.onStatus(true, '');
    };
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      this.#awaitQuiet();
      // A refusal may come as a line of plain English.
      for (const line of data.split('\n').filter((line) => line.startsWith('{')))
        this.#listener.onWrite(JSON.parse(line));
    };
    socket.onclose = ({ code, reason }) => this.#retry(code === 1001 ? '' : reason);
  }

  #awaitQuiet(): void {
    this.#after(QUIET_MS, () => void this.#probe());
  }

  /** Lost Wi-Fi leaves a socket open for minutes, and a page cannot ping. So we ask the server for something. */
  async #probe(): Promise<void> {
    this.#after(ANSWER_MS, () => this.#retry());
    const timer = this.#timer;
    const isAnswered = await fetch('/healthz', {
      method: 'HEAD',
      signal: AbortSignal.timeout?.(ANSWER_MS),
    }).then(
      () => true,
      () => false,
    );
    if (timer !== this.#timer) return;
    if (isAnswered) this.#awaitQuiet();
    else this.#retry();
  }

  #retry(problem = ''): void {
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = undefined;
    this.#after((problem ? RETRY_AFTER_REFUSAL_MS : RETRY_MS) * (1 + Math.random()), () => this.#connect());
    this.#listener.onStatus(false, problem);
  }

  #after(delayMs: number, act: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(act, delayMs);
  }
}
