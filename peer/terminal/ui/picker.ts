import { cycled } from './keys.ts';
import { chosen, type Spans } from './spans.ts';

/** A cursor in a live list. It stays on its item while others come and go. */
export class Picker<Item extends { readonly id: string }> {
  readonly #items: () => readonly Item[];
  #id: string | undefined;

  constructor(items: () => readonly Item[]) {
    this.#items = items;
  }

  get current(): Item | undefined {
    const items = this.#items();
    const item = items.find(({ id }) => id === this.#id) ?? items[0];
    this.#id = item?.id;
    return item;
  }

  pick(id: string | undefined): void {
    this.#id = id;
  }

  press(key: string): void {
    if (key !== 'up' && key !== 'down') return;
    const items = this.#items();
    this.#id = items[cycled(this.#index(items), key === 'up' ? -1 : 1, items.length)]?.id;
  }

  /** The part of the list around the cursor. */
  lines(height: number, describe: (item: Item) => [label: string, ...rest: Spans]): Spans[] {
    const items = this.#items();
    const index = this.#index(items);
    const first = Math.max(0, Math.min(index - (height >> 1), items.length - height));
    return items.slice(first, first + height).map((item, row) => {
      const [label, ...rest] = describe(item);
      return [first + row === index ? chosen(`▸ ${label} `) : `  ${label} `, ...rest];
    });
  }

  #index(items: readonly Item[]): number {
    const id = this.current?.id;
    return items.findIndex((item) => item.id === id);
  }
}
