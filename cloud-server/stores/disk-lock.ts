import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RootDatabase, Transaction } from 'lmdb';
import { openAuxiliaryDatabase } from './disk-folder.ts';

const MDB_READERS_FULL = -30790;

/**
 * Gives a data folder to one process. The lock is the only reader slot of an empty database.
 * LMDB backs the slot with a lock of the operating system, so a killed owner leaves it free.
 */
export class DiskLock {
  #db: RootDatabase;
  #pidFile: string;
  #slot: Transaction | undefined;

  constructor(folder: string) {
    this.#db = openAuxiliaryDatabase(folder, 'lock.mdb', { maxReaders: 1 });
    this.#pidFile = join(folder, 'lock.pid');
  }

  /** Takes the folder, or returns the id of the process that has it. */
  tryAcquire(): number | undefined {
    // Inside a write, so that the loser of a race finds the winner's id.
    return this.#db.transactionSync(() => {
      try {
        this.#db.readerCheck();
        this.#slot ??= this.#db.useReadTransaction();
      } catch (error) {
        if ((error as { code?: number }).code !== MDB_READERS_FULL) throw error;
        return Number(readFileSync(this.#pidFile, 'utf8'));
      }
      writeFileSync(this.#pidFile, `${process.pid}\n`);
      return undefined;
    });
  }

  close(): Promise<void> {
    this.#slot?.done();
    this.#slot = undefined;
    return this.#db.close();
  }
}
