import { plainText } from '../../common/printable.ts';
import { CloudpostError } from '../../protocol/errors.ts';
import { STEADY_SOCKET_MS } from '../../protocol/limits.ts';
import type { Write } from '../../protocol/link/link.ts';
import type { ServerLimits } from '../../protocol/server-limits.ts';
import type { Runtime, Socket } from '../runtimes/runtime.ts';
import { serviceAt } from './address.ts';
import { decodeLine, encodeLine } from './cloud-messages.ts';
import type { Settings } from './settings.ts';

const FIRST_BACKOFF_MS = 200;
/** Raising it past the time that probing takes would let others remove us while we wait. */
const LONGEST_BACKOFF_MS = 4000;
const OPEN_WAIT_MS = 10_000;

/** Close codes after which trying again is pointless. */
const REFUSALS: Record<number, string> = {
  4002: 'the username is not accepted. Give a real Scratch account, or "player" and some digits, as the account',
  4004: 'this project is blocked there. Choose another room',
  4005: 'it must not be sent a Scratch cookie. Remove the cookie',
  4006: 'it requires a User-Agent. Give a contact',
};
const SETBACKS: Record<number, string> = { 4000: 'protocol error', 4003: 'it is full or overloaded' };

export interface ConnectionListener {
  onConnect(): void;
  /** Only our own server states them, and it does so before any variable. */
  onLimits?(limits: ServerLimits): void;
  /** All the changes that came together. */
  onVariables(writes: Write[]): void;
  /** It will try again, unless it is stopped or `error.code` is `refused`. */
  onDisconnect(error: CloudpostError, failuresInARow: number): void;
}

/** A socket to one room, which comes back after a jittered back-off whenever it is lost. */
export class Connection {
  readonly #settings: Settings;
  readonly #runtime: Runtime;
  readonly #headers: Record<string, string>;
  readonly #listener: ConnectionListener;
  #socket: Socket | undefined;
  #cancelTimer = (): void => {};
  #openedAtMs: number | undefined;
  #failuresInARow = 0;
  #serverSaid = '';

  constructor(settings: Settings, runtime: Runtime, listener: ConnectionListener) {
    this.#settings = settings;
    this.#runtime = runtime;
    this.#listener = listener;
    this.#headers = runtime.headers(settings.url, settings.contact);
  }

  get isOpen(): boolean {
    return this.#openedAtMs !== undefined;
  }

  get isCongested(): boolean {
    return this.#socket?.isCongested?.() ?? false;
  }

  /** Drops any socket that it has, and opens a new one. */
  open(): void {
    this.stop();
    this.#serverSaid = '';
    this.#cancelTimer = this.#runtime.clock.after(OPEN_WAIT_MS, () => this.#handleClose(0, 'no answer'));
    try {
      this.#socket = this.#runtime.connect(this.#settings.url, this.#headers, {
        onOpen: () => this.#handleOpen(),
        onText: (text) => this.#handleText(text),
        onClose: (code, reason) => this.#handleClose(code, reason),
      });
    } catch (error) {
      // A browser throws for ws:// from an https:// page.
      this.#handleClose(0, (error as Error).message);
    }
  }

  write(write: Write): void {
    this.#socket?.send(encodeLine('set', this.#settings.account, this.#settings.room, write));
  }

  delete(name: string): void {
    this.#socket?.send(encodeLine('delete', this.#settings.account, this.#settings.room, { name }));
  }

  stop(): void {
    this.#cancelTimer();
    this.#socket?.close();
    this.#socket = undefined;
    this.#openedAtMs = undefined;
  }

  #handleOpen(): void {
    this.#cancelTimer();
    this.#openedAtMs = this.#runtime.clock.now();
    const { account, room, url } = this.#settings;
    // The real services get just what their own clients send.
    const asksLimits = this.#listener.onLimits && !serviceAt(url);
    this.#socket?.send(encodeLine('handshake', account, room, asksLimits ? { asks: 'limits' } : undefined));
    this.#listener.onConnect();
  }

  #handleText(text: string): void {
    const writes: Write[] = [];
    for (const line of text.split('\n')) {
      const decoded = line === '' ? undefined : decodeLine(line);
      if (typeof decoded === 'string') this.#serverSaid = decoded;
      else if (decoded && 'name' in decoded) writes.push(decoded);
      else if (decoded) this.#listener.onLimits?.(decoded);
    }
    this.#listener.onVariables(writes);
  }

  #handleClose(code: number, reason: string): void {
    const { clock, random } = this.#runtime;
    const error = this.#explain(code, reason);
    if (clock.now() - (this.#openedAtMs ?? Infinity) >= STEADY_SOCKET_MS) this.#failuresInARow = 0;
    this.stop();
    const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** this.#failuresInARow++, LONGEST_BACKOFF_MS);
    if (error.code !== 'refused') {
      this.#cancelTimer = clock.after((backoffMs * (1 + random())) / 2, () => this.open());
    }
    this.#listener.onDisconnect(error, this.#failuresInARow);
  }

  #explain(code: number, reason: string): CloudpostError {
    const { url } = this.#settings;
    const said = plainText((this.#serverSaid || reason).trim(), 200);
    if (REFUSALS[code]) {
      const words = said && ` It said: ${said}`;
      return new CloudpostError(
        'refused',
        `The server at ${url} refused us (${code}): ${REFUSALS[code]}.${words}`,
      );
    }
    const details = [code >= 4000 && code, SETBACKS[code], said].filter(Boolean).join(', ');
    const why = details && ` (${details})`;
    if (this.isOpen) return new CloudpostError('offline', `The connection to ${url} was lost${why}.`);
    const advice = 'Check the address, or start a server with "cloudpost serve".';
    return new CloudpostError('unreachable', `No cloud server answers at ${url}${why}. ${advice}`);
  }
}
