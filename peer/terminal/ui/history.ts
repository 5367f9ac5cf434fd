/** Adds to a history, and forgets its oldest entry once it is full. */
export function remember<Item>(history: Item[], item: Item, limit: number): void {
  if (history.push(item) > limit) history.shift();
}

/** Unlike `slice(-count)`, this gives nothing for 0. */
export function newest<Item>(history: readonly Item[], count: number): Item[] {
  return history.slice(Math.max(0, history.length - Math.max(0, count)));
}
