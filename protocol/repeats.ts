const REPEATS = 3;

/** Writes are scarce and room in a frame is not, so what was said once is said again where there is room. */
export class Repeats<Item> {
  readonly #left = new Map<Item, number>();

  add(item: Item): void {
    this.#left.set(item, REPEATS);
  }

  delete(item: Item): void {
    this.#left.delete(item);
  }

  /** The items for this frame. Each uses up a repeat, whether or not it turns out to fit. */
  take(): Item[] {
    const items = [...this.#left.keys()];
    for (const [item, left] of this.#left) {
      if (left > 1) this.#left.set(item, left - 1);
      else this.#left.delete(item);
    }
    return items;
  }
}
