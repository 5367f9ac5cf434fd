import type { TableContext } from './context.ts';

/** So many users are asked at once. One who does not answer drops off the list, and makes room for the next. */
const MAX_PINGS = 3;

/** Finds out whether a keeper that has lost all its players is itself the one who is cut off. */
export class IsolationCheck<State, Move> {
  readonly #context: TableContext<State, Move>;
  readonly #pinging = new Set<string>();
  #answeredAtMs: number | undefined;

  constructor(context: TableContext<State, Move>) {
    this.#context = context;
  }

  /** Returns whether we may play on. */
  poll(): boolean {
    const { peer, presence, rivalry, router, name, timings } = this.#context;
    if (rivalry.isYielding) return false;
    if (peer.users.length === 0) {
      this.#answeredAtMs = undefined;
      // When the only other peer falls silent, nothing can tell the two cases apart. Waiting would be for ever.
      return presence.lostInARow < 2;
    }
    if (this.#answeredAtMs !== undefined) {
      // If the others have played on, their keeper answers each call, so that loss cannot hide it.
      router.seek(name);
      return peer.clock.now() - this.#answeredAtMs >= timings.silenceMs;
    }
    for (const { id } of peer.users.slice(0, MAX_PINGS)) if (!this.#pinging.has(id)) void this.#ping(id);
    return false;
  }

  async #ping(id: string): Promise<void> {
    this.#pinging.add(id);
    if (await this.#context.send(id, ['ping'])) this.#answeredAtMs ??= this.#context.peer.clock.now();
    this.#pinging.delete(id);
  }
}
