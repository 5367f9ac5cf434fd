import type { Member } from './roster/contact.ts';
import { HEARTBEAT_STEP_MS } from './roster/heartbeat.ts';

/** A live peer would have answered several probes in this time. */
const UNANSWERED_MS = 2000;
/** So many of our answers in a row are not lost by chance. */
const UNHEARD_ANSWERS = 7;
/** Four heartbeats in a row are not lost by chance. */
const SILENT_ROOM_MS = 4.5 * HEARTBEAT_STEP_MS;
/** With nobody to ask, only a new socket can show that the old one had died. */
const LONELY_MS = { unwatched: 30_000, watched: 300_000 };

/** A dead recipient looks just like our own stalled socket. If nobody else is heard, we must try a new one. */
export class SocketDoubt {
  readonly #members: ReadonlyMap<string, Member>;
  readonly #lonelyMs: number;
  #connectedAtMs = Infinity;
  #heardAtMs = Infinity;
  #aloneSinceMs = Infinity;

  constructor(members: ReadonlyMap<string, Member>, isSocketWatched: boolean) {
    this.#members = members;
    this.#lonelyMs = isSocketWatched ? LONELY_MS.watched : LONELY_MS.unwatched;
  }

  handleConnect(nowMs: number): void {
    this.#connectedAtMs = nowMs;
    this.#aloneSinceMs = nowMs;
    this.#heardAtMs = nowMs;
  }

  handleVariable(nowMs: number): void {
    if (this.#members.size > 0) this.#aloneSinceMs = nowMs;
    this.#heardAtMs = nowMs;
  }

  deadlineMs(): number {
    if (this.#members.size === 0) return this.#aloneSinceMs + this.#lonelyMs;
    let answeredAtMs = -Infinity;
    for (const { suspicion } of this.#members.values())
      answeredAtMs = Math.max(answeredAtMs, suspicion.answeredAtMs);
    let deadlineMs = Infinity;
    for (const member of this.#members.values())
      deadlineMs = Math.min(deadlineMs, this.#dueTo(member, answeredAtMs));
    return deadlineMs;
  }

  /** Each sign counts once: a socket that is newer than it has been tried already. */
  #dueTo({ suspicion, roundTrip }: Member, answeredAtMs: number): number {
    const { sinceMs = -Infinity, questions } = suspicion;
    const waitMs = Math.max(UNANSWERED_MS, 1.5 * roundTrip.ms);
    const isUnheard =
      questions.count >= UNHEARD_ANSWERS && questions.lastAtMs - questions.firstAtMs >= waitMs;
    if (isUnheard && questions.firstAtMs > Math.max(this.#connectedAtMs, answeredAtMs))
      return questions.lastAtMs;
    if (sinceMs < this.#connectedAtMs || !suspicion.isAlarmed) {
      return this.#heardAtMs + SILENT_ROOM_MS + 2 * roundTrip.ms;
    }
    // If we can hear the suspect, the socket may have stalled one way, and only an answer shows that it has not.
    return (
      Math.max(sinceMs, suspicion.heardAtMs > sinceMs + waitMs ? answeredAtMs : this.#heardAtMs) + waitMs
    );
  }
}
