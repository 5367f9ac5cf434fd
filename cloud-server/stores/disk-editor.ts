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

  constructor(folder: string) {
    this.#folder = folder;
  }

  get isNew(): boolean {
    return !holdsStore(this.#folder);
  }

  async read(roomId: string): Promise<Variables> {
    if (this.isNew)
      throw new Error(`There is no store in ${this.#folder}. Give --data the folder that serve printed.`);
    await this.#execute(roomId, undefined);
    const records = new DiskRecords(this.#folder);
    try {
      return records.read(roomId);
    } finally {
      await records.close();
    }
  }

  replace(roomId: string, variables: Variables): Promise<void> {
    return this.#execute(roomId, variables);
  }

  async close(): Promise<void> {}

  /** Afterwards the store on disk is checked and up to date. */
  async #execute(roomId: string, variables: Variables | undefined): Promise<void> {
    const lock = new DiskLock(this.#folder);
    try {
      if (await this.#askOwner(lock, roomId, variables)) return;
      const store = await DiskStore.open(this.#folder, lock);
      if (variables) store.replace(roomId, variables);
      await store.close();
    } finally {
      await lock.close();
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
