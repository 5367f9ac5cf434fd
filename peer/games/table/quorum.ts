import { isPresent } from '../per-peer.ts';
import type { TableContext } from './context.ts';
import type { Ledger } from './ledger.ts';
import type { Message } from './messages.ts';

const EVERY_SEAT = 0xff;

/** A keeper's rule for committing: one other player must hold the event too. */
export class Quorum<State, Move> {
  readonly #context: TableContext<State, Move>;
  readonly #term: number;
  readonly #ackedSeqs = new Map<string, number>();
  /** What has been sent and not committed: up to which event, and when. */
  #unconfirmed: { seq: number; atMs: number; askedAll: boolean }[] = [];
  /** So that a link which is merely slow is not loaded with reminders. */
  #usualWaitMs = 0;
  #lastAckedId: string | undefined;

  constructor(context: TableContext<State, Move>, term: number) {
    this.#context = context;
    this.#term = term;
  }

  /**
   * The players whose acknowledgement commits an event. One whose own seating is not committed does not count,
   * since the others could elect a keeper without asking them. With no others, one who has reloaded does.
   */
  get backupIds(): string[] {
    const { peer, log } = this.#context;
    const { committed, head } = log;
    const ids = committed.playerIds.filter((id) => id !== peer.id && head.isPlayer(id));
    if (ids.length > 0) return ids;
    return head.playerIds.filter((id) => id !== peer.id && committed.hasSeating(head.member(id)));
  }

  get hasBackupInReach(): boolean {
    return this.backupIds.some((id) => isPresent(this.#context.peer, id));
  }

  /** Whether there are other players, and all of them are missing. */
  get isOutOfReach(): boolean {
    return this.backupIds.length > 0 && !this.hasBackupInReach;
  }

  /** For how long the oldest event that was sent has gone without an acknowledgement. */
  get waitedMs(): number {
    const nowMs = this.#context.peer.clock.now();
    return nowMs - (this.#unconfirmed[0]?.atMs ?? nowMs);
  }

  /** Notes that the log is being sent, and picks who is to acknowledge it. The quickest of last time is enough. */
  noteSend(): number {
    const { peer, log } = this.#context;
    if (log.pending.length === 0) return 0;
    this.#unconfirmed.push({ seq: log.head.seq, atMs: peer.clock.now(), askedAll: false });
    const id = this.backupIds.find((other) => other === this.#lastAckedId && isPresent(peer, other));
    const seat = id === undefined ? undefined : log.head.member(id)?.seat;
    return seat === undefined ? EVERY_SEAT : 1 << seat;
  }

  /** A message for all the backups, if the one that was asked is slow to answer. */
  pollReminder(): Message | undefined {
    const { log, timings } = this.#context;
    const [oldest] = this.#unconfirmed;
    if (!oldest || oldest.askedAll || this.waitedMs < Math.max(timings.lagMs / 2, this.#usualWaitMs * 2))
      return undefined;
    for (const sent of this.#unconfirmed) sent.askedAll = true;
    return ['events', this.#term, log.head.seq + 1, EVERY_SEAT, []];
  }

  noteAck(id: string, seq: number): void {
    const { head } = this.#context.log;
    if (!head.isPlayer(id) || seq > head.seq) return;
    if (seq > Math.max(0, ...this.#ackedSeqs.values())) this.#lastAckedId = id;
    this.#ackedSeqs.set(id, seq);
  }

  commit(): void {
    const { log, timings } = this.#context;
    for (const id of this.#ackedSeqs.keys()) if (!log.head.isPlayer(id)) this.#ackedSeqs.delete(id);
    log.commitWhile((next) => this.#isSafe(next));
    const firstPendingSeq = log.pending[0]?.seq ?? Infinity;
    const [oldest] = this.#unconfirmed;
    if (oldest && oldest.seq < firstPendingSeq) {
      // One outage must not slow the reminders down for long.
      this.#usualWaitMs = Math.min(this.waitedMs, 2 * Math.max(this.#usualWaitMs, timings.lagMs / 4));
    }
    this.#unconfirmed = this.#unconfirmed.filter(({ seq }) => seq >= firstPendingSeq);
  }

  #isSafe({ seq, news: [news], playerIds }: Ledger<State, Move>): boolean {
    const { backupIds } = this;
    if (backupIds.length === 0 || backupIds.some((id) => (this.#ackedSeqs.get(id) ?? -1) >= seq)) return true;
    // Our only opponent cannot be elected without us, and would send the move again if we died.
    const isDuel = playerIds.length === 2 && playerIds.includes(this.#context.peer.id);
    return isDuel && news?.kind === 'move' && news.user.id === backupIds[0];
  }
}
