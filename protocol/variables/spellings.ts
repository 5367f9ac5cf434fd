import { LruMap } from '../../common/lru-map.ts';
import { type Entry, isLive } from './entry.ts';
import type { Proposal } from './items.ts';
import type { Store } from './store.ts';
import { MAX_SLOTS, type Voter } from './voter.ts';

const keyOf = (name: string): string => name.toLowerCase();

/** To blocks, "Coin" and "coin" are one name. So of the spellings that projects claim, we back one at a time. */
export class Spellings {
  readonly #store: Store;
  readonly #voter: Voter;
  readonly #backed = new LruMap<string, { name: string; base: number }>(MAX_SLOTS);

  constructor(store: Store, voter: Voter) {
    this.#store = store;
    this.#voter = voter;
  }

  /** Another spelling that is set. */
  takenAs(name: string): string | undefined {
    const key = keyOf(name);
    if (this.#backed.get(key)?.name === name) return undefined;
    const isOther = (entry: Entry) => isLive(entry) && entry.name !== name && keyOf(entry.name) === key;
    return this.#store.all().find(({ entry }) => isOther(entry))?.entry.name;
  }

  /** Returns whether we may vote on a project's proposal. */
  back({ entry: { name }, base, ballot }: Proposal, nowMs: number): boolean {
    const other = this.#backed.get(keyOf(name));
    const slot = other && other.name !== name ? this.#voter.slotOf(other.name, other.base, nowMs) : undefined;
    if (slot && (slot.accepted || slot.promised > ballot)) return false;
    // A promise is outbid, never forgotten, since a program may be relying on it.
    if (slot) slot.promised = ballot;
    this.#backed.set(keyOf(name), { name, base });
    return true;
  }

  /** For each entry that the store takes. Returns the spelling that has lost to it, if only projects claimed that. */
  handleEntry(entry: Entry): string | undefined {
    if (!isLive(entry)) return undefined;
    const name = this.#backed.get(keyOf(entry.name))?.name;
    this.#backed.delete(keyOf(entry.name));
    return name !== undefined && name !== entry.name && this.#voter.isForProjects(name) ? name : undefined;
  }
}
