import type { Compressors } from '../codec/compressors.ts';
import { packBytes, unpackBytes } from '../codec/packed.ts';
import { fromUtf8, toUtf8 } from '../payload.ts';
import { pad } from '../wire/digits.ts';
import { Fields } from '../wire/fields.ts';
import { type Entry, isLive, makeEntry, readEntry } from './entry.ts';
import {
  DIGITS,
  ITEM_TYPE,
  MAX_BATCH_BYTES,
  MAX_BATCH_ENTRIES,
  MAX_CLAIM_BYTES,
  MAX_NAME_BYTES,
} from './limits.ts';

const NO_DICTIONARY = new Uint8Array();

/** `base` is the version of the tombstone that the claim follows, or 0. */
export type Proposal = { type: 'proposal'; ballot: number; base: number; entry: Entry };
export type Accepted = { ballot: number; entry: Entry };
/** The vote of one that has accepted an entry under an earlier ballot. */
export type PromiseItem = { type: 'promise'; ballot: number; earlier: Accepted };

/** What may be longer than a frame. */
export type Item = { type: 'entries'; entries: Entry[] } | Proposal | PromiseItem;

export const entryItem = (entry: Entry): string => ITEM_TYPE.entry + entry.digits;

export function claimItem(item: Proposal | PromiseItem): string {
  const start = ITEM_TYPE[item.type] + pad(item.ballot, DIGITS.ballot);
  if (item.type === 'proposal') return start + pad(item.base, DIGITS.version) + item.entry.digits;
  return start + pad(item.earlier.ballot, DIGITS.ballot) + item.earlier.entry.digits;
}

/** In columns and in order of version, which is what makes a catch-up small. */
export function batchItem(entries: Entry[], compressors: Compressors): string {
  const sorted = entries.toSorted((a, b) => a.version - b.version);
  const steps = sorted.map(({ version }, at) => version - (sorted[at - 1]?.version ?? 0));
  const columns = (['author', 'kind', 'name', 'text'] as const).map((key) => sorted.map((each) => each[key]));
  return (
    ITEM_TYPE.batch +
    packBytes(compressors.deflate(toUtf8(JSON.stringify([steps, ...columns])), NO_DICTIONARY))
  );
}

/** Nothing for a type that we do not know. Throws if it is malformed. */
export function readItem(digits: string, compressors: Compressors): Item | undefined {
  const fields = new Fields(digits);
  const type = fields.number(1);
  if (type === ITEM_TYPE.entry) return { type: 'entries', entries: [readEntry(fields)] };
  if (type === ITEM_TYPE.batch) return { type: 'entries', entries: readBatch(fields.digits(), compressors) };
  if (type !== ITEM_TYPE.proposal && type !== ITEM_TYPE.promise) return undefined;
  const ballot = fields.number(DIGITS.ballot);
  if (type === ITEM_TYPE.promise)
    return {
      type: 'promise',
      ballot,
      earlier: { ballot: fields.number(DIGITS.ballot), entry: readClaim(fields) },
    };
  const [base, entry] = [fields.number(DIGITS.version), readClaim(fields)];
  if (entry.version <= base) throw new RangeError('claim from before its base');
  return { type: 'proposal', ballot, base, entry };
}

function readClaim(fields: Fields): Entry {
  const entry = readEntry(fields);
  if (!isLive(entry) || entry.byteCount > MAX_NAME_BYTES + MAX_CLAIM_BYTES) throw new RangeError('bad claim');
  return entry;
}

function readBatch(digits: string, compressors: Compressors): Entry[] {
  const bytes = compressors.inflate(unpackBytes(digits), NO_DICTIONARY, MAX_BATCH_BYTES);
  const [steps, authors, kinds, names, texts] = JSON.parse(fromUtf8(bytes));
  if (steps.length > MAX_BATCH_ENTRIES) throw new RangeError('batch too long');
  let version = 0;
  return steps.map((step: number, at: number) => {
    version += step;
    return makeEntry({ version, author: authors[at], kind: kinds[at], name: names[at], text: texts[at] });
  });
}
