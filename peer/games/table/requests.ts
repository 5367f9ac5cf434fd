import { GameError } from '../errors.ts';
import type { TableContext } from './context.ts';
import type { Request } from './messages.ts';

const MAX_WAITING = 32;
/** Far longer than a change of keeper takes, so only a keeper who ignores us runs it out. */
const GIVE_UP_MS = 120_000;

interface Waiting {
  readonly request: Request;
  readonly giveUpAtMs: number;
  readonly resolve: () => void;
  readonly reject: (error: unknown) => void;
  /** When to send it again. `undefined` until it has been checked and sent once. */
  resendAtMs?: number;
}

/** Our own moves. They go to the keeper one at a time, and again to each new keeper, until they are settled. */
export class Requests<State, Move> {
  readonly #context: TableContext<State, Move>;
  readonly #deliver: (request: Request) => Promise<boolean>;
  readonly #queue: Waiting[] = [];
  #last: Promise<unknown> = Promise.resolve();

  constructor(context: TableContext<State, Move>, deliver: (request: Request) => Promise<boolean>) {
    this.#context = context;
    this.#deliver = deliver;
  }

  /** Resolves once all that is waiting now has been settled. */
  get drained(): Promise<unknown> {
    return this.#last;
  }

  add(request: Request): Promise<void> {
    if (this.#queue.length >= MAX_WAITING) {
      throw new GameError('refused', `${MAX_WAITING} moves are waiting already. Await each move.`);
    }
    const settled = new Promise<void>((resolve, reject) => {
      this.#queue.push({ request, giveUpAtMs: this.#context.peer.clock.now() + GIVE_UP_MS, resolve, reject });
    });
    this.#last = settled.catch(() => {});
    this.advance();
    return settled;
  }

  /** Call when the ledger has changed or time has passed. */
  advance(): void {
    const { peer, timings, ledger } = this.#context;
    const [head] = this.#queue;
    if (!head) return;
    const nowMs = peer.clock.now();
    const objection = head.resendAtMs === undefined && this.#objectionTo(head.request);
    if (objection) this.#settle(objection);
    else if (head.request[1] <= (ledger.member(peer.id)?.request ?? 0)) this.#settle();
    else if (nowMs >= head.giveUpAtMs) {
      this.#settle(
        new GameError('timeout', "The table's keeper did not answer. The move may still be played."),
      );
    } else if (nowMs >= (head.resendAtMs ?? nowMs)) {
      head.resendAtMs = Infinity;
      void this.#deliver(head.request).then((arrived) => {
        const waitMs = arrived ? timings.retryMs : timings.lagMs;
        head.resendAtMs = Math.min(head.resendAtMs ?? Infinity, peer.clock.now() + waitMs);
      });
    }
  }

  keeperChanged(): void {
    const [head] = this.#queue;
    if (head?.resendAtMs !== undefined) head.resendAtMs = -Infinity;
    this.advance();
  }

  refused(number: number): void {
    const request = this.#queue[0]?.request;
    if (request?.[1] !== number) return;
    this.#settle(
      this.#objectionTo(request) ?? new GameError('refused', 'The game moved on before this arrived.'),
    );
  }

  rejectAll(error: GameError): void {
    for (const { reject } of this.#queue.splice(0)) reject(error);
  }

  #objectionTo(request: Request): unknown {
    const { peer, clock, ledger } = this.#context;
    try {
      ledger.after(ledger.eventFor(peer.id, request, Math.ceil(clock.now())));
      return undefined;
    } catch (error) {
      return error;
    }
  }

  #settle(error?: unknown): void {
    const head = this.#queue.shift();
    if (error) head?.reject(error);
    else head?.resolve();
    this.advance();
  }
}
