import { GameError } from '../errors.ts';
import type { TableContext } from './context.ts';
import type { Request } from './messages.ts';

const MAX_WAITING = 32;

interface Waiting {
  readonly request: Request;
  readonly giveUpAtMs: number;
  /** Which seating of ours it was made in. */
  readonly satAtSeq: number | undefined;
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
      const giveUpAtMs = this.#context.peer.clock.now() + this.#context.timings.giveUpMs;
      this.#queue.push({ request, giveUpAtMs, satAtSeq: this.#satAtSeq(), resolve, reject });
    });
    this.#last = settled.catch(() => {});
    this.advance();
    return settled;
  }

  /** Call when the ledger has changed or time has passed. */
  advance(): void {
    const { peer, timings, log } = this.#context;
    const [head] = this.#queue;
    if (!head) return;
    const nowMs = peer.clock.now();
    const objection = head.resendAtMs === undefined && this.#objectionTo(head.request);
    if (objection) this.#settle(objection);
    else if (!log.isolated && this.#isPlayed(head.request)) this.#settle();
    else if (head.satAtSeq !== undefined && head.satAtSeq !== this.#satAtSeq()) {
      // The record of our requests went with the seat, so one that was sent again could be played twice.
      this.#settle(new GameError('timeout', 'You lost your seat meanwhile. The move may have been played.'));
    } else if (nowMs >= head.giveUpAtMs) {
      this.#settle(
        new GameError('timeout', 'No other player has confirmed the move. It may still be played.'),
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

  #satAtSeq(): number | undefined {
    const { peer, log } = this.#context;
    return log.committed.member(peer.id)?.satAtSeq;
  }

  #isPlayed([, number]: Request): boolean {
    const { peer, log } = this.#context;
    return number <= (log.committed.member(peer.id)?.request ?? 0);
  }

  #objectionTo(request: Request): unknown {
    const { peer, log, sharedMs } = this.#context;
    try {
      log.committed.after(log.committed.eventFor(peer.id, request, sharedMs()));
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
