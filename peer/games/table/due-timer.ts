import type { TableContext } from './context.ts';

/** Rules whose `onDue` fails to move the due time on cannot make events faster than this. */
const MIN_DUE_GAP_MS = 10;

/** Tells a keeper when to number a `due` event: on time, but never ahead of a move that the link has held up. */
export class DueTimer<State, Move> {
  readonly #context: TableContext<State, Move>;
  readonly #onDue: () => void;
  #cancel = () => {};
  #notBeforeMs = -Infinity;
  #probe: { dueAtMs: number; answered: boolean } | undefined;
  #stopped = false;

  constructor(context: TableContext<State, Move>, onDue: () => void) {
    this.#context = context;
    this.#onDue = onDue;
  }

  /** Lets the moves come first that were made while we could not hear them. */
  postpone(): void {
    this.#notBeforeMs = this.#context.sharedMs() + 2 * this.#context.timings.lagMs;
    this.schedule();
  }

  /** Call when the log has changed or time has passed. */
  schedule(): void {
    const { clock, log } = this.#context;
    this.#cancel();
    const dueAtMs = log.head.dueAtMs();
    if (dueAtMs === undefined || this.#stopped) return;
    this.#cancel = clock.at(Math.max(dueAtMs, this.#notBeforeMs, clock.now() + MIN_DUE_GAP_MS), () => {
      const ids = this.#idsToProbe();
      const probe = this.#probe?.dueAtMs === dueAtMs ? this.#probe : undefined;
      if (ids.length === 0 || probe?.answered) this.#onDue();
      else if (!probe) this.#sendProbe(ids, dueAtMs);
    });
  }

  stop(): void {
    this.#stopped = true;
    this.#cancel();
  }

  /** A turn is missed only by a player who is in touch. If it is our own, any other player shows that we are. */
  #idsToProbe(): string[] {
    const { peer, log } = this.#context;
    const turn = log.head.dueTurn()?.turn;
    const id = turn && log.head.seats[turn.seat]?.user.id;
    if (id === undefined) return [];
    return id === peer.id ? log.head.playerIds.filter((other) => other !== id) : [id];
  }

  #sendProbe(ids: readonly string[], dueAtMs: number): void {
    const { peer, router, name, timings } = this.#context;
    const probe = { dueAtMs, answered: false };
    const sentAtMs = peer.clock.now();
    this.#probe = probe;
    const deliveries = [...router.sendToAll(ids, name, ['ping']).values()].map(async (delivery) => {
      if (!(await delivery) || probe.answered || this.#probe !== probe) return;
      probe.answered = true;
      if (peer.clock.now() - sentAtMs > timings.lagMs) this.postpone();
      else this.schedule();
    });
    void Promise.all(deliveries).then(() => {
      if (this.#probe === probe && !probe.answered) this.#probe = undefined;
    });
  }
}
