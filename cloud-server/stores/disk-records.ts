import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { open, type RootDatabase } from 'lmdb';
import { storedBytes, type Variables } from '../core/store.ts';
import type { Value } from '../core/wire.ts';

export const RECORDS_FILE = 'variables.mdb';
/** LMDB's keys are short, so a longer room id or name is hashed. */
const MAX_KEY_PART_LENGTH = 200;
const CHECKSUM_BYTES = 4;

function keyPart(text: string): string {
  const json = JSON.stringify(text);
  return json.length > MAX_KEY_PART_LENGTH
    ? `#${createHash('sha256').update(json).digest('base64url')}`
    : json;
}

/** LMDB has no checksums, so each record starts with a CRC-32 of the JSON that follows. */
function encode(roomId: string, name: string, value: Value): Buffer {
  const record = Buffer.from(' '.repeat(CHECKSUM_BYTES) + JSON.stringify([roomId, name, value]));
  record.writeUInt32BE(crc32(record.subarray(CHECKSUM_BYTES)));
  return record;
}

function decode(key: Buffer, record: Buffer): [roomId: string, name: string, value: Value] {
  const json = record.subarray(CHECKSUM_BYTES);
  if (json.length === 0 || record.readUInt32BE() !== crc32(json))
    throw new Error('a record fails its checksum');
  const fields = JSON.parse(json.toString());
  if (!key.equals(keyOf(fields[0], fields[1]))) throw new Error('a record is under the wrong key');
  return fields;
}

function keyOf(roomId: string, name: string): Buffer {
  return Buffer.from(`${keyPart(roomId)}\n${keyPart(name)}`);
}

function roomRange(roomId: string): { start: Buffer; end: Buffer } {
  const room = keyPart(roomId);
  return { start: Buffer.from(`${room}\n`), end: Buffer.from(`${room}\v`) };
}

/** Variables in LMDB, one record each, with a room's records side by side. */
export class DiskRecords {
  #db: RootDatabase<Buffer, Buffer>;

  constructor(folder: string) {
    // The library's own batching rejects a promise that nobody can catch, so a full disk would end the process.
    this.#db = open({
      path: join(folder, RECORDS_FILE),
      encoding: 'binary',
      keyEncoding: 'binary',
      eventTurnBatching: false,
    });
  }

  read(roomId: string): Variables {
    const variables: Variables = new Map();
    this.#db.resetReadTxn();
    for (const { key, value: record } of this.#db.getRange(roomRange(roomId))) {
      const [, name, value] = decode(key, record);
      variables.set(name, value);
    }
    return variables;
  }

  /** The ids of the next few rooms, in the order of their keys. */
  roomIdsAfter(roomId: string | undefined, limit: number): string[] {
    const ids: string[] = [];
    this.#db.resetReadTxn();
    while (ids.length < limit) {
      const last = ids.at(-1) ?? roomId;
      const [first] = this.#db.getRange({ start: last === undefined ? last : roomRange(last).end, limit: 1 });
      if (!first) break;
      ids.push(decode(first.key, first.value)[0]);
    }
    return ids;
  }

  /** Saves all of the changes or none. */
  async save(changesByRoom: Map<string, Map<string, Value | undefined>>): Promise<void> {
    const db = this.#db;
    try {
      await db.batch(() => {
        for (const [roomId, changes] of changesByRoom) {
          for (const [name, value] of changes) {
            if (value === undefined) void db.remove(keyOf(roomId, name));
            else void db.put(keyOf(roomId, name), encode(roomId, name, value));
          }
        }
      });
    } catch (error) {
      // The library hands over the real cause as a second rejection.
      await (error as { commitError?: Promise<never> }).commitError;
      throw error;
    }
  }

  /** Reads every record, and returns the bytes that they count for. Throws if any is damaged or missing. */
  verify(): number {
    let bytes = 0;
    let count = 0;
    for (const { key, value } of this.#db.getRange()) {
      bytes += storedBytes(...decode(key, value));
      count++;
    }
    const { entryCount } = this.#db.getStats() as { entryCount: number };
    if (count !== entryCount) throw new Error(`only ${count} of ${entryCount} records can be read`);
    return bytes;
  }

  close(): Promise<void> {
    return this.#db.close();
  }
}
