import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Variables } from '../core/store.ts';
import { holdsStore } from './disk-format.ts';
import { DiskLock } from './disk-lock.ts';
import { DiskRecords } from './disk-records.ts';
import { openRequestQueue } from './disk-requests.ts';
import { DiskStore } from './disk-store.ts';
import type { RoomEditor } from './persistent-store.ts';

const ANSWER_TIMEOUT_MS = 30_000;
const POLL_MS = 20;

/** Edits a folder directly, or asks the server that owns it, so that its players see the change too. */
export class DiskEditor implements RoomEditor {
  #folder: string;
  /** Stays open from a read to the replacement, since each opening checks every record. */
  #store: DiskStore | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  get isNew(): boolean {
    return !holdsStore(this.#folder);
  }

  async read(roomId: string): Promise<Variables> {
    if (this.isNew)
      throw new Error(`There is no store in ${this.#folder}. Give --data the folder that serve printed.`);
    const store = await this.#takeFolderOrAsk(roomId, undefined);
    if (store) return store.read(roomId);
    const records = new DiskRecords(this.#folder);
    try {
      return records.read(roomId);
    } finally {
      await records.close();
    }
  }

  async replace(roomId: string, variables: Variables): Promise<void> {
    (await this.#takeFolderOrAsk(roomId, variables))?.replace(roomId, variables);
    await this.close();
  }

  async close(): Promise<void> {
    const store = this.#store;
    this.#store = undefined;
    await store?.close();
  }

  /** Gives no store if the folder's owner has carried out the request, and saved. */
  async #takeFolderOrAsk(roomId: string, variables: Variables | undefined): Promise<DiskStore | undefined> {
    if (this.#store) return this.#store;
    const lock = new DiskLock(this.#folder);
    try {
      if (!(await this.#askOwner(lock, roomId, variables)))
        this.#store = await DiskStore.open(this.#folder, lock);
      return this.#store;
    } finally {
      if (!this.#store) await lock.close();
    }
  }

  /** Returns false once the folder has no owner but us. */
  async #askOwner(lock: DiskLock, roomId: string, variables: Variables | undefined): Promise<boolean> {
    let ownerPid = lock.tryAcquire();
    if (ownerPid === undefined) return false;
    const requests = openRequestQueue(this.#folder);
    const key = randomUUID();
    const expiresAt = Date.now() + ANSWER_TIMEOUT_MS;
    try {
      requests.putSync(key, { roomId, variables: variables && [...variables], expiresAt });
      for (; ownerPid !== undefined; ownerPid = lock.tryAcquire()) {
        await sleep(POLL_MS);
        const isDone = !requests.doesExist(key);
        // The owner removes an expired request without carrying it out, so a late answer proves nothing.
        if (Date.now() > expiresAt) {
          throw new Error(
            `The server that uses ${this.#folder} (process ${ownerPid}) did not confirm in time. Look at its log.`,
          );
        }
        if (isDone) return true;
      }
      return false;
    } finally {
      requests.removeSync(key);
      await requests.close();
    }
  }
}
