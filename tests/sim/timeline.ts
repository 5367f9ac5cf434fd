interface Entry {
  atMs: number;
  order: number;
  callback: (() => void) | undefined;
}

const isBefore = (a: Entry, b: Entry) => (a.atMs - b.atMs || a.order - b.order) < 0;

/** Simulated time: a heap of callbacks, run in order of time, and then of scheduling. */
export class Timeline {
  nowMs = 0;
  #heap: Entry[] = [];
  #count = 0;

  at(atMs: number, callback: () => void): () => void {
    const entry: Entry = { atMs: Math.max(atMs, this.nowMs), order: this.#count++, callback };
    const heap = this.#heap;
    let index = heap.length;
    for (; index > 0 && isBefore(entry, heap[(index - 1) >> 1]); index = (index - 1) >> 1) {
      heap[index] = heap[(index - 1) >> 1];
    }
    heap[index] = entry;
    return () => {
      entry.callback = undefined;
    };
  }

  /** Runs the next callback that is due by `untilMs`. If there is none, moves to that time and returns false. */
  step(untilMs: number): boolean {
    while (this.#heap.length > 0 && this.#heap[0].atMs <= untilMs) {
      const { atMs, callback } = this.#pop();
      if (!callback) continue;
      this.nowMs = atMs;
      callback();
      return true;
    }
    this.nowMs = untilMs;
    return false;
  }

  #pop(): Entry {
    const heap = this.#heap;
    const [first, last] = [heap[0], heap.pop() as Entry];
    if (heap.length === 0) return first;
    let index = 0;
    for (let child = 1; child < heap.length; index = child, child = 2 * child + 1) {
      if (child + 1 < heap.length && isBefore(heap[child + 1], heap[child])) child++;
      if (!isBefore(heap[child], last)) break;
      heap[index] = heap[child];
    }
    heap[index] = last;
    return first;
  }
}
