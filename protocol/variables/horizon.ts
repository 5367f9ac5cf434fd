import { LruMap } from '../../common/lru-map.ts';
import { MAX_USERS } from '../limits.ts';
import type { Member } from '../roster/contact.ts';
import { beats, type Entry, isLive, isOrigin } from './entry.ts';
import { DIGITS, HIGHEST_FOLLOWED_VERSION } from './limits.ts';
import { type Held, heldBytesOf, type Store } from './store.ts';

/** A latecomer fetches tombstones too. This many are always kept, and twice as many are worth a clearing. */
export const KEPT_TOMBSTONES = 500;
/** A peer that is apart for less than this is put right by tombstones alone. */
export const TOMBSTONE_LIFE_MS = 600_000;
/** Past this, the older half goes whatever its age. */
export const MAX_TOMBSTONES = 20_000;
const CHECK_MS = 60_000;
/** Having held a tombstone for this long, we have heard of all deletions before it. */
export const IN_STEP_MS = 10_000;

/** What we learned after this moment, the other side cannot have known. */
type Parting = { atMs: number; clock: number };

const markOf = ({ check }: Entry): number => check % 10 ** DIGITS.mark;

/**
 * Forgets old tombstones without letting their variables back. A peer that missed some of them doubts all its
 * entries up to the horizon, catches up like a latecomer, and then drops those that nobody vouched for.
 */
export class Horizon {
  /** Still shown to the application, but neither summed nor written. */
  readonly doubted = new Map<string, Held>();
  readonly #store: Store;
  /** When we lost touch with each sharer, until our copies agree again. */
  readonly #partings = new LruMap<string, Parting>(2 * MAX_USERS);
  #lastParting: Parting = { atMs: -Infinity, clock: 0 };
  #checkAtMs = -Infinity;
  #doubtedBytes = 0;
  #before: { horizon: number; mark: number; parting: Parting | undefined } | undefined;

  constructor(store: Store) {
    this.#store = store;
  }

  get doubtedBytes(): number {
    return this.#before ? this.#doubtedBytes : 0;
  }

  handleLoss({ user }: Member, nowMs: number): void {
    this.#lastParting = { atMs: nowMs, clock: this.#store.clock };
    this.#partings.set(user.id, this.#lastParting);
  }

  /** For the first sharer that we meet after being alone: it cannot know what we wrote meanwhile. */
  handleCompany({ user }: Member): void {
    if (!this.#partings.has(user.id)) this.#partings.set(user.id, this.#lastParting);
  }

  handleAgreement({ user }: Member): void {
    this.#partings.delete(user.id);
  }

  deadlineMs(): number {
    const { tombstoneCount } = this.#store;
    if (tombstoneCount > MAX_TOMBSTONES) return -Infinity;
    return tombstoneCount > 2 * KEPT_TOMBSTONES ? this.#checkAtMs : Infinity;
  }

  /** Returns whether the horizon moved. */
  advance(nowMs: number): boolean {
    if (nowMs < this.deadlineMs()) return false;
    this.#checkAtMs = nowMs + CHECK_MS;
    const tombstones = this.#tombstones().sort((a, b) => a.entry.version - b.entry.version);
    const firstYoung = tombstones.findIndex(({ sinceMs }) => nowMs < sinceMs + TOMBSTONE_LIFE_MS);
    const oldCount = Math.min(firstYoung < 0 ? Infinity : firstYoung, tombstones.length - KEPT_TOMBSTONES);
    const count = tombstones.length > MAX_TOMBSTONES ? Math.max(oldCount, MAX_TOMBSTONES / 2) : oldCount;
    const last = tombstones[count - 1]?.entry;
    if (!last || count < KEPT_TOMBSTONES) return false;
    this.#move(Math.min(last.version, HIGHEST_FOLLOWED_VERSION), markOf(last), last.version);
    return true;
  }

  /** Takes a sharer's later horizon. Returns whether we must catch up to be sure of what lies before it. */
  follow(horizon: number, mark: number, from: Member, nowMs: number): boolean {
    const store = this.#store;
    const isInStep =
      !this.#before &&
      this.#tombstones().some(
        ({ entry, sinceMs }) =>
          entry.version === horizon && markOf(entry) === mark && nowMs >= sinceMs + IN_STEP_MS,
      );
    if (!isInStep) {
      for (const held of store.all()) {
        if (held.entry.version > horizon) continue;
        this.doubted.set(held.entry.name, held);
        store.remove(held.entry.name);
      }
      this.#doubtedBytes = [...this.doubted.values()].reduce((sum, { entry }) => sum + heldBytesOf(entry), 0);
      this.#before ??= {
        horizon: store.horizon,
        mark: store.mark,
        parting: this.#partings.get(from.user.id),
      };
    }
    this.#move(horizon, mark);
    return !isInStep;
  }

  /** Whether the entry, which the other side holds, is one that we deleted and forgot while we were apart. */
  wasDeletedHere(entry: Entry): boolean {
    const before = this.#before;
    if (!before?.parting || !isLive(entry) || this.doubted.has(entry.name)) return false;
    return entry.version <= Math.min(before.horizon, before.parting.clock);
  }

  /** Ends a catch-up. Returns the entries that the other side cannot have known, and those that it deleted. */
  settle(unconfirmed: ReadonlyMap<string, unknown>): {
    unknown: Entry[];
    deleted: Entry[];
    areStrangers: boolean;
  } {
    const outcome = { unknown: [] as Entry[], deleted: [] as Entry[] };
    const origins = [...this.doubted.values()].flatMap(({ entry }) => (isOrigin(entry) ? entry : []));
    const areStrangers =
      origins.length > 0 && origins.every(({ name, check }) => this.#store.get(name)?.check !== check);
    const partedAtMs = areStrangers ? -Infinity : (this.#before?.parting?.atMs ?? Infinity);
    for (const [name, { entry, sinceMs }] of this.doubted) {
      const theirs = this.#store.get(name);
      const isNew = unconfirmed.has(name) || sinceMs > partedAtMs;
      if (isOrigin(entry)) {
        if (!theirs) this.#store.put(entry, sinceMs);
      } else if (theirs ? beats(entry, theirs) : isNew && isLive(entry)) {
        outcome.unknown.push(entry);
      } else if (!theirs) {
        outcome.deleted.push(entry);
      }
    }
    this.doubted.clear();
    this.#before = undefined;
    return { ...outcome, areStrangers };
  }

  /** For when nobody is left who could vouch for anything. */
  goBack(): void {
    if (!this.#before) return;
    const store = this.#store;
    for (const { entry, sinceMs } of this.doubted.values())
      if (beats(entry, store.get(entry.name))) store.put(entry, sinceMs);
    store.horizon = this.#before.horizon;
    store.mark = this.#before.mark;
    this.doubted.clear();
    this.#before = undefined;
  }

  #move(horizon: number, mark: number, lastForgotten = horizon): void {
    Object.assign(this.#store, { horizon, mark });
    for (const { entry } of this.#tombstones())
      if (entry.version <= lastForgotten) this.#store.remove(entry.name);
  }

  #tombstones(): Held[] {
    return this.#store.all().filter(({ entry }) => !isLive(entry) && !isOrigin(entry));
  }
}
