import type { Connection } from '../core/connection.ts';
import type { Observer } from '../core/observer.ts';
import type { Refusal } from '../core/refusals.ts';
import type { Refused } from './report.ts';

const MAX_KEPT = 50;

/** Kept even while nobody watches, because people open the console after something has gone wrong. */
export class RefusalHistory implements Observer {
  /** Grows with each refusal, so that a watcher can tell whether there is news. */
  total = 0;
  #byTopic = new Map<string, Refused>();

  refused({ id: clientId, user, room }: Connection, { kind, reason, closeCode }: Refusal): void {
    const topic = `${clientId} ${kind}`;
    const count = (this.#byTopic.get(topic)?.count ?? 0) + 1;
    this.#byTopic.delete(topic);
    this.#byTopic.set(topic, {
      id: ++this.total,
      atMs: Date.now(),
      clientId,
      user,
      room: room?.id,
      reason,
      closeCode,
      count,
    });
    const [oldest] = this.#byTopic.keys();
    if (this.#byTopic.size > MAX_KEPT) this.#byTopic.delete(oldest as string);
  }

  newestFirst(): Refused[] {
    return [...this.#byTopic.values()].reverse();
  }
}
