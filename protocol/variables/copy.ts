import { notSent } from '../errors.ts';
import { toUtf8 } from '../payload.ts';
import {
  beats,
  DELETED,
  type Entry,
  evenAfter,
  isClaimed,
  isLive,
  isOrigin,
  makeEntry,
  makeOrigin,
  type Value,
} from './entry.ts';
import type { Horizon } from './horizon.ts';
import { LAST_VERSION, MAX_HELD_BYTES, MAX_TOTAL_BYTES, MAX_VARIABLES } from './limits.ts';
import type { Publisher } from './publisher.ts';
import type { Shared } from './shared.ts';
import { heldBytesOf } from './store.ts';

/** Peers who write at once, or two halves of a room, may pass the limits together. This is how far. */
const MERGED_SHARES = 2;

export const NO_VALUE: Value = { kind: DELETED, text: '' };

const byteCountOf = (name: string, value: Value | undefined): number =>
  value && isLive(value) ? toUtf8(name + value.text).length : 0;

/** The variables as the application sees them, and every way in which they change. */
export class Copy {
  readonly #shared: Shared;
  readonly #horizon: Horizon;
  readonly #publisher: Publisher;
  readonly #onEntry: (entry: Entry, nowMs: number) => void;
  /** Changes from before we were first ready. They get their versions then, so that they beat what we fetch. */
  #drafts: Map<string, Value> | undefined = new Map();
  #draftBytes = 0;
  /** Names whose fetched entries turn out to have been deleted here. */
  readonly #buried = new Set<string>();

  constructor(
    shared: Shared,
    horizon: Horizon,
    publisher: Publisher,
    onEntry: (entry: Entry, nowMs: number) => void,
  ) {
    this.#shared = shared;
    this.#horizon = horizon;
    this.#publisher = publisher;
    this.#onEntry = onEntry;
  }

  get hasDrafts(): boolean {
    return Boolean(this.#drafts?.size);
  }

  /** Whether a change of ours is waiting to replace whatever we fetch for that name. */
  isDrafted(name: string): boolean {
    return Boolean(this.#drafts?.has(name));
  }

  get(name: string): Value | undefined {
    return this.#drafts?.get(name) ?? (this.#buried.has(name) ? undefined : this.#entryOf(name));
  }

  names(): string[] {
    const stored = this.#shared.store.all().map(({ entry }) => entry.name);
    const names = new Set([...stored, ...this.#horizon.doubted.keys(), ...(this.#drafts?.keys() ?? [])]);
    return [...names].filter((name) => isLive(this.get(name)));
  }

  /** Our entries that nobody else is known to have. */
  unconfirmed(): Entry[] {
    return [...this.#publisher.unconfirmed.keys()].flatMap((name) => this.#shared.store.get(name) ?? []);
  }

  /** Throws if there is no room for it. */
  checkRoom(name: string, value: Value): void {
    const { store } = this.#shared;
    const old = this.get(name);
    const growth = byteCountOf(name, value) - byteCountOf(name, old);
    if (isLive(value) && !isLive(old) && store.liveCount + (this.#drafts?.size ?? 0) >= MAX_VARIABLES)
      throw notSent('too-large', `The room has ${MAX_VARIABLES} shared variables already. Delete some.`);
    if (growth > 0 && store.liveBytes + this.#draftBytes + growth > MAX_TOTAL_BYTES)
      throw notSent('too-large', `Shared variables may hold ${MAX_TOTAL_BYTES} bytes in all. Delete some.`);
    if ((store.get(name)?.version ?? 0) >= LAST_VERSION - 1)
      throw notSent('refused', 'Another peer has used up the versions of this variable. Use another name.');
  }

  /** Returns the change's ticket, or nothing if there was nothing to change. */
  change(name: string, value: Value, nowMs: number): number | undefined {
    const old = this.get(name);
    if (!this.#drafts && !isLive(value) && !isLive(old)) return undefined;
    this.checkRoom(name, value);
    if (!this.#drafts) return this.#write(name, value, nowMs);
    this.#draftBytes += byteCountOf(name, value) - byteCountOf(name, this.#drafts.get(name));
    this.#drafts.set(name, value);
    this.#tellChange(name, old, this.#shared.sharers.ownAuthor);
    return 0;
  }

  /** Returns whether the entry, from a writer with that horizon, is older than the one that we hold. */
  merge(entry: Entry, writersHorizon: number, nowMs: number): boolean {
    const { store } = this.#shared;
    const held = store.get(entry.name);
    // Its writer may have missed the deletion, and we no longer remember it.
    const isForgotten = !isLive(entry) && !isOrigin(entry);
    const isUntrusted = entry.version <= store.horizon && (writersHorizon !== store.horizon || isForgotten);
    if (isUntrusted || !beats(entry, held)) return held !== undefined && beats(held, entry);
    // No tombstone is forgotten during a catch-up, and a cheat can make that last.
    const growth = heldBytesOf(entry) - heldBytesOf(held);
    if (growth > 0 && store.heldBytes + this.#horizon.doubtedBytes + growth > MAX_HELD_BYTES) return false;
    const isOver =
      store.liveCount - Number(isLive(held)) >= MERGED_SHARES * MAX_VARIABLES ||
      store.liveBytes - byteCountOf(entry.name, held) + entry.byteCount > MERGED_SHARES * MAX_TOTAL_BYTES;
    this.#publisher.handleOvertaken(entry.name);
    if (isLive(entry) && isOver) {
      // Ignoring it would leave copies different for ever.
      const version = evenAfter(entry.version);
      const tombstone = { ...entry, kind: DELETED, text: String(entry.version), version };
      if (version <= LAST_VERSION) this.put(makeEntry(tombstone), nowMs);
    } else {
      this.put(entry, nowMs, this.#horizon.wasDeletedHere(entry));
    }
    return false;
  }

  put(entry: Entry, nowMs: number, isBuried = false): void {
    const old = this.get(entry.name);
    const rival = this.#entryOf(entry.name);
    this.#shared.store.put(entry, nowMs);
    if (isBuried) this.#buried.add(entry.name);
    else this.#buried.delete(entry.name);
    // The loser of a split claim must hear of it, even if both claimed with the same value.
    const oustsClaim = rival && isClaimed(rival) && isClaimed(entry) && rival.author !== entry.author;
    this.#tellChange(entry.name, old, entry.author, oustsClaim && this.get(entry.name) === entry);
    this.#onEntry(entry, nowMs);
  }

  /** Has the name's entry written for everyone, and returns its ticket. The first change in a room starts its past. */
  publish(name: string, nowMs: number): number {
    const { store } = this.#shared;
    const origin = store.originCount === 0 && makeOrigin(this.#shared.sharers.ownAuthor);
    if (origin && origin.name !== name && !this.#entryOf(origin.name) && this.#horizon.doubted.size === 0) {
      store.put(origin, nowMs);
      this.#publisher.add(origin.name);
    }
    return this.#publisher.add(name);
  }

  /** Writes again whatever of ours a later horizon would make others ignore. */
  renew(entries: Entry[], nowMs: number): void {
    for (const entry of entries) this.#write(entry.name, entry, nowMs, entry.author);
  }

  /** `hasMatched` is false if nobody had anything to give. */
  handleCaughtUp(hasMatched: boolean, nowMs: number): void {
    if (!hasMatched) this.#horizon.goBack();
    const { unknown, deleted, areStrangers } = this.#horizon.settle(this.#publisher.unconfirmed);
    const { store } = this.#shared;
    for (const entry of deleted) this.#tellChange(entry.name, entry, 0);
    // What was set aside was not being written meanwhile.
    const kept = new Set(unknown.map(({ name }) => name));
    for (const name of [...this.#publisher.unconfirmed.keys()]) {
      if (store.get(name)) this.#publisher.add(name);
      else if (!kept.has(name)) this.#publisher.handleOvertaken(name);
    }
    // They were never out of the application's sight, so their new versions are no change.
    for (const entry of unknown) store.put(entry, nowMs);
    this.renew(unknown, nowMs);
    for (const name of [...this.#buried]) {
      if (!areStrangers) this.#write(name, NO_VALUE, nowMs);
      else if (this.#buried.delete(name)) this.#tellChange(name, undefined, store.get(name)?.author ?? 0);
    }
    for (const [name, value] of this.#drafts ?? []) {
      if (isLive(value) || isLive(store.get(name))) this.#write(name, value, nowMs);
      else this.#shared.tell({ type: 'confirmed', name, ticket: 0 });
    }
    this.#drafts = undefined;
    this.#draftBytes = 0;
  }

  #entryOf(name: string): Entry | undefined {
    const [stored, doubted] = [this.#shared.store.get(name), this.#horizon.doubted.get(name)?.entry];
    return doubted && beats(doubted, stored) ? doubted : stored;
  }

  #write(name: string, value: Value, nowMs: number, author = this.#shared.sharers.ownAuthor): number {
    const { store } = this.#shared;
    const text = isLive(value) ? value.text : String(this.#entryOf(name)?.version ?? 0);
    const version = Math.min(store.nextVersion(name), LAST_VERSION);
    // Or our copy would look different for as long as the change waits, and the room would try to repair that.
    if (!store.hasStandIn(name)) store.setStandIn(name, store.get(name));
    const ticket = this.publish(name, nowMs);
    this.put(makeEntry({ name, version, author, kind: value.kind, text }), nowMs);
    return ticket;
  }

  #tellChange(name: string, old: Value | undefined, author: number, isNews = false): void {
    const value = this.get(name);
    const isSame = isLive(old) ? old?.kind === value?.kind && old?.text === value?.text : !isLive(value);
    if (!isSame || isNews)
      this.#shared.tell({ type: 'change', name, value, by: this.#shared.sharers.userOf(author) });
  }
}
