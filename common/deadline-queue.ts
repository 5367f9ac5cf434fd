interface Entry<Item> {
  dueMs: number;
  order: number;
  item: Item;
}

function isBefore(a: Entry<unknown>, b: Entry<unknown>): boolean {
  return a.dueMs < b.dueMs || (a.dueMs === b.dueMs && a.order < b.order);
}

/** A binary heap. Items due at the same time come out in the order in which they went in. */
export class DeadlineQueue<Item> {
  #heap: Entry<Item>[] = [];
  #added = 0;

  nextDueMs(): number {
    return this.#heap.length === 0 ? Infinity : (this.#heap[0] as Entry<Item>).dueMs;
  }

  add(dueMs: number, item: Item): void {
    const heap = this.#heap;
    const entry = { dueMs, order: this.#added++, item };
    let place = heap.length;
    while (place > 0) {
      const above = (place - 1) >> 1;
      const parent = heap[above] as Entry<Item>;
      if (!isBefore(entry, parent)) break;
      heap[place] = parent;
      place = above;
    }
    heap[place] = entry;
  }

  takeDue(nowMs: number): Item | undefined {
    const heap = this.#heap;
    if (heap.length === 0 || this.nextDueMs() > nowMs) return undefined;
    const first = heap[0] as Entry<Item>;
    const last = heap.pop() as Entry<Item>;
    if (last === first) return first.item;
    let place = 0;
    for (let below = 1; below < heap.length; below = 2 * place + 1) {
      if (below + 1 < heap.length && isBefore(heap[below + 1] as Entry<Item>, heap[below] as Entry<Item>))
        below++;
      const child = heap[below] as Entry<Item>;
      if (!isBefore(child, last)) break;
      heap[place] = child;
      place = below;
    }
    heap[place] = last;
    return first.item;
  }
}
