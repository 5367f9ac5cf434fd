import { LruMap } from '../../common/lru-map.ts';
import type { FrameBuilder } from '../frame-builder.ts';
import { crcOf } from '../wire/digits.ts';
import { type Entry, encodeName, isLive } from './entry.ts';
import type { Offer } from './item-writer.ts';
import { type Accepted, claimItem, type Proposal } from './items.ts';
import { DIGITS } from './limits.ts';
import type { Vote } from './records.ts';
import type { Shared } from './shared.ts';

/** A ballot is a round, and then this many random digits. */
export const ROUND = 10 ** 7;
export const LAST_ROUND = 10 ** DIGITS.ballot / ROUND - 1;

/** Far more than an honest room has open: each claimant works on a few at a time. */
export const MAX_SLOTS = 4096;
export const PROMISE_LIFE_MS = 60_000;
const MOST_VOTES_IN_RECORD = 4;
/** About this many voters tell a claimant of an entry that it missed. */
export const CORRECTORS = 3;

export interface Slot {
  readonly key: number;
  readonly base: number;
  promised: number;
  promisedAtMs: number;
  accepted?: Accepted;
  /** Whether anyone but a project in blocks has proposed it. */
  hasProgram?: boolean;
}

export const keyOf = (name: string): number => crcOf(encodeName(name)) % 10 ** DIGITS.key;

/** The acceptor of single-decree Paxos, with one instance for each name and base. Every sharer is one. */
export class Voter {
  readonly #shared: Shared;
  readonly #slots = new LruMap<string, Slot>(MAX_SLOTS);
  readonly #owed = new Set<string>();

  constructor(shared: Shared) {
    this.#shared = shared;
  }

  /** Whether we hold an entry that the claimant should have known of. */
  isOutdated({ entry: { name }, base }: Proposal): boolean {
    const entry = this.#shared.store.get(name);
    return entry !== undefined && (isLive(entry) ? entry.version >= base : entry.version > base);
  }

  slotOf(name: string, base: number, nowMs: number): Slot | undefined {
    const slot = this.#slots.get(name);
    if (!slot || this.#baseOf(slot) !== base) return undefined;
    const mayLapse = !slot.accepted || slot.promised >= LAST_ROUND * ROUND;
    return mayLapse && nowMs >= slot.promisedAtMs + PROMISE_LIFE_MS ? undefined : slot;
  }

  /** Returns our slot if we now back that ballot. */
  consider(proposal: Proposal, nowMs: number, isFromProject = false): Slot | undefined {
    const {
      base,
      ballot,
      entry: { name },
    } = proposal;
    const earlier = this.#slots.get(name);
    const isLater = earlier && this.#baseOf(earlier) > base && nowMs < earlier.promisedAtMs + PROMISE_LIFE_MS;
    if (isLater) return undefined;
    const slot = this.slotOf(name, base, nowMs) ?? {
      key: keyOf(name),
      base,
      promised: 0,
      promisedAtMs: nowMs,
    };
    slot.hasProgram ||= !isFromProject;
    this.#slots.set(name, slot);
    // Even a claimant that we do not back is answered, so that it learns of the higher ballot.
    this.oweVote(name);
    if (ballot < slot.promised) return undefined;
    if (ballot > slot.promised) Object.assign(slot, { promised: ballot, promisedAtMs: nowMs });
    return slot;
  }

  /** Returns false if we have promised a higher ballot since. */
  accept({ ballot, entry }: Proposal): boolean {
    const slot = this.#slots.get(entry.name);
    if (slot?.promised !== ballot) return false;
    slot.accepted = { ballot, entry };
    this.oweVote(entry.name);
    return true;
  }

  oweVote(name: string): void {
    if (this.#owed.size < MAX_SLOTS) this.#owed.add(name);
  }

  handleEntry({ name, version }: Entry): void {
    if (version > (this.#slots.get(name)?.base ?? Infinity)) this.forget(name);
  }

  isForProjects(name: string): boolean {
    return !this.#slots.get(name)?.hasProgram;
  }

  forget(name: string): void {
    this.#slots.delete(name);
    this.#owed.delete(name);
  }

  clear(): void {
    this.#slots.clear();
    this.#owed.clear();
  }

  writeAtMs(): number {
    return this.#owed.size > 0 ? -Infinity : Infinity;
  }

  fillVotes(frame: FrameBuilder, size: number): void {
    const owed = this.#owedSlots().filter(([, slot]) => !hasEarlierEntry(slot));
    for (let at = 0; at < owed.length; at += MOST_VOTES_IN_RECORD) {
      const some = owed.slice(at, at + MOST_VOTES_IN_RECORD);
      const votes = some.map(
        ([, { key, promised, accepted }]): Vote => ({
          key,
          ballot: promised,
          hasAccepted: accepted !== undefined,
        }),
      );
      if (!frame.add([{ type: 'variable-votes', size, votes }])) return;
      for (const [name] of some) this.#owed.delete(name);
    }
  }

  fillPromises(offer: Offer): void {
    for (const [name, slot] of this.#owedSlots()) {
      if (!slot.accepted || !hasEarlierEntry(slot)) continue;
      if (!offer(claimItem({ type: 'promise', ballot: slot.promised, earlier: slot.accepted }))) return;
      this.#owed.delete(name);
    }
  }

  /** A tombstone that has been forgotten is the same base as none. */
  #baseOf({ base }: Slot): number {
    return base > this.#shared.store.horizon ? base : 0;
  }

  #owedSlots(): [string, Slot][] {
    for (const name of this.#owed) if (!this.#slots.has(name)) this.#owed.delete(name);
    return [...this.#owed].map((name) => [name, this.#slots.get(name) as Slot]);
  }
}

const hasEarlierEntry = ({ accepted, promised }: Slot): boolean =>
  accepted !== undefined && accepted.ballot < promised;
