import type { User } from '../../../protocol/user.ts';
import { isPresent } from '../per-peer.ts';
import type { TableContext } from './context.ts';
import type { Event } from './messages.ts';

type Recorder = (eventAt: (nowMs: number) => Event) => void;

/** The events by which a keeper follows its members' coming and going. */
export class Seating<State, Move> {
  readonly #context: TableContext<State, Move>;
  readonly #record: Recorder;

  constructor(context: TableContext<State, Move>, record: Recorder) {
    this.#context = context;
    this.#record = record;
  }

  /** A peer that has replaced a player gets that seat, whatever it asks for. */
  admit(user: User, wantsSeat: boolean): void {
    const { log, presence } = this.#context;
    if (!log.head.member(user.id)) {
      const formerId = log.head.playerIds.find((id) => presence.currentId(id) === user.id);
      if (formerId !== undefined) this.seatAgain(formerId, user);
      else this.#record((nowMs) => ['arrived', nowMs, user.id, user.name]);
    }
    if (wantsSeat) this.#record((nowMs) => ['sat', nowMs, user.id, 0]);
  }

  checkPresence(hasBackupInReach: boolean): void {
    const { peer, presence, absences, log } = this.#context;
    for (const { user, seat, heldUntilMs } of log.head.members) {
      if (isPresent(peer, user.id)) {
        if (heldUntilMs !== undefined) this.seatAgain(user.id, user);
      } else if (seat === undefined || presence.saidGoodbye(user.id)) {
        this.#record((nowMs) => ['gone', nowMs, user.id]);
      } else if (absences.hasExpired(user.id)) {
        log.isolated ||= !hasBackupInReach;
        this.#record((nowMs) => ['gone', nowMs, user.id]);
      } else this.#holdSeat(user.id);
    }
  }

  #holdSeat(id: string): void {
    const { log, absences } = this.#context;
    if (log.head.member(id)?.heldUntilMs !== undefined) return;
    this.#record((nowMs) => ['away', nowMs, id, nowMs + Math.ceil(absences.leftMs(id))]);
  }

  /** The rules always hear of `away` before `back`. */
  seatAgain(formerId: string, { id, name }: User): void {
    this.#holdSeat(formerId);
    this.#record((nowMs) => ['back', nowMs, formerId, id, name]);
  }
}
