import type { Member } from '../roster/contact.ts';
import { crcOf } from '../wire/digits.ts';
import { offerBacklog, SMALLEST_BATCH } from './backlog.ts';
import type { Entry } from './entry.ts';
import type { Offer } from './item-writer.ts';
import { ITEM_TYPE } from './limits.ts';
import type { Shared } from './shared.ts';

/** At 20% loss, fewer leave one of 29 readers without a change more often than one time in twenty. */
export const COPIES = 5;
/** A later copy would only race with the repair that summaries start. */
const COPY_WITHIN_ANSWERS = 4;
const MAX_FLIGHTS = 256;

/** An item that has been written, until it has a receipt and has had its copies. */
interface Flight {
  readonly item: string;
  readonly check: number;
  readonly changes: { entry: Entry; ticket: number }[];
  readonly startedAtMs: number;
  copies: number;
  atMs: number;
  isConfirmed: boolean;
}

/** Writes our own changes: several times for everyone, and then until one other sharer confirms each. */
export class Publisher {
  readonly #shared: Shared;
  readonly #unwritten = new Set<string>();
  /** The latest change to each name, while it is unconfirmed. */
  readonly #tickets = new Map<string, number>();
  readonly #flights = new Map<number, Flight>();
  #lastTicket = 0;

  constructor(shared: Shared) {
    this.#shared = shared;
  }

  get hasBacklog(): boolean {
    return this.#unwritten.size >= SMALLEST_BATCH;
  }

  get unconfirmed(): ReadonlyMap<string, unknown> {
    return this.#tickets;
  }

  /** Changes that will be written as one share a ticket. */
  add(name: string): number {
    if (!this.#unwritten.has(name) || !this.#tickets.has(name)) this.#tickets.set(name, ++this.#lastTicket);
    this.#unwritten.add(name);
    return this.#tickets.get(name) as number;
  }

  /** For when there is nobody to tell. */
  confirmAll(): void {
    for (const [name, ticket] of this.#tickets) this.#confirm(name, ticket);
    this.#unwritten.clear();
    this.#flights.clear();
  }

  /** The name has a later entry now, so our change needs no more care. */
  handleOvertaken(name: string): void {
    const ticket = this.#tickets.get(name);
    if (ticket !== undefined) this.#confirm(name, ticket);
    this.#unwritten.delete(name);
  }

  handleReceipt(check: number): void {
    const flight = this.#flights.get(check);
    if (!flight || flight.isConfirmed) return;
    flight.isConfirmed = true;
    const { store } = this.#shared;
    for (const { entry, ticket } of flight.changes) {
      if (store.hasStandIn(entry.name)) store.setStandIn(entry.name, entry);
      this.#confirm(entry.name, ticket);
    }
    if (flight.copies >= COPIES || this.#shared.sharers.all.length === 1) this.#flights.delete(check);
  }

  writeAtMs(): number {
    let atMs = this.#unwritten.size > 0 && this.#flights.size < MAX_FLIGHTS ? -Infinity : Infinity;
    for (const flight of this.#flights.values())
      if (this.#isCurrent(flight) || this.#flights.size >= MAX_FLIGHTS) atMs = Math.min(atMs, flight.atMs);
    return atMs;
  }

  fill(offer: Offer, sharers: Member[], nowMs: number): void {
    const trusted = sharers.filter(({ suspicion }) => !suspicion.isSuspected);
    const choice = trusted.length > 0 ? trusted : sharers;
    const witness = choice[Math.floor(this.#shared.context.random() * choice.length)];
    if (!witness) return;
    const { answerMs } = this.#shared.sharers;
    const mayBatch = sharers.every(({ capabilities }) => capabilities.deflate);
    if (!mayBatch) this.#unpackBatches();
    const due = this.#prune(nowMs, COPY_WITHIN_ANSWERS * answerMs).filter(({ atMs }) => atMs <= nowMs);
    const repeat = (flight: Flight): boolean => {
      if (!offer(flight.item, flight.isConfirmed ? 0 : witness.alias)) return false;
      // No receipt can come for a long item that has yet to be written to its end.
      if (flight.copies < COPIES || !this.#shared.writer.isUnfinished(flight.check)) flight.copies++;
      flight.atMs = flight.copies < COPIES ? nowMs : nowMs + answerMs;
      if (flight.copies > 2 * COPIES) witness.suspicion.expectAnswer(nowMs);
      return true;
    };
    // One overdue flight goes first, or a steady run of new changes would keep it waiting for ever.
    const overdue = due.find((flight) => nowMs > flight.startedAtMs + 2 * answerMs && !flight.isConfirmed);
    if (overdue && repeat(overdue)) overdue.atMs = nowMs + answerMs;
    if (this.#flights.size < MAX_FLIGHTS) {
      offerBacklog(
        this.#unwritten,
        this.#shared,
        { mayBatch, offer, witness: witness.alias },
        (item, entries) => this.#launch(item, entries, nowMs),
      );
    }
    for (const flight of due.sort((a, b) => a.copies - b.copies)) if (flight !== overdue) repeat(flight);
  }

  #launch(item: string, entries: Entry[], nowMs: number): boolean {
    const changes = entries.map((entry) => ({ entry, ticket: this.#tickets.get(entry.name) ?? 0 }));
    const check = crcOf(item);
    const flight = { item, check, changes, startedAtMs: nowMs, copies: 1, atMs: nowMs, isConfirmed: false };
    this.#flights.set(check, flight);
    return this.#flights.size < MAX_FLIGHTS;
  }

  /** A sharer in blocks has come since they were made, and could never confirm them. */
  #unpackBatches(): void {
    for (const [check, { item, changes, isConfirmed }] of this.#flights) {
      if (isConfirmed || Number(item[0]) !== ITEM_TYPE.batch) continue;
      this.#flights.delete(check);
      for (const { entry } of changes) if (this.#tickets.has(entry.name)) this.#unwritten.add(entry.name);
    }
  }

  /** Returns the flights that are worth repeating. A replaced one stays a while, for its receipt. */
  #prune(nowMs: number, lifeMs: number): Flight[] {
    const kept: Flight[] = [];
    for (const [check, flight] of this.#flights) {
      const isCurrent = this.#isCurrent(flight);
      const isOld = nowMs > flight.startedAtMs + lifeMs || this.#flights.size >= MAX_FLIGHTS;
      const isDone = flight.isConfirmed ? isOld || flight.copies >= COPIES : isOld && !isCurrent;
      if (isDone) this.#flights.delete(check);
      else if (isCurrent) kept.push(flight);
    }
    return kept;
  }

  #isCurrent({ changes }: Flight): boolean {
    return changes.some(({ entry }) => this.#shared.store.get(entry.name) === entry);
  }

  #confirm(name: string, ticket: number): void {
    if (this.#tickets.get(name) === ticket) {
      this.#tickets.delete(name);
      this.#shared.store.dropStandIn(name);
    }
    this.#shared.tell({ type: 'confirmed', name, ticket });
  }
}
