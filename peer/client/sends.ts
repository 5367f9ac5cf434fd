import { callSafely } from '../../common/emitter.ts';
import { FAREWELLS } from '../../protocol/channel/channels.ts';
import type { Endpoint } from '../../protocol/endpoint.ts';
import { type CloudpostError, type ErrorCode, notSent } from '../../protocol/errors.ts';
import type { Progress, Send, Stats } from '../../protocol/events.ts';
import type { Payload } from '../../protocol/payload.ts';
import type { User } from '../../protocol/user.ts';
import type { Clock } from '../runtimes/runtime.ts';
import { type Directory, keyOf } from './directory.ts';
import { QUOTA_IN_WORDS, Quota } from './quota.ts';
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
  notice(): string | undefined;
  ownId: string;
  /** Tells the driver that there may be something to write. */
  poke(): void;
}

export interface PendingSend {
  key: string;
  readonly payload: Payload;
  /** How many are being sent this same payload. */
  readonly copies: number;
  readonly startedAtMs: number;
  readonly onProgress: SendOptions['onProgress'];
  /** Asked once the recipient is known. If it says no, nothing is sent, and this counts as done. */
  readonly isWanted: ((to: User) => boolean) | undefined;
  /** A send by name waits here while that user is away, so that it can go to a successor just as well. */
  awaited?: User;
  send?: Send | undefined;
  settle(error?: CloudpostError): void;
}

export type StartOptions = Partial<Pick<PendingSend, 'onProgress' | 'isWanted' | 'copies'>>;

/** Every send that has not settled: first waiting for its recipient to be listed, then in the endpoint. */
export class Sends {
  readonly #parts: SendsParts;
  readonly #unaddressed = new Set<PendingSend>();
  readonly #addressed = new Map<Send, PendingSend>();
  /** Sends to these recipients are waiting, so later ones must wait too, or they would overtake. */
  readonly #blocked = new Set<string>();
  readonly #quota = new Quota();
  readonly #orphans = new Set<PendingSend>();
  #cancelRecheck: (() => void) | undefined;

  constructor(parts: SendsParts) {
    this.#parts = parts;
  }

  /** Of those that somebody is waiting for. */
  get count(): number {
    return this.#unaddressed.size + this.#addressed.size - this.#orphans.size;
  }

  /** Throws if it is refused outright. Otherwise `onSettle` is called once. */
  start(
    to: Recipient,
    payload: Payload,
    onSettle: PendingSend['settle'],
    { onProgress, isWanted, copies = 1 }: StartOptions = {},
  ): PendingSend {
    const key = keyOf(to);
    if (key === this.#parts.ownId) {
      throw notSent('unknown-user', 'A peer cannot send to itself. Pick one of its users.');
    }
    this.makeRoom(payload, 1);
    this.#quota.count(payload, 1);
    const pending: PendingSend = {
      key,
      payload,
      copies,
      onProgress,
      isWanted,
      startedAtMs: this.#parts.clock.now(),
      settle: (error) => {
        if (!this.#unaddressed.delete(pending) && !this.#addressed.delete(pending.send as Send)) return;
        this.#quota.count(payload, -1);
        this.#orphans.delete(pending);
        onSettle(error);
      },
    };
    this.#unaddressed.add(pending);
    this.#addressInTurn(pending);
    return pending;
  }

  hasRoom(byteCount: number): boolean {
    return this.#quota.hasRoomForNew(byteCount);
  }

  /** Throws if there is none, even without the orphans. */
  makeRoom(payload: Payload, copies: number): void {
    for (const orphan of this.#orphans) {
      if (this.#quota.hasRoom(payload, copies)) return;
      this.cancel(orphan, 'queue-full', '');
      orphan.settle();
    }
    if (this.#quota.hasRoom(payload, copies)) return;
    throw notSent(
      'queue-full',
      `Too much is waiting to be sent (${QUOTA_IN_WORDS}). Await some sends first.`,
    );
  }

  /** Nobody waits for it any more, so it holds up neither `close` nor a send that needs its room. */
  orphan(pending: PendingSend): void {
    if (this.#unaddressed.has(pending) || this.#addressed.has(pending.send as Send))
      this.#orphans.add(pending);
  }

  cancel(pending: PendingSend, code: ErrorCode, text: string): void {
    if (!pending.send) pending.settle(notSent(code, text));
    else this.#parts.endpoint.abort(pending.send, code, text);
    this.#parts.poke();
  }

  cancelAll(code: ErrorCode, text: string): void {
    for (const pending of [...this.#addressed.values(), ...this.#unaddressed])
      this.cancel(pending, code, text);
    this.#cancelRecheck?.();
    this.#cancelRecheck = undefined;
    this.#blocked.clear();
  }

  handleProgress(send: Send, progress: Progress): void {
    const listener = this.#addressed.get(send)?.onProgress;
    if (listener) callSafely(listener, { ...progress, to: send.to });
  }

  handleSettled(send: Send, error: CloudpostError | undefined): void {
    this.#addressed.get(send)?.settle(error);
  }

  /** What waits for the old peer's name is for its successor, whatever that is called. */
  handleReplace(user: User, by: User): void {
    for (const pending of this.#unaddressed)
      if (pending.key === keyOf(user.name)) pending.key = keyOf(by.name);
  }

  /** Call when a user joins or goes away. */
  handleListChange({ name }: User): void {
    const key = keyOf(name);
    const { directory } = this.#parts;
    const [listed] = directory.find(key);
    const absent = directory.findAway(key);
    if (listed && absent) this.#followReload(absent, listed);
    this.#recheck();
  }

  /** What was under way by name to a project that has been reloaded goes to the new one, for which it is no repeat. */
  #followReload(old: User, namesake: User): void {
    const moved = [...this.#addressed].filter(
      ([{ to }, { key, awaited }]) => to.id === old.id && key !== old.id && awaited?.id !== namesake.id,
    );
    if (moved.length === 0 || !this.#parts.endpoint.dropReloadedProject(old)) return;
    const later = [...this.#unaddressed];
    this.#unaddressed.clear();
    for (const [send, pending] of moved) {
      this.#addressed.delete(send);
      pending.send = undefined;
      this.#unaddressed.add(pending);
    }
    for (const pending of later) this.#unaddressed.add(pending);
  }

  #recheck(): void {
    this.#blocked.clear();
    for (const pending of this.#unaddressed) this.#addressInTurn(pending);
  }

  #addressInTurn(pending: PendingSend): void {
    const { directory } = this.#parts;
    const name = directory.find(pending.key)[0]?.name.toLowerCase() ?? pending.key;
    pending.awaited = directory.findAway(pending.key) ?? pending.awaited;
    if (!this.#blocked.has(name) && this.#address(pending)) return;
    this.#blocked.add(name);
    this.#recheckLater();
  }

  #recheckLater(): void {
    this.#cancelRecheck ??= this.#parts.clock.after(RECHECK_MS, () => {
      this.#cancelRecheck = undefined;
      this.#recheck();
      const { endpoint, directory, clock, poke } = this.#parts;
      if (
        [...this.#unaddressed].some(({ key }) => !directory.findAway(key) && directory.find(key).length !== 1)
      )
        endpoint.repeatHello(clock.now() + HELLO_PAUSE_MS);
      poke();
    });
  }

  /** Returns false if it must go on waiting. */
  #address(pending: PendingSend): boolean {
    const { endpoint, directory, clock, notice, isOnline, poke } = this.#parts;
    const found = directory.find(pending.key);
    if (found.some((user) => user.id !== pending.key && endpoint.isInDoubt(user))) return false;
    if (found.length === 0 && pending.awaited) {
      if (directory.findAway(pending.key)) return false;
      const { name } = pending.awaited;
      pending.settle(
        isOnline()
          ? notSent('peer-left', FAREWELLS.unresponsive(name))
          : notSent('offline', FAREWELLS.disconnected(name)),
      );
      return true;
    }
    if (found.length !== 1) {
      if (this.#isWorthWaiting(pending, found)) return false;
      const offline = notSent('offline', `${pending.key} is not listed, and the server is out of reach.`);
      pending.settle(isOnline() ? directory.explainMiss(pending.key, notice()) : offline);
      return true;
    }
    if (pending.isWanted?.(found[0] as User) === false) {
      pending.settle();
      return true;
    }
    try {
      const send = { to: found[0] as User, payload: pending.payload, copies: pending.copies };
      endpoint.send(send, clock.now());
      pending.send = send;
      this.#unaddressed.delete(pending);
      this.#addressed.set(send, pending);
      poke();
    } catch (error) {
      pending.settle(error as CloudpostError);
    }
    return true;
  }

  #isWorthWaiting({ startedAtMs }: PendingSend, namesakes: User[]): boolean {
    const { endpoint, directory, clock, stats, isOnline } = this.#parts;
    const nowMs = clock.now();
    if (nowMs >= startedAtMs + LONGEST_LISTING_WAIT_MS) return false;
    if (!isOnline()) return true;
    if (namesakes.length === 0) {
      // We have heard somebody, but listed nobody: the link may be very slow.
      const extraMs = directory.users.length === 0 && stats.framesRead > 0 ? SLOW_LINK_WAIT_MS : 0;
      return nowMs < Math.max(startedAtMs, endpoint.answersDueAtMs + extraMs) + LISTING_WAIT_MS;
    }
    return namesakes.some((user) => endpoint.isSuspected(user));
  }
}
