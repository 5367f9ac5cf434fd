import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Change, changesBetween, growthBytes, type LocalStore, type Variables } from '../core/store.ts';
import type { Value } from '../core/wire.ts';
import { prepareStore } from './disk-format.ts';
import { DiskLock } from './disk-lock.ts';
import { DiskRecords } from './disk-records.ts';
import { openRequestQueue, type RequestQueue } from './disk-requests.ts';
import type { Persistence, StoreHost } from './persistent-store.ts';

/** With the time that a save takes, this must stay under the one second that a kill may lose. */
const SAVE_EVERY_MS = 500;
/** LMDB prints each failure itself, and a full disk does not need more log. */
const RETRY_AFTER_MS = 3000;
const ROOMS_PER_SCAN = 200;

type Unsaved = Map<string, Map<string, Value | undefined>>;

/** Keeps rooms in a folder. Writes are gathered in memory and saved together, off the event loop. */
export class DiskStore implements LocalStore, Persistence {
  readonly isShared = false;
  usedBytes: number;
  #folder: string;
  #lock: DiskLock;
  #requests: RequestQueue;
  #records: DiskRecords;
  #unsaved: Unsaved = new Map();
  #beingSaved: Unsaved = new Map();
  #saving: Promise<void> | undefined;
  #host: StoreHost | undefined;
  #timer: NodeJS.Timeout | undefined;
  #appliedKeys: string[] = [];
  #retryAtMs = 0;
  #saveTrouble: string | undefined;
  #readTrouble: string | undefined;

  static async open(folder: string, lock = new DiskLock(folder)): Promise<DiskStore> {
    try {
      const ownerPid = lock.tryAcquire();
      if (ownerPid === undefined) return new DiskStore(folder, lock, await prepareStore(folder));
      throw new Error(
        `The data folder ${folder} is in use by another cloudpost (process ${ownerPid}). Give this one its own with --data DIR, or use --memory.`,
      );
    } catch (error) {
      await lock.close();
      throw error;
    }
  }

  private constructor(folder: string, lock: DiskLock, usedBytes: number) {
    this.#folder = folder;
    this.#lock = lock;
    this.#requests = openRequestQueue(folder);
    this.#records = new DiskRecords(folder);
    this.usedBytes = usedBytes;
  }

  get trouble(): string | undefined {
    return this.#saveTrouble ?? this.#readTrouble;
  }

  serve(host: StoreHost): void {
    this.#host = host;
    this.#timer = setInterval(() => {
      if (performance.now() < this.#retryAtMs) return;
      this.#saving ??= this.#save().finally(() => {
        this.#saving = undefined;
      });
    }, SAVE_EVERY_MS).unref();
  }

  load(roomId: string): Variables {
    return this.read(roomId);
  }

  read(roomId: string): Variables {
    const variables = this.#readSaved(roomId);
    for (const unsaved of [this.#beingSaved, this.#unsaved]) {
      for (const [name, value] of unsaved.get(roomId) ?? []) {
        if (value === undefined) variables.delete(name);
        else variables.set(name, value);
      }
    }
    return variables;
  }

  write(roomId: string, { name, value }: Change, growth: number): void {
    const changes = this.#unsaved.get(roomId);
    if (changes) changes.set(name, value);
    else this.#unsaved.set(roomId, new Map([[name, value]]));
    this.usedBytes += growth;
  }

  /** There is nothing to let go of: unsaved changes are kept apart from their room. */
  release(): void {}

  async *roomIds(): AsyncIterable<string[]> {
    const changed = new Set([...this.#beingSaved.keys(), ...this.#unsaved.keys()]);
    yield [...changed].filter((roomId) => this.read(roomId).size > 0);
    let saved: string[] = [];
    do {
      await nextTurn();
      saved = this.#records.roomIdsAfter(saved.at(-1), ROOMS_PER_SCAN);
      yield saved.filter((roomId) => !changed.has(roomId));
    } while (saved.length > 0);
  }

  clear(roomId: string): void {
    this.replace(roomId, new Map());
  }

  /** Replaces a room that is not in memory. */
  replace(roomId: string, variables: Variables): void {
    const old = this.load(roomId);
    for (const change of changesBetween(old, variables))
      this.write(roomId, change, growthBytes(roomId, old, change));
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#saving;
    await this.#save();
    if (!this.#saveTrouble) await this.#records.close();
    await this.#requests.close();
    await this.#lock.close();
    if (this.#saveTrouble) throw new Error(`${this.#saveTrouble} The latest changes are lost.`);
  }

  #readSaved(roomId: string): Variables {
    try {
      return this.#records.read(roomId);
    } catch (error) {
      const trouble = `The store in ${this.#folder} is damaged (${(error as Error).message}). Restore it from a backup.`;
      if (trouble !== this.#readTrouble) this.#host?.report(trouble);
      this.#readTrouble = trouble;
      throw error;
    }
  }

  async #save(): Promise<void> {
    let trouble: string | undefined;
    try {
      this.#applyRequests();
      await this.#saveChanges();
      for (const key of this.#appliedKeys) this.#requests.removeSync(key);
    } catch (error) {
      this.#retryAtMs = performance.now() + RETRY_AFTER_MS;
      trouble = `Cannot save to ${this.#folder} (${(error as Error).message}). Check that the disk has space.`;
    }
    const hasChanged = (trouble === undefined) !== (this.#saveTrouble === undefined);
    this.#saveTrouble = trouble;
    if (hasChanged) this.#host?.report(this.trouble);
  }

  async #saveChanges(): Promise<void> {
    if (this.#unsaved.size === 0) return;
    this.#beingSaved = this.#unsaved;
    this.#unsaved = new Map();
    try {
      await this.#records.save(this.#beingSaved);
    } catch (error) {
      // Kept for the next try, under whatever has been written since.
      for (const [roomId, changes] of this.#beingSaved) {
        this.#unsaved.set(roomId, new Map([...changes, ...(this.#unsaved.get(roomId) ?? [])]));
      }
      throw error;
    } finally {
      this.#beingSaved = new Map();
    }
  }

  /** Carries out what `cloudpost room` asked for while this server owned the folder. */
  #applyRequests(): void {
    const host = this.#host;
    if (!host) return;
    const requests = [...this.#requests.getRange()];
    for (const { key, value: request } of requests) {
      // A request waits until it is saved, and must not undo players' writes at each new try.
      if (!request.variables || request.expiresAt < Date.now() || this.#appliedKeys.includes(key)) continue;
      const variables = new Map(request.variables);
      host.act((cloud, nowMs) => {
        const room = cloud.rooms.byId.get(request.roomId);
        if (room) cloud.rooms.rewrite(room, changesBetween(room.variables, variables), nowMs);
        else this.replace(request.roomId, variables);
      });
    }
    this.#appliedKeys = requests.map(({ key }) => key);
  }
}
