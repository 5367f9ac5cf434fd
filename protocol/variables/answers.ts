import type { Member } from '../roster/contact.ts';
import { offerBacklog, SMALLEST_BATCH } from './backlog.ts';
import type { Offer } from './item-writer.ts';
import { BUCKETS_IN_GROUP } from './limits.ts';
import type { AskRecord } from './records.ts';
import type { Shared } from './shared.ts';
import { bucketOf } from './store.ts';

/** The entries that others lack. Everyone reads them, so each is written once however many asked. */
export class Answers {
  readonly #shared: Shared;
  readonly #names = new Set<string>();
  #mayBatch = true;

  constructor(shared: Shared) {
    this.#shared = shared;
  }

  get isEmpty(): boolean {
    return this.#names.size === 0;
  }

  get hasBacklog(): boolean {
    return this.#names.size >= SMALLEST_BATCH;
  }

  add(name: string, reader?: Member): void {
    this.#mayBatch = (this.isEmpty || this.#mayBatch) && (reader?.capabilities.deflate ?? true);
    this.#names.add(name);
  }

  /** Somebody else has just written it. */
  drop(name: string): void {
    this.#names.delete(name);
  }

  /** Returns whether the asker holds something in a bucket that differs. */
  handleAsk({ cut, group, sums }: AskRecord, from: Member): boolean {
    const { store } = this.#shared;
    const differing = store
      .bucketSums(cut, group)
      .flatMap((sum, at) => (sum === (sums[at] ?? 0) ? [] : [at]));
    const buckets = new Set(differing.map((at) => group * BUCKETS_IN_GROUP + at));
    // The latest to arrive go first, since they are the likeliest to be missing. Our own changes are on their way.
    for (const { entry } of store.all().reverse())
      if (buckets.has(bucketOf(entry)) && !store.hasStandIn(entry.name)) this.add(entry.name, from);
    return differing.some((at) => sums[at]);
  }

  fill(offer: Offer): void {
    offerBacklog(this.#names, this.#shared, { mayBatch: this.#mayBatch, offer });
  }
}
