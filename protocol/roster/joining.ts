import type { Write } from '../link/link.ts';
import type { RoomVariables } from '../link/variables.ts';
import type { Context, Part } from '../part.ts';
import type { Member } from './contact.ts';

/** On the standard link, time for our second hello to be answered. */
const SHORTEST_JOIN_MS = 500;
/** Silence may be an empty room, but also a slow link, or a server that has yet to refuse us. */
const SILENT_JOIN_MS = 1200;
/** While answers are still coming in, the join waits this much longer for the next. */
const PAUSE_AFTER_ANSWER_MS = 160;
const LONGEST_JOIN_MS = 10_000;
/** The first thing that we hear shows how slow the link is. Anything later than this is just news. */
const SLOWEST_SNAPSHOT_MS = 6000;
/** A snapshot may come in pieces, and the first piece may mislead. */
const OBSTACLE_SETTLE_MS = 150;

/** Decides when those present have had time to answer our first hello, or that the room has no place for us. */
export class Joining implements Part {
  /** Until then, someone who is not listed may just be far away. */
  answersDueAtMs = Infinity;
  readonly #context: Context;
  readonly #room: RoomVariables;
  #isComplete = false;
  #obstacle: { explanation: string; atMs: number } | undefined;
  #connectedAtMs = Infinity;
  #firstHelloAtMs = Infinity;
  #oneWayMs: number | undefined;
  #listedAtMs = -Infinity;

  constructor(context: Context) {
    this.#context = context;
    this.#room = context.room;
  }

  get isObstructed(): boolean {
    return this.#obstacle !== undefined;
  }

  /** A write that keeps the room our link's. */
  get tieBreaker(): Write | undefined {
    const name = this.#isComplete && this.#room.tieBreaker();
    return name ? { name, value: '0' } : undefined;
  }

  handleConnect(_downtimeMs: number, nowMs: number): void {
    this.#room.handleConnect();
    this.#connectedAtMs = nowMs;
    this.#firstHelloAtMs = Infinity;
    this.#update();
  }

  handleWrite({ name }: Write, nowMs: number): void {
    this.#room.handleOwnWrite(name);
    this.#firstHelloAtMs = Math.min(this.#firstHelloAtMs, nowMs);
    this.#update();
  }

  handleVariable(nowMs: number): void {
    const explanation = this.#isComplete ? undefined : this.#room.obstacle();
    const atMs = this.#obstacle?.atMs ?? nowMs + OBSTACLE_SETTLE_MS;
    this.#obstacle = explanation ? { explanation, atMs } : undefined;
    if (this.#oneWayMs !== undefined) return;
    const delayMs = nowMs - this.#connectedAtMs;
    this.#oneWayMs = delayMs < SLOWEST_SNAPSHOT_MS ? delayMs : 0;
    this.#update();
  }

  handlePairing(_member: Member, nowMs: number): void {
    this.#listedAtMs = nowMs;
  }

  deadlineMs(): number {
    if (this.#isComplete) return Infinity;
    if (this.#obstacle) return this.#obstacle.atMs;
    const dueAtMs = Math.max(this.answersDueAtMs, this.#listedAtMs + PAUSE_AFTER_ANSWER_MS);
    return Math.min(dueAtMs, this.#connectedAtMs + LONGEST_JOIN_MS);
  }

  handleTime(nowMs: number): void {
    if (nowMs < this.deadlineMs()) return;
    this.#isComplete = true;
    const { explanation } = this.#obstacle ?? {};
    this.#context.emit(
      explanation ? { type: 'room-taken', explanation, leftover: this.#room.leftover() } : { type: 'joined' },
    );
  }

  #update(): void {
    const waitMs =
      this.#oneWayMs === undefined ? SILENT_JOIN_MS : Math.max(SHORTEST_JOIN_MS, 3 * this.#oneWayMs);
    this.answersDueAtMs = this.#firstHelloAtMs + waitMs;
  }
}
