import { randomUUID } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { open, type RootDatabase, type Transaction } from 'lmdb';
import type { Value } from '../core/wire.ts';

/** A command's wish for the folder's owner: to save everything, and perhaps first to replace a room. */
export interface Request {
  roomId: string;
  variables?: [string, Value][];
  expiresAt: number;
}

/** Locks of the operating system do not keep a process from itself. */
const heldHere = new Set<string>();

/**
 * Says which process owns a data folder, and carries requests to it. The owner is whoever has a read open
 * in a small LMDB file: LMDB backs those with locks of the operating system, so a killed owner leaves no stale lock.
 */
export class DiskLock {
  #folder: string;
  #claims: RootDatabase;
  #requests: RootDatabase<Request, string>;
  #claim: Transaction | undefined;

  constructor(folder: string) {
    this.#folder = realpathSync(folder);
    this.#claims = open({ path: join(folder, 'owner.mdb') });
    this.#requests = open({ path: join(folder, 'requests.mdb'), encoding: 'json' });
  }

  /** Takes the folder, or returns the id of the process that has it. */
  claim(): number | undefined {
    if (this.#claim) return undefined;
    if (heldHere.has(this.#folder)) return process.pid;
    // Inside a write, so that two who start together take turns.
    return this.#requests.transactionSync(() => {
      this.#claims.readerCheck();
      const owner = /^\s*(\d+) \w+ \d+$/m.exec(this.#claims.readerList());
      if (owner) return Number(owner[1]);
      this.#claim = this.#claims.useReadTransaction();
      heldHere.add(this.#folder);
      return undefined;
    });
  }

  /** Leaves a request for the owner, and returns its key. */
  ask(request: Request): string {
    const key = randomUUID();
    this.#requests.putSync(key, request);
    return key;
  }

  isWaiting(key: string): boolean {
    this.#requests.resetReadTxn();
    return this.#requests.doesExist(key);
  }

  waiting(): { key: string; value: Request }[] {
    return [...this.#requests.getRange()];
  }

  settle(key: string): void {
    this.#requests.removeSync(key);
  }

  async close(): Promise<void> {
    if (this.#claim) heldHere.delete(this.#folder);
    this.#claim?.done();
    this.#claim = undefined;
    await Promise.all([this.#claims.close(), this.#requests.close()]);
  }
}
