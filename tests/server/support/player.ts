import { once } from 'node:events';
import { type ClientOptions, WebSocket } from 'ws';

export interface Heard {
  name: string;
  value: string | number;
}

/** A bare cloud client on a real socket, for tests and benchmarks. */
export class Player {
  readonly socket: WebSocket;
  readonly heard: Heard[] = [];
  readonly closed: Promise<{ code: number; reason: string }>;
  /** Replace this to count updates without keeping them. */
  onUpdate = (update: Heard): void => void this.heard.push(update);
  readonly identity: { user: string; project_id: string };

  constructor(url: string, room: string, user: string, options: ClientOptions = {}) {
    this.identity = { user, project_id: room };
    this.socket = new WebSocket(url, { headers: { 'User-Agent': 'cloudpost tests' }, ...options });
    this.socket.on('error', () => {});
    this.socket.on('message', (frame) => {
      for (const line of frame.toString().split('\n')) {
        if (!line.startsWith('{')) continue;
        const { name, value } = JSON.parse(line);
        this.onUpdate({ name, value });
      }
    });
    this.closed = new Promise((resolve) =>
      this.socket.once('close', (code, reason) => resolve({ code, reason: `${reason}` })),
    );
  }

  /** Resolves once the server has read the handshake, or has closed the socket. */
  async join(): Promise<this> {
    await once(this.socket, 'open');
    this.send({ method: 'handshake' });
    await this.sync();
    return this;
  }

  /** Writes a message as Scratch's own client does. */
  send({ method, ...fields }: { method: string; [field: string]: unknown }): void {
    this.socket.send(`${JSON.stringify({ method, ...this.identity, ...fields })}\n`);
  }

  set(name: string, value: unknown): void {
    this.send({ method: 'set', name, value });
  }

  /** The protocol acknowledges nothing, but a pong shows that all before the ping was read. */
  async sync(): Promise<void> {
    this.socket.ping();
    await Promise.race([once(this.socket, 'pong'), this.closed]);
  }

  async hears(count: number): Promise<Heard[]> {
    while (this.heard.length < count) {
      const closing = await Promise.race([once(this.socket, 'message').then(() => undefined), this.closed]);
      if (closing)
        throw new Error(`Closed with ${closing.code} after ${this.heard.length} of ${count} updates`);
    }
    return this.heard;
  }
}

export function joinRoom(
  url: string,
  room = '1',
  user = 'player1',
  options?: ClientOptions,
): Promise<Player> {
  return new Player(url, room, user, options).join();
}
