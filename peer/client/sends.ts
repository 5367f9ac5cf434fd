import { callSafely } from '../../common/emitter.ts';
import type { Endpoint } from '../../protocol/endpoint.ts';
import { type CloudpostError, type ErrorCode, notSent, type User } from '../../protocol/errors.ts';
import type { Outgoing, Progress, Stats } from '../../protocol/events.ts';
import { MAX_WAITING_BYTES, MAX_WAITING_MESSAGES } from '../../protocol/limits.ts';
import type { Message } from '../../protocol/message.ts';
import type { Clock } from '../runtimes/runtime.ts';
import { type Directory, keyOf } from './directory.ts';
import type { Recipient, SendOptions } from './types.ts';

/** How long a send waits for a recipient who is not listed. At 20% loss, greetings can take seconds. */
const LISTING_WAIT_MS = 5000;
const SLOW_LINK_WAIT_MS = 6000;
/** A dead namesake takes this long to leave the list, and a short outage to pass. */
const LONGEST_LISTING_WAIT_MS = 30_000;
const RECHECK_MS = 250;
/** The recipient may have missed our hellos, so we say more while a send waits. */
const HELLO_PAUSE_MS = 600;

export interface SendsParts {
  endpoint: Endpoint;
  directory: Directory;
  clock: Clock;
  stats: Stats;
  isOnline(): boolean;
  /** Tells the driver that there may be something to write. */
  poke(): void;
}

export interface Send {
  readonly key: string;
  readonly message: Message;
  readonly startedAtMs: number;
  readonly onProgress: SendOptions['onProgress'];
  outgoing?: Outgoing;
  isCancelled: boolean;
  settle(error?: CloudpostError): void;
}

/** Every send that has not settled: first waiting for its recipient to be listed, then in the endpoint. */
export class Sends {
  readonly #parts: SendsParts;
  readonly #unaddressed = new Set<Send>();
  readonly #addressed = new Map<Outgoing, Send>();
  /** Sends to these recipients are waiting, so later ones must wait too, or they would overtake. */
  readonly #blocked = new Set<string>();
  #waitingBytes = 0;
  #cancelRecheck: (() => void) | undefined;

  constructor(parts: SendsParts) {
    this.#parts = parts;
  }

  get count(): number {
    return this.#unaddressed.size + this.#addressed.size;
  }

  /** Throws if it is refused outright. Otherwise `onSettle` is called once. */
  start(to: Recipient, message: Message, onProgress: Send['onProgress'], onSettle: Send['settle']): Send {
    const key = keyOf(to);
    if (key === this.#parts.endpoint.stack.self.identity.id) {
      throw notSent('unknown-user', 'A peer cannot send to itself. Pick one of its users.');
    }
    if (!this.hasRoom(message.bytes.length)) {
      const bound = `${MAX_WAITING_MESSAGES} messages or ${MAX_WAITING_BYTES / 2 ** 20} MiB`;
      throw notSent('queue-full', `Too much is waiting to be sent (${bound}). Await some sends first.`);
    }
    this.#waitingBytes += message.bytes.length;
    const send: Send = {
      key,
      message,
      onProgress,
      isCancelled: false,
      startedAtMs: this.#parts.clock.now(),
      settle: (error) => {
        if (!this.#unaddressed.delete(send) && !this.#addressed.delete(send.outgoing as Outgoing)) return;
        this.#waitingBytes -= message.bytes.length;
        onSettle(error);
      },
    };
    this.#unaddressed.add(send);
    this.#addressInTurn(send);
    return send;
  }

  hasRoom(byteCount: number): boolean {
    return this.count < MAX_WAITING_MESSAGES && this.#waitingBytes + byteCount <= MAX_WAITING_BYTES;
  }

  cancel(send: Send, code: ErrorCode, text: string): void {
    send.isCancelled = true;
    if (!send.outgoing) send.settle(notSent(code, text));
    else this.#parts.endpoint.abort(send.outgoing, code, text);
    this.#parts.poke();
  }

  cancelAll(code: ErrorCode, text: string): void {
    for (const send of [...this.#addressed.values(), ...this.#unaddressed]) this.cancel(send, code, text);
    this.#cancelRecheck?.();
    this.#cancelRecheck = undefined;
    this.#blocked.clear();
  }

  /** False as soon as it is cancelled, even before it has settled. */
  isWaiting(outgoing: Outgoing): boolean {
    return this.#addressed.get(outgoing)?.isCancelled === false;
  }

  handleProgress(outgoing: Outgoing, progress: Progress): void {
    const listener = this.#addressed.get(outgoing)?.onProgress;
    if (listener) callSafely(listener, { ...progress, to: outgoing.to });
  }

  handleSettled(outgoing: Outgoing, error: CloudpostError | undefined): void {
    this.#addressed.get(outgoing)?.settle(error);
  }

  /** Call when the user list changes. */
  recheck(): void {
    this.#blocked.clear();
    for (const send of this.#unaddressed) this.#addressInTurn(send);
  }

  #addressInTurn(send: Send): void {
    const name = this.#parts.directory.find(send.key)[0]?.name.toLowerCase() ?? send.key;
    if (!this.#blocked.has(name) && this.#address(send)) return;
    this.#blocked.add(name);
    this.#recheckLater();
  }

  #recheckLater(): void {
    this.#cancelRecheck ??= this.#parts.clock.after(RECHECK_MS, () => {
      this.#cancelRecheck = undefined;
      this.recheck();
      const { endpoint, clock, poke } = this.#parts;
      if (this.#unaddressed.size > 0) endpoint.stack.self.repeatHello(clock.now() + HELLO_PAUSE_MS);
      poke();
    });
  }

  /** Returns false if it must go on waiting. */
  #address(send: Send): boolean {
    const { endpoint, directory, clock, stats, isOnline, poke } = this.#parts;
    const found = directory.find(send.key);
    if (found.length !== 1) {
      if (this.#isWorthWaiting(send, found)) return false;
      const offline = notSent('offline', `${send.key} is not listed, and the server is out of reach.`);
      send.settle(isOnline() ? directory.explainMiss(send.key, stats) : offline);
      return true;
    }
    try {
      const outgoing = { to: found[0] as User, message: send.message };
      endpoint.send(outgoing, clock.now());
      send.outgoing = outgoing;
      this.#unaddressed.delete(send);
      this.#addressed.set(outgoing, send);
      poke();
    } catch (error) {
      send.settle(error as CloudpostError);
    }
    return true;
  }

  #isWorthWaiting({ startedAtMs }: Send, namesakes: User[]): boolean {
    const { endpoint, clock, stats, isOnline } = this.#parts;
    const { roster, arrival } = endpoint.stack;
    const nowMs = clock.now();
    if (nowMs >= startedAtMs + LONGEST_LISTING_WAIT_MS) return false;
    if (!isOnline()) return true;
    if (namesakes.length === 0) {
      // We have heard somebody, but listed nobody: the link may be very slow.
      const extraMs = roster.members.size === 0 && stats.framesRead > 0 ? SLOW_LINK_WAIT_MS : 0;
      return nowMs < Math.max(startedAtMs, arrival.answersDueAtMs + extraMs) + LISTING_WAIT_MS;
    }
    return namesakes.some(({ id }) => roster.members.get(id)?.suspicion.sinceMs !== undefined);
  }
}
