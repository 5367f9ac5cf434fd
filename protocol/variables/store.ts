import { type Entry, evenAfter, isLive, isOrigin } from './entry.ts';
import { BUCKETS_IN_GROUP, DIGITS, GROUPS, HIGHEST_FOLLOWED_VERSION, LAST_VERSION } from './limits.ts';

const BUCKETS = GROUPS * BUCKETS_IN_GROUP;
const SUM_MODULUS = 10 ** DIGITS.sum;
/** A change that is this old has reached everyone who did not lose it. */
const SETTLED_MS = 1000;

export interface Held {
  readonly entry: Entry;
  /** When we learned of it. */
  readonly sinceMs: number;
}

/** Roughly what holding an entry costs, besides its name and value. */
const OVERHEAD_BYTES = 64;

export const heldBytesOf = (entry: Entry | undefined): number =>
  entry ? entry.byteCount + OVERHEAD_BYTES : 0;

export const bucketOf = ({ nameCheck }: Entry): number => nameCheck % BUCKETS;

/** One peer's copy: the newest entry of each name, tombstones included. */
export class Store {
  /** Tombstones up to this version are forgotten. */
  horizon = 0;
  /** From the check of the tombstone at the horizon, which tells it from another of the same version. */
  mark = 0;
  /** The highest version that we have seen. */
  clock = 0;
  liveCount = 0;
  liveBytes = 0;
  heldBytes = 0;
  originCount = 0;
  readonly #held = new Map<string, Held>();
  /** For each change of ours that has no receipt, what the room still has under that name. Sums count that. */
  readonly #standIns = new Map<string, Entry | undefined>();
  #changedAtMs = -Infinity;
  #samples = { older: 0, newer: 0, atMs: -Infinity };
  #cached: { cut: number; sums: number[] } | undefined;

  get tombstoneCount(): number {
    return this.#held.size - this.liveCount - this.originCount;
  }

  get(name: string): Entry | undefined {
    return this.#held.get(name)?.entry;
  }

  /** It is safe to remove and replace entries meanwhile. */
  all(): Held[] {
    return [...this.#held.values()];
  }

  put(entry: Entry, nowMs: number): void {
    if (nowMs >= this.#samples.atMs + SETTLED_MS)
      this.#samples = { older: this.#samples.newer, newer: this.clock, atMs: nowMs };
    this.remove(entry.name);
    this.#held.set(entry.name, { entry, sinceMs: nowMs });
    this.#count(entry, 1);
    this.#changedAtMs = nowMs;
    if (entry.version <= HIGHEST_FOLLOWED_VERSION) this.clock = Math.max(this.clock, entry.version);
  }

  remove(name: string): void {
    const entry = this.get(name);
    if (entry) this.#count(entry, -1);
    this.#held.delete(name);
  }

  hasStandIn(name: string): boolean {
    return this.#standIns.has(name);
  }

  setStandIn(name: string, entry: Entry | undefined): void {
    this.#standIns.set(name, entry);
    this.#cached = undefined;
  }

  dropStandIn(name: string): void {
    if (this.#standIns.delete(name)) this.#cached = undefined;
  }

  /** The even version for a set or a delete of ours. It is past the last only if a cheat has put it there. */
  nextVersion(name: string): number {
    this.clock = evenAfter(Math.max(this.clock, this.horizon));
    return Math.max(this.clock, evenAfter(this.get(name)?.version ?? 0));
  }

  /** The version that separates settled entries from those that may still be on their way to somebody. */
  cut(nowMs: number): number {
    return nowMs >= this.#changedAtMs + SETTLED_MS ? LAST_VERSION : this.#samples.older;
  }

  /** Entries past the cut count by name alone, so that a variable that keeps changing looks the same to all. */
  bucketSums(cut: number, group: number): number[] {
    if (this.#cached?.cut !== cut) {
      const sums = new Array<number>(BUCKETS).fill(0);
      for (const [name, held] of this.#held) {
        const entry = this.hasStandIn(name) ? this.#standIns.get(name) : held.entry;
        if (entry) (sums[bucketOf(entry)] as number) += entry.version > cut ? entry.nameCheck : entry.check;
      }
      this.#cached = { cut, sums: sums.map((sum) => sum % SUM_MODULUS) };
    }
    return this.#cached.sums.slice(group * BUCKETS_IN_GROUP, (group + 1) * BUCKETS_IN_GROUP);
  }

  groupSums(cut: number): number[] {
    return Array.from(
      { length: GROUPS },
      (_, group) => this.bucketSums(cut, group).reduce((total, sum) => total + sum) % SUM_MODULUS,
    );
  }

  #count(entry: Entry, sign: number): void {
    this.#cached = undefined;
    this.heldBytes += sign * heldBytesOf(entry);
    if (isOrigin(entry)) this.originCount += sign;
    if (!isLive(entry)) return;
    this.liveCount += sign;
    this.liveBytes += sign * entry.byteCount;
  }
}
