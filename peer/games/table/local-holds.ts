import { isPresent } from '../per-peer.ts';
import type { TableContext } from './context.ts';
import type { Seats, TableEvent } from './types.ts';

/** A table that can commit nothing cannot commit that somebody is away, either. This shows it all the same. */
export class LocalHolds<State, Move> {
  readonly #context: TableContext<State, Move>;
  readonly #heldUntilMs = new Map<string, number>();

  constructor(context: TableContext<State, Move>) {
    this.#context = context;
  }

  get seats(): Seats {
    const { seats } = this.#context.log.committed;
    if (this.#heldUntilMs.size === 0) return seats;
    return seats.map(
      (player) =>
        player && { ...player, heldUntilMs: player.heldUntilMs ?? this.#heldUntilMs.get(player.user.id) },
    );
  }

  /** Returns what has changed, as events that take no number of their own. */
  update(isStalled: boolean): TableEvent<Move>[] {
    const { peer, log, absences, sharedMs } = this.#context;
    const { seats, seq } = log.committed;
    return seats.flatMap((player): TableEvent<Move>[] => {
      if (!player || player.heldUntilMs !== undefined) return [];
      const { user } = player;
      if (isPresent(peer, user.id)) {
        // While events are pending, the real `back` is among them.
        return log.pending.length === 0 && this.#heldUntilMs.delete(user.id)
          ? [{ kind: 'back', seq, user }]
          : [];
      }
      if (!isStalled || this.#heldUntilMs.has(user.id)) return [];
      this.#heldUntilMs.set(user.id, sharedMs() + absences.leftMs(user.id));
      return [{ kind: 'away', seq, user }];
    });
  }

  /** Call with what has just been committed. */
  withoutRepeats(news: readonly TableEvent<Move>[]): TableEvent<Move>[] {
    const { committed } = this.#context.log;
    const fresh = news.filter((event) => !(event.kind === 'away' && this.#heldUntilMs.has(event.user.id)));
    for (const id of this.#heldUntilMs.keys()) {
      if (!committed.isPlayer(id) || committed.member(id)?.heldUntilMs !== undefined)
        this.#heldUntilMs.delete(id);
    }
    return fresh;
  }
}
