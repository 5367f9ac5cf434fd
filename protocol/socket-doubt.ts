import type { Member } from './roster/contact.ts';
import { HEARTBEAT_STEP_MS } from './roster/heartbeat.ts';

/** A live peer would have answered several probes in this time. */
const UNANSWERED_MS = 2000;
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

  constructor(members: ReadonlyMap<string, Member>, isSocketWatched: boolean) {
    this.#members = members;
    this.#lonelyMs = isSocketWatched ? LONELY_MS.watched : LONELY_MS.unwatched;
  }

  handleConnect(nowMs: number): void {
    this.#connectedAtMs = nowMs;
    this.#heardAtMs = nowMs;
  }

  handleVariable(nowMs: number): void {
    this.#heardAtMs = nowMs;
  }

  deadlineMs(): number {
    if (this.#members.size === 0) return this.#heardAtMs + this.#lonelyMs;
    let deadlineMs = Infinity;
    for (const { suspicion, roundTrip } of this.#members.values()) {
      deadlineMs = Math.min(deadlineMs, this.#heardAtMs + SILENT_ROOM_MS + 2 * roundTrip.ms);
      const { sinceMs } = suspicion;
      // Once for each suspicion: a socket that is newer than it has been tried already.
      if (sinceMs === undefined || sinceMs < this.#connectedAtMs || !suspicion.isAlarmed) continue;
      const waitMs = Math.max(UNANSWERED_MS, 1.5 * roundTrip.ms);
      deadlineMs = Math.min(deadlineMs, Math.max(sinceMs, this.#heardAtMs) + waitMs);
    }
    return deadlineMs;
  }
}
