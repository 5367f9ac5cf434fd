import type { Entry } from './entry.ts';
import type { Offer } from './item-writer.ts';
import { batchItem, entryItem } from './items.ts';
import { MAX_BATCH_ENTRIES, MAX_VALUE_BYTES } from './limits.ts';
import type { Shared } from './shared.ts';

/** Fewer go as quickly one by one, and are useful to every reader. */
export const SMALLEST_BATCH = 16;
/** A batch is also the only item that is compressed, so a long entry may be one by itself. */
const LONG_ENTRY_BYTES = 256;

/**
 * Offers the present entries of those names, in order, until there is no room. It takes the names out of the
 * set as it goes, and stops when `onTaken` returns false.
 */
export function offerBacklog(
  names: Set<string>,
  { store, writer, context }: Shared,
  how: { mayBatch: boolean; offer: Offer; witness?: number },
  onTaken?: (item: string, entries: Entry[]) => boolean,
): void {
  while (names.size > 0) {
    const isBatch = how.mayBatch && names.size >= SMALLEST_BATCH;
    // What waits now can join the next batch, and compress the better for it.
    if (isBatch && writer.hasPieces) return;
    const entries: Entry[] = [];
    let byteCount = 0;
    for (const name of names) {
      const entry = store.get(name);
      byteCount += entry?.byteCount ?? 0;
      if (entries.length > 0 && (byteCount > MAX_VALUE_BYTES || entries.length === MAX_BATCH_ENTRIES)) break;
      if (entry) entries.push(entry);
      else names.delete(name);
      if (entry && !isBatch) break;
    }
    const [first] = entries;
    if (!first) return;
    const isCompressed = entries.length > 1 || (how.mayBatch && first.byteCount >= LONG_ENTRY_BYTES);
    const item = isCompressed ? batchItem(entries, context.compressors) : entryItem(first);
    if (!how.offer(item, how.witness)) return;
    for (const { name } of entries) names.delete(name);
    if (onTaken?.(item, entries) === false) return;
  }
}
