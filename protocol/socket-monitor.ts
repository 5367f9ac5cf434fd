import type { Profile } from './limits.ts';
import type { Context } from './part.ts';
import type { Member } from './roster/contact.ts';
import { HEARTBEAT_STEP_MS } from './roster/heartbeat.ts';

/** Four heartbeats in a row are not lost by chance. */
const SILENT_ROOM_MS = 4.5 * HEARTBEAT_STEP_MS;

/**
 * A dead recipient looks just like our own stalled socket, and only a new socket can tell them apart. This
 * says when to try one. Each sign counts once: one that is older than the socket has been tested already.
 */
export class SocketMonitor {
  readonly #context: Context;
  readonly #lonelyMs: Profile['lonelyMs'];
  #connectedAtMs = Infinity;
  #heardAtMs = Infinity;
  #aloneSinceMs = Infinity;
  /** Sockets tried in vain since we last had company. */
  #lonelyTries = 0;

  constructor(context: Context, lonelyMs: Profile['lonelyMs']) {
    this.#context = context;
    this.#lonelyMs = lonelyMs;
  }

  handleConnect(nowMs: number): void {
    this.#connectedAtMs = nowMs;
    this.#aloneSinceMs = nowMs;
    this.#heardAtMs = nowMs;
  }

  handleVariable(nowMs: number): void {
    this.#heardAtMs = nowMs;
    if (this.#context.roster.members.size === 0) return;
    this.#aloneSinceMs = nowMs;
    this.#lonelyTries = 0;
  }

  handleStall(): void {
    if (this.#context.roster.members.size === 0) this.#lonelyTries++;
  }

  deadlineMs(): number {
    const { members } = this.#context.roster;
    let deadlineMs = members.size === 0 ? this.#dueAlone() : Infinity;
    for (const member of members.values()) deadlineMs = Math.min(deadlineMs, this.#dueTo(member));
    return deadlineMs;
  }

  #dueAlone(): number {
    const backoff = 2 ** this.#lonelyTries;
    const lonelyAtMs = this.#aloneSinceMs + Math.min(backoff * this.#lonelyMs.first, this.#lonelyMs.longest);
    const isAwaiting = this.#context.roster.away.size > 0;
    return Math.min(lonelyAtMs, isAwaiting ? this.#heardAtMs + backoff * SILENT_ROOM_MS : Infinity);
  }

  #dueTo({ suspicion, roundTrip }: Member): number {
    // An answer from anyone shows that the socket works both ways.
    const { answeredAtMs } = this.#context.roster;
    if (suspicion.cannotHearUs(Math.max(this.#connectedAtMs, answeredAtMs))) return -Infinity;
    const alarm = suspicion.alarmAfter(this.#connectedAtMs);
    if (!alarm) return this.#heardAtMs + SILENT_ROOM_MS + 2 * roundTrip.ms;
    // If we can hear the suspect, the socket may have stalled outwards, and hearing more proves nothing.
    return Math.max(alarm.sinceMs, alarm.isAudible ? answeredAtMs : this.#heardAtMs) + alarm.waitMs;
  }
}
