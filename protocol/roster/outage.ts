import { STEADY_SOCKET_MS } from '../limits.ts';
import type { Context, Part } from '../part.ts';

/** After this long without a server, the list is emptied. */
const LONGEST_OUTAGE_MS = 60_000;

/** Times how long we have been without a server. Sockets that open only to close again do not end an outage. */
export class Outage implements Part {
  readonly #context: Context;
  #offlineSinceMs: number | undefined = -Infinity;
  #startedAtMs = Infinity;
  /** From then on the present socket counts as a success. */
  #workedAtMs = -Infinity;

  constructor(context: Context) {
    this.#context = context;
  }

  get isOffline(): boolean {
    return this.#offlineSinceMs !== undefined;
  }

  downtimeMs(nowMs: number): number {
    return nowMs - (this.#offlineSinceMs ?? nowMs);
  }

  handleConnect(_downtimeMs: number, nowMs: number): void {
    this.#offlineSinceMs = undefined;
    this.#workedAtMs = nowMs + STEADY_SOCKET_MS;
  }

  handleRecords(): void {
    this.#workedAtMs = -Infinity;
  }

  handleDisconnect(nowMs: number): void {
    if (this.isOffline) return;
    this.#offlineSinceMs = nowMs;
    this.#startedAtMs = nowMs >= this.#workedAtMs ? nowMs : Math.min(this.#startedAtMs, nowMs);
  }

  deadlineMs(): number {
    const hasUsers = this.#context.roster.members.size > 0;
    return this.isOffline && hasUsers ? this.#startedAtMs + LONGEST_OUTAGE_MS : Infinity;
  }

  handleTime(nowMs: number): void {
    const { roster } = this.#context;
    if (nowMs < this.deadlineMs()) return;
    for (const member of roster.members.values()) roster.drop(member, 'disconnected', nowMs);
  }
}
