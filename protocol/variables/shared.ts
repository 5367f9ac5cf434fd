import type { Context } from '../part.ts';
import type { User } from '../user.ts';
import type { Entry, Value } from './entry.ts';
import type { ItemWriter } from './item-writer.ts';
import type { Sharers } from './sharers.ts';
import type { Store } from './store.ts';

export type News =
  | { type: 'ready' }
  | { type: 'change'; name: string; value: Value | undefined; by: User }
  /** Our changes to that name are safe, up to that ticket. */
  | { type: 'confirmed'; name: string; ticket: number }
  | { type: 'claimed'; name: string; isOurs: boolean };

/** What the parts of one replica have in common. */
export interface Shared {
  readonly context: Context;
  readonly store: Store;
  readonly sharers: Sharers;
  readonly writer: ItemWriter;
  tell(news: News): void;
  /** Stores an entry that is known to be the newest, and writes it: with care if it is ours, and else once. */
  commit(entry: Entry, isOurs: boolean, nowMs: number): void;
}
